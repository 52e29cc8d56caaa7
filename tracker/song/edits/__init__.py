"""Edits as functions from a Song to a new Song. One that cannot be made raises TrackerError."""
