"""Where a song's bytes go, and how to bring it within a budget."""
