"""The simulator: track, body, world, referee, one run, a batch, and their reports."""
