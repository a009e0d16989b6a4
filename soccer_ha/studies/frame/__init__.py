"""What every study shares: how it is run and stored, its page, and what it returns."""
