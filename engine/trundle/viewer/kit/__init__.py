"""Widgets for views. Users' text is only ever painted, so no markup in it can take effect."""
