"""Cutting a shape into random pieces."""
