"""The Z80 sources, shipped as package data."""
