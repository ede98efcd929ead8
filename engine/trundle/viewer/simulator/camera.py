"""Which part of the world the canvas shows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

MIN_ZOOM, MAX_ZOOM = 0.001, 100.0
_FAR = 30_000


@dataclass(frozen=True)
class Camera:
    x: float = 0
    y: float = 0
    """The place in the middle."""
    zoom: float = 1
    """Pixels to a millimetre."""

    @staticmethod
    def fitting(extent_mm: tuple[float, float], rect: pygame.Rect) -> "Camera":
        width, height = extent_mm
        return Camera(width / 2, height / 2).with_zoom(0.94 * min(rect.width / width, rect.height / height))

    def with_zoom(self, zoom: float) -> "Camera":
        return replace(self, zoom=min(max(zoom, MIN_ZOOM), MAX_ZOOM))

    def to_screen(self, rect: pygame.Rect, x: float, y: float) -> tuple[float, float]:
        return rect.centerx + (x - self.x) * self.zoom, rect.centery - (y - self.y) * self.zoom

    def to_world(self, rect: pygame.Rect, point: tuple[float, float]) -> tuple[float, float]:
        return self.x + (point[0] - rect.centerx) / self.zoom, self.y - (point[1] - rect.centery) / self.zoom

    def project(self, rect: pygame.Rect, places: NDArray[Any]) -> NDArray[Any]:
        """Many places at once, as complex numbers, kept within what pygame can draw."""
        points = (places.astype(complex) - complex(self.x, self.y)).conj() * self.zoom + complex(*rect.center)
        kept: NDArray[Any] = points.view(float).clip(-_FAR, _FAR).view(complex)
        return kept

    def panned(self, dx: float, dy: float) -> "Camera":
        """As if the track were dragged by this many pixels."""
        return replace(self, x=self.x - dx / self.zoom, y=self.y + dy / self.zoom)

    def zoomed_about(self, rect: pygame.Rect, point: tuple[float, float], factor: float) -> "Camera":
        zoomed = self.with_zoom(self.zoom * factor)
        x, y = zoomed.to_screen(rect, *self.to_world(rect, point))
        return zoomed.panned(point[0] - x, point[1] - y)


def as_complex(path: NDArray[np.float32]) -> NDArray[np.complex64]:
    return path.view(np.complex64)[:, 0]


def as_pairs(points: NDArray[Any]) -> list[tuple[float, float]]:
    return list(zip(points.real.tolist(), points.imag.tolist(), strict=True))
