"""A drawing, fitted into part of the window."""

import math
from collections.abc import Iterable, Sequence

import pygame
from PIL import Image

from trundle.puzzle.render.raster import Sprites
from trundle.puzzle.shapes import Bounds, Disc, Point, Polygon, Shape, bounds_of
from trundle.viewer.kit.paint import Painter
from trundle.viewer.kit.theme import Colour

_LARGEST_CELL = 132


def _surface(image: Image.Image) -> pygame.Surface:
    return pygame.image.frombytes(image.tobytes(), image.size, "RGBA").convert_alpha()


class Picture:
    def __init__(self) -> None:
        self.scale = 1.0
        """Pixels a cell."""
        self._origin = 0.0, 0.0
        self._sprites = Sprites(1, _surface)
        self._still: tuple[Sequence[Shape], list[tuple[pygame.Surface, tuple[int, int]]]] = (), []

    def fit(self, paint: Painter, rect: pygame.Rect, shapes: Iterable[Shape] | Bounds) -> None:
        bounds = shapes if isinstance(shapes, Bounds) else bounds_of(shapes)
        scale = min(rect.width / (bounds.width or 1), rect.height / (bounds.height or 1), paint.px(_LARGEST_CELL))
        scale = math.floor(scale) if scale >= 4 else max(scale, 1e-3)  # whole pixels keep the gaps even
        origin = round(rect.centerx - bounds.centre[0] * scale), round(rect.centery - bounds.centre[1] * scale)
        if scale != self.scale:
            self._sprites = Sprites(scale, _surface)
        if (scale, origin) != (self.scale, self._origin):
            self.scale, self._origin, self._still = scale, origin, ((), [])

    def to_window(self, point: Point) -> Point:
        return self._origin[0] + point[0] * self.scale, self._origin[1] + point[1] * self.scale

    def to_drawing(self, pixel: Point) -> Point:
        return (pixel[0] - self._origin[0]) / self.scale, (pixel[1] - self._origin[1]) / self.scale

    def rect_of(self, shape: Shape) -> pygame.Rect:
        extent = shape.extent()
        corner = self.to_window((shape.x + extent.left, shape.y + extent.top))
        return pygame.Rect(*map(round, (*corner, extent.width * self.scale, extent.height * self.scale)))

    def draw(self, paint: Painter, shapes: Sequence[Shape], *, still: bool = False) -> None:
        """With `still`, it is quick to draw the very same list again."""
        kept, blits = self._still
        if shapes is not kept:
            blits = [blit for one in shapes for blit in self._sprites.of(one, self.to_window((one.x, one.y)))]
        if still:
            self._still = shapes, blits
        paint.surface.fblits(blits)

    def outline(self, paint: Painter, shape: Shape, colour: Colour, width: int = 3) -> None:
        """It has a white edge, so that it shows on any colour."""
        pen = min(paint.px(width), max(round(self.scale / 10), 2))
        self._trace(paint, shape, "white", pen + min(paint.px(3), pen - 1))
        self._trace(paint, shape, colour, pen)

    def _trace(self, paint: Painter, shape: Shape, colour: Colour, pen: int) -> None:
        rect = self.rect_of(shape)
        if isinstance(shape, Disc):
            pygame.draw.aacircle(paint.surface, colour, rect.center, rect.width / 2 + pen / 2, pen)
        elif isinstance(shape, Polygon):
            points = [self.to_window((shape.x + x, shape.y + y)) for x, y in shape.points]
            pygame.draw.lines(paint.surface, colour, True, points, pen)
        else:
            corner = round(getattr(shape, "corner", 0.1) * self.scale + pen / 2)
            pygame.draw.rect(paint.surface, colour, rect.inflate(pen, pen), pen, corner)
