"""FBref pages, fetched or saved from a browser."""
