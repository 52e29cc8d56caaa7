"""From many parts to two tracks: lead and bass, fill, and their instruments."""
