"""Files to make a real puzzle from."""

UNCHECKED = "Whether solid pieces can be slid into place is not checked."
