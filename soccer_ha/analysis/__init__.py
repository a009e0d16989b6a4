"""A user's question, and what fits say about it."""
