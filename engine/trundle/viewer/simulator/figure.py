"""The robot and its trail, as drawn on the canvas."""

from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from trundle.sim.scene import Scene
from trundle.viewer.kit import theme
from trundle.viewer.kit.theme import Colour
from trundle.viewer.simulator.camera import Camera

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
        return camera.project_body(rect, pose, points)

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
        stride = max(len(rows) // _TRAIL_POINTS, 4)
        points = np.column_stack([np.append(rows[name][::stride], rows[name][-1]) for name in "xy"])
        draw_path(surface, camera.project(rect, points), theme.ORANGE, width)


def draw_path(surface: pygame.Surface, points: NDArray[Any], colour: Colour, width: int) -> None:
    """pygame smooths only thin lines, so a wide one is a plain core between four of those."""
    if width > 2:
        pygame.draw.lines(surface, colour, False, points.tolist(), width - 1)
    reach = (width - 1) / 2 * 0.7
    for shift in ((-reach, -reach), (-reach, reach), (reach, -reach), (reach, reach)):
        pygame.draw.aalines(surface, colour, False, (points + shift).tolist())


def _see_through(
    surface: pygame.Surface, rect: pygame.Rect, shapes: list[list[tuple[float, float]]], colour: tuple[int, ...]
) -> None:
    across, down = zip(*(point for shape in shapes for point in shape), strict=True)
    box = pygame.Rect(min(across), min(down), max(across) - min(across) + 2, max(down) - min(down) + 2).clip(rect)
    film = pygame.Surface(box.size, pygame.SRCALPHA)
    for shape in shapes:
        pygame.draw.polygon(film, colour, [(x - box.x, y - box.y) for x, y in shape])
    surface.blit(film, box)
