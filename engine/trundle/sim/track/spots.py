"""What a sensor with a spot sees: the floor's mean brightness over a disc, worked out ahead on a grid."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_CELLS_ACROSS = 8
"""The smallest spot covers at least this many, or else they are the floor's own pixels."""
_TILE = 160


class Spots(NamedTuple):
    grids: NDArray[np.uint8]
    """(spots, rows, columns)."""
    pixels_a_cell: int
    origin: float
    """The pixel at which the middle of cell 0 is."""


def spots_of(floor: NDArray[np.uint8], diameters: tuple[float, ...], outside: int) -> Spots:
    """`diameters` are in pixels."""
    if not diameters:
        return Spots(np.zeros((0, 2, 2), np.uint8), 1, 0)
    shrink = max(int(min(diameters) / _CELLS_ACROSS), int(max(diameters) / 64), 1)
    reach = math.ceil(max(diameters) / 2 / shrink)
    cells = np.pad(np.asarray(Image.fromarray(floor).reduce(shrink)), 2 * reach + 1, constant_values=outside)
    rim = 2 * reach + 2
    grids = np.empty((len(diameters), cells.shape[0] - rim, cells.shape[1] - rim), np.uint8)
    for top, left in product(*(range(0, side, _TILE) for side in grids.shape[1:])):
        seen = cells[top : top + _TILE + rim, left : left + _TILE + rim]
        tiles = grids[:, top : top + _TILE, left : left + _TILE]
        if seen.min() == seen.max():  # as most of a drawn track is
            tiles[:] = seen[0, 0]
        else:
            sums = np.cumsum(seen, axis=1, dtype=np.float32)
            tiles[:] = [_over_disc(sums, diameter / 2 / shrink, reach) for diameter in diameters]
    return Spots(grids, shrink, (shrink - 1) / 2 - reach * shrink)


def _over_disc(sums: NDArray[np.float32], radius: float, reach: int) -> NDArray[np.uint8]:
    """A disc is a stack of chords, and the sum along each is a difference of two running sums."""
    rows, columns = (side - 2 * reach - 2 for side in sums.shape)
    total, area = np.zeros((rows, columns), np.float32), 0.0
    for up in range(-reach, reach + 1):
        heights = up + np.linspace(-0.45, 0.45, 10)
        half = float(np.sqrt(np.maximum(radius**2 - heights**2, 0)).mean()) or 0.5 * (up == 0)
        band, area = sums[reach + 1 + up :][:rows], area + 2 * half
        for sign in (1, -1) if half else ():
            whole, part = divmod(reach + 0.5 + sign * half, 1)
            total += sign * (1 - part) * band[:, int(whole) :][:, :columns]
            total += sign * part * band[:, int(whole) + 1 :][:, :columns]
    return (total / area).round().clip(0, 255).astype(np.uint8)
