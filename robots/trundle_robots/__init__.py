"""The robots that come with Trundle. Each is a short example to copy."""
