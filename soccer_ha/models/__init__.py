"""What a model is: specification, design, Stan data and derived quantities. No I/O."""
