"""The source formats. Each reader gives a Score."""
