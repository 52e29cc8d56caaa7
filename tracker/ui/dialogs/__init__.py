"""The boxes that put a command's questions to the user."""
