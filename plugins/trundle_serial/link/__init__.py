"""A sketch on a real board runs against the simulated track."""
