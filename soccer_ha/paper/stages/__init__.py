"""One module per command. Each reads what the one before it stored."""
