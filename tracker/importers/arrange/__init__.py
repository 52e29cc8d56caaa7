"""From many parts to a tune's tracks and their instruments."""
