"""The demo songs, shipped as package data."""
