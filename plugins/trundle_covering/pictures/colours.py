"""A colour for each piece, clearly unlike those of the pieces that it touches."""

import math

import numpy as np

from trundle.puzzle import colour_of
from trundle_covering.space import Space

PALETTE = (
    *map(colour_of, range(12)),
    *("#a6e3e9", "#8f9a1b", "#e0218a", "#b9a7f0", "#0d5c46", "#ff6f59", "#2743e0", "#4fd13f"),
)
CLEARLY = 150


def difference(one: str, other: str) -> float:
    """As the eye sees it, roughly: the "redmean" distance, from 0 to 765."""
    (red, green, blue), (red_too, green_too, blue_too) = bytes.fromhex(one[1:]), bytes.fromhex(other[1:])
    mean = (red + red_too) / 512
    return math.sqrt(
        (2 + mean) * (red - red_too) ** 2 + 4 * (green - green_too) ** 2 + (3 - mean) * (blue - blue_too) ** 2
    )


_DIFFERENCES = [[difference(one, other) for other in PALETTE] for one in PALETTE]
_CLASHES = [{other for other, value in enumerate(row) if value < CLEARLY} for row in _DIFFERENCES]


def colours_for(space: Space, answer: str | None, pieces: int) -> list[str]:
    """Pieces with the most neighbours choose first. Each takes the least used colour that clashes with none of them."""
    touching: list[list[int]] = [[] for _ in range(pieces)]
    if answer:
        owners = np.array([*map(ord, answer), 0])
        pairs = np.unique(owners[:-1, None] * (pieces + 1) + owners[space.near])
        for one, other in zip(*(part.tolist() for part in np.divmod(pairs, pieces + 1)), strict=True):
            if other and other != one:
                touching[one - 1].append(other - 1)
    chosen: dict[int, int] = {}
    uses, every = [0] * len(PALETTE), range(len(PALETTE))
    for piece in sorted(range(pieces), key=lambda piece: -len(touching[piece])):
        beside = {chosen[other] for other in touching[piece] if other in chosen}
        if allowed := set(every).difference(*(_CLASHES[colour] for colour in beside)):
            # Spreading the colours would leave a piece with many neighbours none to take.
            colour = min(
                sorted(allowed), key=lambda one: uses[one] * (len(touching[piece]) < 12 or pieces <= len(PALETTE))
            )
        else:
            colour = max(every, key=lambda one: min(_DIFFERENCES[one][other] for other in beside))
        chosen[piece] = colour
        uses[colour] += 1
    return [PALETTE[chosen[piece]] for piece in range(pieces)]


def shaded(colour: str, light: float) -> str:
    """Darker for `light` under 1, and toward white over it."""
    values = (
        value * light if light <= 1 else value + (255 - value) * (light - 1) for value in bytes.fromhex(colour[1:])
    )
    return "#" + bytes(map(round, values)).hex()
