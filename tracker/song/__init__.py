"""The song model, its text notation and its file."""
