"""From a log of what any sound chip was told, to notes and instruments."""
