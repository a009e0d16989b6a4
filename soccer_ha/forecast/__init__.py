"""What happens next: the forecast model, its inputs, and its backtest. See docs/methods.md."""
