"""Many runs: in chunks, here or in a pool of processes."""
