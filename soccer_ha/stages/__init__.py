"""One module per command: read stored inputs, call the layers below, store the result."""
