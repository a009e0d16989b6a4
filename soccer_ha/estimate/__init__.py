"""How large is the home advantage, and did it change? See docs/architecture.md."""
