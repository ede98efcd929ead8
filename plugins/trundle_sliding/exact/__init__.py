"""Shortest solutions, for boards of up to 16 cells."""
