"""Tracks: from a name, file or URL to the floor that sensors read and the line that the referee follows."""
