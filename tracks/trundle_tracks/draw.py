"""Drawing the bundled tracks. Each is 800 mm wide at one pixel a millimetre; points are complex numbers."""

import cmath
import math
from collections.abc import Callable
from itertools import pairwise

from PIL import Image, ImageDraw

from trundle_tracks import FOLDER

WIDTH_MM, LINE_MM = 800, 13
_FINE = 4


def curve(place: Callable[[float], complex]) -> list[complex]:
    """A closed curve, given its place for each angle of a full turn."""
    return [place(math.tau * index / 720) for index in range(720)]


def rounded(*corners: tuple[float, float, float]) -> list[complex]:
    """A polygon of (x, y, radius), with each corner replaced by an arc of that radius."""
    places = [complex(x, y) for x, y, _ in corners]
    points = []
    for index, (_, _, radius) in enumerate(corners):
        before, corner, after = places[index - 1], places[index], places[(index + 1) % len(places)]
        heading = (corner - before) / abs(corner - before)
        turn = cmath.phase((after - corner) / heading)
        entry = corner - heading * radius * math.tan(abs(turn) / 2)
        centre = entry + heading * math.copysign(radius, turn) * 1j
        points += [centre + (entry - centre) * cmath.rect(1, turn * step / 60) for step in range(61)]
    return points


def _dent(angle: float) -> float:
    return 125 * math.cos(angle) ** 2 * (1 + 0.6 * math.sin(angle))


SHAPES: dict[str, tuple[int, list[complex]]] = {  # each with its image's height
    "oval": (520, rounded((90, 90, 170), (710, 90, 170), (710, 430, 170), (90, 430, 170))),
    "bean": (540, curve(lambda t: complex(400 + 310 * math.cos(t), 215 + 140 * math.sin(t) + _dent(t)))),
    "eight": (480, curve(lambda t: complex(400 + 320 * math.cos(t), 240 + 160 * math.sin(2 * t)))),
    "circuit": (
        600,
        rounded(
            (70, 70, 90), (730, 70, 70), (730, 250, 60), (560, 290, 50), (740, 530, 42), (440, 530, 70),
            (400, 250, 52), (270, 250, 52), (250, 500, 70), (70, 500, 80),
        ),
    ),
    "corners": (
        600,
        rounded(*[(x, y, 0) for x, y in [
            (80, 80), (720, 80), (720, 340), (560, 340), (560, 520), (380, 520), (380, 260), (230, 260),
            (230, 440), (80, 440),
        ]]),
    ),
    "hairpins": (
        600,
        rounded(
            (80, 80, 70), (720, 80, 70), (720, 520, 50), (620, 520, 50), (620, 220, 42), (536, 220, 42),
            (536, 500, 35), (466, 500, 35), (466, 240, 30), (406, 240, 30), (406, 460, 70), (80, 460, 70),
        ),
    ),
    "star": (
        760,
        [400 + 350j + cmath.rect(200 if tip % 2 else 335, math.tau * (tip / 10 + 0.25)) for tip in range(10)],
    ),
}  # fmt: skip


def draw(name: str) -> Image.Image:
    height, points = SHAPES[name]
    image = Image.new("L", (WIDTH_MM * _FINE, height * _FINE), 255)
    pen = ImageDraw.Draw(image)
    # The middle of pixel (0, 0) is the origin, and y points up.
    places = [((point.real + 0.5) * _FINE, (height - point.imag - 0.5) * _FINE) for point in points]
    for start, end in pairwise([*places, places[0]]):
        pen.line([start, end], 0, LINE_MM * _FINE)
        pen.circle(start, LINE_MM * _FINE / 2 - 0.5, 0)
    return image.reduce(_FINE)


if __name__ == "__main__":
    for track in SHAPES:
        draw(track).save(FOLDER / f"{track}.png", optimize=True)
