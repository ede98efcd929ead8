"""Good solutions at once, for boards of any size."""
