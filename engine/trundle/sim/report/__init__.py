"""What a result is turned into: a verdict, a picture, tables and a page."""
