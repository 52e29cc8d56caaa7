"""Emulated processors."""
