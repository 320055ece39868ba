"""Training: from room files to weights."""
