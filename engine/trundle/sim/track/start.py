"""Choosing where to put a robot when nobody has said."""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from trundle.sim.settings import Pose
from trundle.sim.track.centreline import Centreline, Points


def choose_start(line: Centreline, mm_per_pixel: float, ahead_mm: float, half_bar_mm: float) -> Pose:
    """The straightest stretch that is clear of other line, with the axle and the sensors' middle on it.

    `ahead_mm` is from the axle to the sensors. The stretch runs from just behind the axle to well past
    the sensors; between equally straight ones, a longer view ahead decides.
    """
    step_mm = line.cell * mm_per_pixel
    ahead = max(round(ahead_mm / step_mm), 1)
    reach = max(ahead, round(half_bar_mm / step_mm))
    room = (half_bar_mm + 10) / mm_per_pixel + line.width  # start noise may move it 10 mm aside
    longest = sorted(zip(line.strokes[:-1], line.strokes[1:], strict=True), key=lambda ends: ends[0] - ends[1])
    best = (math.inf, line.points[0], line.points[0] + line.tangents[0])
    directions = (1,) if line.closed else (1, -1)
    for (first, end), direction in product(longest[:50], directions):
        points, clearance = line.points[first:end][::direction], line.clearance[first:end][::direction]
        count = len(points)
        near = _windows(count, -reach // 2, ahead + reach, line.closed)
        far = _windows(count, -reach, ahead + 4 * reach, line.closed)
        cost = _bend(points[near]) + 0.1 * _bend(points[far])
        cost += 10 * np.maximum(room - clearance[near].min(axis=1), 0)
        if not line.closed:  # the stretch must fit, with most of the road ahead
            before, after = np.arange(count), np.arange(count)[::-1]
            cost += 100 * line.cell * (np.maximum(reach // 2 - before, 0) + np.maximum(ahead + reach - after, 0))
            cost += line.cell * (np.maximum(before - after, 0) - 0.001 * after)
        axle = int(cost.argmin())
        sensors = (axle + ahead) % count if line.closed else min(axle + ahead, count - 1)
        best = min(best, (cost[axle], points[axle], points[sensors]), key=lambda choice: choice[0])
    (x, y), (dx, dy) = best[1] * mm_per_pixel, best[2] - best[1]
    return round(float(x), 1), round(float(y), 1), round(math.degrees(math.atan2(dy, dx)), 1) + 0.0


def _windows(count: int, first: int, last: int, closed: bool) -> NDArray[np.int64]:
    """For each point, the indices of a sample of the points from `first` to `last` places after it."""
    indices = np.arange(count)[:, None] + np.linspace(first, last, 33).round().astype(np.int64)
    return indices % count if closed else indices.clip(0, count - 1)


def _bend(stretches: Points) -> NDArray[np.float64]:
    """How far each stretch strays from the straight line that fits it best: the root mean square."""
    centred = stretches - stretches.mean(axis=1, keepdims=True)
    spread = np.einsum("nki,nkj->nij", centred, centred) / stretches.shape[1]
    bends: NDArray[np.float64] = np.sqrt(np.linalg.eigvalsh(spread)[:, 0].clip(min=0))
    return bends
