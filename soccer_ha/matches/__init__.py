"""The match table: its schema, leagues, periods and row selection."""
