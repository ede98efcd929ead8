"""Searching a robot's parameters."""
