"""Laying things out side by side."""

from collections.abc import Iterable, Sequence

from trundle.puzzle import Point


def shelves(sizes: Sequence[Point], width: float, gap: float) -> tuple[list[Point], float]:
    """Top left corners for boxes in rows of at most `width`, and how high all that is."""
    places, x, y, bottom = [], 0.0, 0.0, 0.0
    for box_width, box_height in sizes:
        if x and x + box_width > width:
            x, y = 0, bottom + gap
        places.append((x, y))
        x, bottom = x + box_width + gap, max(bottom, y + box_height)
    return places, bottom


def shelf_width(sizes: Iterable[Point], least: float, gap: float) -> float:
    """One that makes the shelves about as wide as they are high."""
    return float(max(least, 1.3 * sum((width + gap) * (height + gap) for width, height in sizes) ** 0.5))
