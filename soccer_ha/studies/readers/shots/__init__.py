"""Files of shots, as one table of shots and the match table of their matches."""
