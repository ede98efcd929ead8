"""Comparing and grading robots."""
