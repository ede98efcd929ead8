"""The robot and its trail, as drawn on the canvas."""

import cmath
from collections.abc import Iterator
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from trundle.sim.scene import Scene
from trundle.viewer.kit import theme
from trundle.viewer.kit.theme import Colour
from trundle.viewer.simulator.camera import Camera, as_pairs

Radians = tuple[float, float, float]
"""A pose whose heading is in radians."""
_TRAIL_POINTS = 1000


def _slab(back: float, front: float, right: float, left: float) -> list[complex]:
    return [complex(back, right), complex(front, right), complex(front, left), complex(back, left)]


def draw_robot(
    surface: pygame.Surface, rect: pygame.Rect, camera: Camera, scene: Scene, pose: Radians, read_dark: int | None
) -> None:
    """A sensor that read dark is a red disc, and one that read light a green ring. With no reading, all are grey."""
    model = scene.model[0]
    half, ahead = model["wheel_base"] / 2, model["bar_ahead"]
    unit, nose = half / 10, min(ahead * 0.62, half * 0.8)

    def at(points: list[complex]) -> list[tuple[float, float]]:
        return as_pairs(camera.project(rect, complex(*pose[:2]) + np.array(points) * cmath.rect(1, pose[2])))

    side = [complex(nose, 5.5 * unit), complex(nose - 3 * unit, 8.4 * unit), (-9 + 8.4j) * unit, (-13 + 4.5j) * unit]
    chassis = at([*side, *(point.conjugate() for point in side[::-1])])
    bar = at(
        _slab(
            ahead - 0.7 * unit,
            ahead + 0.7 * unit,
            model["bar_left"] - model["bar_half"],
            model["bar_left"] + model["bar_half"],
        )
    )
    neck = at(_slab(nose, ahead - 0.7 * unit, -1.6 * unit, 1.6 * unit))
    _see_through(surface, rect, [chassis, neck, bar], (226, 236, 246, 200))
    for outline in (chassis, neck, bar):
        pygame.draw.aalines(surface, theme.INK, True, outline)
    for middle in (half, -half):
        wheel = at(_slab(-4.5 * unit, 4.5 * unit, middle - 1.3 * unit, middle + 1.3 * unit))
        pygame.draw.polygon(surface, "#374151", wheel)
        pygame.draw.aalines(surface, theme.PAPER, True, wheel)
    left, right, centre = at([complex(0, half), complex(0, -half), 0j])
    radius = min(max(1.35 * unit * camera.zoom, 3.0), 400)
    pygame.draw.aaline(surface, theme.INK, left, right)
    pygame.draw.aacircle(surface, theme.INK, centre, radius * 0.6)

    count = model["sensor_count"]
    for index, place in enumerate(at(list(model["sensor_ahead"][:count] + 1j * model["sensor_left"][:count]))):
        dark = read_dark is not None and read_dark >> index & 1
        pygame.draw.aacircle(surface, theme.PAPER, place, radius + 1)
        pygame.draw.aacircle(
            surface, theme.FAINT if read_dark is None else theme.RED if dark else theme.GREEN, place, radius
        )
        if not dark:
            pygame.draw.aacircle(surface, theme.PAPER, place, radius * 0.4)


def draw_trail(surface: pygame.Surface, rect: pygame.Rect, camera: Camera, rows: NDArray[Any], width: int) -> None:
    if len(rows) > 1:
        stride = max(len(rows) // _TRAIL_POINTS, 8)
        kept = np.append(np.arange(0, len(rows), stride), -1)
        draw_path(surface, camera.project(rect, rows["x"][kept] + 1j * rows["y"][kept]), theme.ORANGE, width)


def draw_path(surface: pygame.Surface, points: NDArray[Any], colour: Colour, width: int) -> None:
    """pygame smooths only thin lines, so a wide one is a plain core between two of those."""
    for piece in visible_pieces(points, surface.get_clip()):
        if width > 2:
            pygame.draw.lines(surface, colour, False, as_pairs(piece), width - 1)
        along = np.gradient(piece)
        aside = 1j * along / np.maximum(np.abs(along), 1e-9) * (width - 1) / 2
        for edge in (piece + aside, piece - aside):
            pygame.draw.aalines(surface, colour, False, as_pairs(edge))


def visible_pieces(points: NDArray[Any], rect: pygame.Rect) -> Iterator[NDArray[Any]]:
    """The stretches of a path that may pass through a rectangle."""
    x, y = points.real, points.imag
    beyond = (x < rect.left - 4) | (x > rect.right + 4) << 1 | (y < rect.top - 4) << 2 | (y > rect.bottom + 4) << 3
    seen = (beyond[:-1] & beyond[1:]) == 0  # not both ends beyond the same side
    for first, last in np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2).tolist():
        yield points[first : last + 1]


def _see_through(
    surface: pygame.Surface, rect: pygame.Rect, shapes: list[list[tuple[float, float]]], colour: tuple[int, ...]
) -> None:
    across, down = zip(*(point for shape in shapes for point in shape), strict=True)
    box = pygame.Rect(min(across), min(down), max(across) - min(across) + 2, max(down) - min(down) + 2).clip(rect)
    film = pygame.Surface(box.size, pygame.SRCALPHA)
    for shape in shapes:
        pygame.draw.polygon(film, colour, [(x - box.x, y - box.y) for x, y in shape])
    surface.blit(film, box)
