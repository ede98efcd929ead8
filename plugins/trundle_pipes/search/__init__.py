"""Shortest solutions. `two_way` has the idea."""
