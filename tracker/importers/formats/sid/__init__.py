"""From the SID chip's registers to notes, for both dump formats and for .sid files."""
