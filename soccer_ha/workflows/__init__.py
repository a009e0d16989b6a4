"""What each command does for anyone's data: read, fit, answer and store."""
