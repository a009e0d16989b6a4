"""Effects that the fits leave out: information about them, a prior, and draws. See docs/methods.md."""
