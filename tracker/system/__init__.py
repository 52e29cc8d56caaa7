"""Errors, files, backups, text and child processes."""
