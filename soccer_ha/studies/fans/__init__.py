"""Home advantage in non-penalty xG, split into the ground and the fans."""
