"""How large is the home advantage, and did it change? The functions behind the commands are in `soccer_ha.api`."""
