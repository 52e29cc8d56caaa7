"""The editor's child processes, own files and devices."""
