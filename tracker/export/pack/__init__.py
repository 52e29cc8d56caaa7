"""From tracks to the bytes that the driver reads."""
