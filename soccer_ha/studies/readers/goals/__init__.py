"""Files with a row per goal, joined to the match table."""
