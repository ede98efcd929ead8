"""Playing and editing any puzzle. `jobs`, `play` and `draft` are the model and know nothing of pygame."""
