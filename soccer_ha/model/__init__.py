"""What a model is: a family and terms. No I/O."""
