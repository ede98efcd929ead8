"""Saying why a run failed."""
