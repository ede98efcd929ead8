"""Looking things up on the track."""

import math
from typing import NamedTuple

import numpy as np

from trundle.jit import Array, Record, inline
from trundle.sim.kernel.layout import LIGHT_FROM


class Ground(NamedTuple):
    floor: Array  # (rows, columns) of brightness; row 0 is at the bottom
    nearest: Array  # a grid of indices into `line`
    line: Array  # (n, 4): the centreline's x, y and unit tangent


@inline
def in_world(run: Record, ahead: float, left: float) -> tuple[float, float]:
    """Where a point of the body is."""
    return run.x + ahead * run.cos - left * run.sin, run.y + ahead * run.sin + left * run.cos


@inline
def is_dark(model: Record, ground: Ground, x: float, y: float) -> bool:
    """Halves round to even, and off the image is light."""
    column, row = np.rint(x / model.mm_per_pixel), np.rint(y / model.mm_per_pixel)
    rows, columns = ground.floor.shape
    if 0 <= column < columns and 0 <= row < rows:
        return bool(ground.floor[np.uint64(row), np.uint64(column)] < LIGHT_FROM)
    return False


@inline
def line_under_bar(model: Record, ground: Ground, run: Record, half: float) -> bool:
    """Whether anything dark lies under the sensor bar within `half` of its middle."""
    samples = int(min(2 * half / model.mm_per_pixel, 500)) + 1
    for sample in range(samples + 1):
        x, y = in_world(run, model.bar_ahead, model.bar_left + half * (2 * sample / samples - 1))
        if is_dark(model, ground, x, y):
            return True
    return False


@inline
def locate(model: Record, ground: Ground, x: float, y: float) -> tuple[float, float]:
    """How far along the centreline the nearest place on it is, and how far that is from (x, y)."""
    rows, columns = ground.nearest.shape
    per_mm = 1 / model.mm_per_cell
    column = min(max((x - model.cell_origin) * per_mm + 0.5, 0.0), columns - 1.0)
    row = min(max((y - model.cell_origin) * per_mm + 0.5, 0.0), rows - 1.0)
    index = ground.nearest[np.uint64(row), np.uint64(column)]
    along, across = project(ground, index, x, y)
    # The grid gives a point near the nearest. Sliding along its tangent does the rest, within reason.
    slide = min(max(along, -8 * model.mm_per_cell), 8 * model.mm_per_cell)
    return index * model.point_spacing + slide, length(along - slide, across)


@inline
def project(ground: Ground, index: int, x: float, y: float) -> tuple[float, float]:
    """(x, y) as seen from a point of the centreline: along it, and to its left."""
    point = ground.line[np.uint64(index)]
    dx, dy = x - point[0], y - point[1]
    return dx * point[2] + dy * point[3], dy * point[2] - dx * point[3]


@inline
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)
