"""From bytes to the match table."""
