"""The boards: a tray to play from, an assembly to step through, and the pieces to look at."""
