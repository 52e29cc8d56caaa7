"""ProTracker modules: the file, how it plays, and what its samples are."""
