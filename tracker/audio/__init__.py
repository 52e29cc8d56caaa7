"""The sound card, driven from a child process."""
