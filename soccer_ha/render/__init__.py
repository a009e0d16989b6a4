"""Tables, figures and pages. Nothing here knows a model."""
