"""Starting a confined process for a robot, talking to it, and ending it."""
