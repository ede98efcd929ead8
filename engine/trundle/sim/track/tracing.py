"""Finding the middle of the line: thin the dark pixels to a skeleton, then follow it."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.morphology import skeletonize

from trundle.sim.kernel.layout import LIGHT_FROM
from trundle.sim.track import graph
from trundle.sim.track.centreline import Centreline, Points

Mask = NDArray[np.bool_]

_GRID_SIDE = 1024
_MINOR = 0.25
"""A dark patch whose skeleton is shorter than this share of the longest is a speck or a label."""
_FAR = 1e6


def trace(floor: NDArray[np.uint8]) -> Centreline:
    cell = -(-max(floor.shape) // _GRID_SIDE)
    dark = _without_pinholes(_dark_cells(floor, cell))
    skeleton = skeletonize(np.pad(dark, 1))[1:-1, 1:-1]
    line = _major_patches(dark, skeleton)
    skeleton &= line
    width = max(2 * float(np.median(ndimage.distance_transform_edt(np.pad(dark, 1))[1:-1, 1:-1][skeleton])) - 0.5, 1)

    paths = graph.without_spurs(graph.paths_of(skeleton), width)
    loop = graph.closed_line(paths, width)
    closed = loop is not None and len(loop) > 3 * width
    if closed:
        paths = [loop or []]
    elif not paths:  # a dot
        row, column = np.argwhere(skeleton)[0]
        paths = [[(column, row)] * 2]
    flaw, flaw_at = ("", (0, 0)) if closed else graph.flaw(paths, width)
    strokes = [_smooth(np.array(path, np.float64), width, closed) for path in paths]
    if closed and _signed_area(strokes[0]) < 0:
        strokes[0] = strokes[0][::-1]

    points = np.concatenate(strokes)
    starts = np.cumsum([0, *map(len, strokes)])
    clearance = np.minimum(_self_clearance(points, starts, width, closed), _distance_to(dark & ~line, points))
    steps = [np.diff(stroke, axis=0, append=stroke[:1] if closed else stroke[-1:]) for stroke in strokes]
    return Centreline(
        points=points * cell + (cell - 1) / 2,
        tangents=np.concatenate([_tangents(stroke, closed) for stroke in strokes]),
        strokes=starts,
        clearance=clearance * cell,
        nearest=_nearest(points, dark.shape),
        cell=cell,
        width=width * cell,
        length=float(np.hypot(*np.concatenate(steps).T).sum()) * cell,
        closed=closed,
        flaw=flaw,
        flaw_at=np.array(flaw_at) * cell + (cell - 1) / 2,
    )


def _dark_cells(floor: NDArray[np.uint8], cell: int) -> Mask:
    """A cell is dark if any pixel in it is, so that a thin line stays in one piece."""
    for axis in (0, 1):
        floor = np.minimum.reduceat(floor, np.arange(0, floor.shape[axis], cell), axis)
    return floor < LIGHT_FROM


def _without_pinholes(dark: Mask) -> Mask:
    """Light flecks in the line would each split its skeleton in two."""
    depth = ndimage.distance_transform_edt(np.pad(dark, 1))
    holes, _ = ndimage.label(~dark)
    is_pinhole = np.bincount(holes.ravel()) <= max(np.percentile(depth[depth > 0], 90) ** 2, 4)
    is_pinhole[np.concatenate([holes[0], holes[-1], holes[:, 0], holes[:, -1]])] = False
    filled: Mask = dark | is_pinhole[holes]
    return filled


def _major_patches(dark: Mask, skeleton: Mask) -> Mask:
    patches, count = ndimage.label(dark, np.ones((3, 3)))
    lengths = np.bincount(patches[skeleton], minlength=count + 1)
    rows, columns = (side // 25 + 1 for side in dark.shape)
    inward = np.bincount(
        patches[rows:-rows, columns:-columns][skeleton[rows:-rows, columns:-columns]], minlength=count + 1
    )
    if inward.max() >= lengths.max() / 10:  # what only runs along the image's edge is a frame
        lengths[inward < lengths / 20] = 0
    major: Mask = (lengths >= _MINOR * lengths.max())[patches]
    return major


def _smooth(path: Points, width: float, closed: bool) -> Points:
    """Without the pixels' stairs, in steps of about one cell."""
    even = _evenly(path, closed)
    smooth = ndimage.gaussian_filter1d(even, max(width / 3, 1.5), axis=0, mode="wrap" if closed else "nearest")
    return _evenly(np.concatenate([smooth, smooth[:1]]) if closed else smooth, closed)


def _evenly(path: Points, closed: bool) -> Points:
    along = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    places = np.linspace(0, along[-1], max(round(along[-1]), 2), endpoint=not closed)
    return np.column_stack([np.interp(places, along, coordinate) for coordinate in path.T])


def _tangents(stroke: Points, closed: bool) -> Points:
    steps = np.roll(stroke, -1, 0) - np.roll(stroke, 1, 0) if closed else np.gradient(stroke, axis=0)
    angles = np.arctan2(steps[:, 1], steps[:, 0])
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _signed_area(loop: Points) -> float:
    x, y = loop.T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def _self_clearance(points: Points, starts: NDArray[np.int64], width: float, closed: bool) -> NDArray[np.float64]:
    """From each point to the nearest one on another stroke, or much further along the line than across."""
    stride = -(-len(points) // 1500)
    index = np.arange(0, len(points), stride)
    x, y = points[index].T
    across = np.hypot(x[:, None] - x, y[:, None] - y)
    along = np.abs(index[:, None] - index)
    if closed:
        along = np.minimum(along, len(points) - along)
    stroke = np.searchsorted(starts, index, side="right")
    other = (stroke[:, None] != stroke) | (along > 1.3 * across + width)
    return np.repeat(np.where(other, across, _FAR).min(axis=1), stride)[: len(points)]


def _distance_to(mask: Mask, points: Points) -> NDArray[np.float64]:
    if not mask.any():
        return np.full(len(points), _FAR)
    columns, rows = points.round().astype(int).T
    distances: NDArray[np.float64] = ndimage.distance_transform_edt(~mask)[rows, columns]
    return distances


def _nearest(points: Points, shape: tuple[int, ...]) -> NDArray[np.int32]:
    marks = np.full(shape, -1, np.int32)
    columns, rows = points.round().astype(int).T
    marks[rows, columns] = np.arange(len(points))
    rows, columns = ndimage.distance_transform_edt(marks < 0, return_distances=False, return_indices=True)
    return np.ascontiguousarray(marks[rows, columns], np.int32)
