"""The `trundle` command: a short file for each subcommand, and no logic."""
