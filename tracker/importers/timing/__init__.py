"""From times in seconds to rows: beats, bar lines, grid, speeds and the loop."""
