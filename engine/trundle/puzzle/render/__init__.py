"""From shapes to text, pixels and SVG."""
