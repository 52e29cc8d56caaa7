"""From other formats to a song: readers, timed notes, grid, arrangement, patterns."""
