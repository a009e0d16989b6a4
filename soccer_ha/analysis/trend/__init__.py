"""The long-run trend, and changes beyond it. See docs/trends.md."""
