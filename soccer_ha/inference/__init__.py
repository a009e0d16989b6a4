"""From a model and a design to a checked posterior."""
