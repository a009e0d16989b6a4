"""An answer as sentences, tables, charts and a page."""
