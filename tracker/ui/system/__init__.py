"""The editor's dealings with the computer: processes, its own files and devices."""
