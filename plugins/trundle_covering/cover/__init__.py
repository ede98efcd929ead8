"""Exact cover: filling a shape from a stock of pieces."""
