"""Where cells lie, which are neighbours, and the ways in which a piece can be turned."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import permutations
from operator import add, sub

import numpy as np

Cell = tuple[int, ...]
Form = tuple[Cell, ...]
"""Cells moved as near to the origin as they go, and sorted."""


def form_of(cells: Iterable[Cell]) -> Form:
    ordered = sorted(cells)
    corner = tuple(map(min, zip(*ordered, strict=True)))
    return tuple(tuple(map(sub, cell, corner)) for cell in ordered)


def reading_order(cell: Cell) -> Cell:
    return cell[::-1]


@dataclass(frozen=True, eq=False)
class Lattice:
    steps: tuple[Cell, ...]
    """From a cell to each of its neighbours. They include a step along each axis."""
    basis: tuple[tuple[float, float, float], ...]
    """Where in space a step along each axis goes. Neighbours are one apart, and z is up."""
    balls: bool = False
    """Whether a cell is a ball, rather than a cube."""

    @property
    def dimensions(self) -> int:
        return len(self.basis)

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [tuple(map(add, cell, step)) for step in self.steps]

    def parts(self, cells: Iterable[Cell]) -> list[list[Cell]]:
        """The connected ones."""
        left, found = dict.fromkeys(cells, True), []
        for first in list(left):
            if left.pop(first, False):
                found.append(part := [first])
                for cell in part:
                    part += [near for near in self.neighbours(cell) if left.pop(near, False)]
        return found

    @cached_property
    def symmetries(self) -> np.ndarray:
        """The matrices, for `cells @ matrix`, that keep all distances. Mirrors are among them."""
        gram = np.array(self.basis) @ np.array(self.basis).T
        tried = np.array(list(permutations(self.steps, self.dimensions)))
        return np.asarray(tried[np.isclose(tried @ gram @ tried.transpose(0, 2, 1), gram).all(axis=(1, 2))])

    def orientations(self, cells: Iterable[Cell], flip: bool) -> tuple[Form, ...]:
        """All the different ones, sorted: two pieces are alike if their first is. Only a flat piece can `flip`."""
        return _orientations(self, form_of(cells), flip and self.dimensions == 2)

    @cached_property
    def _rotations(self) -> np.ndarray:
        return np.asarray(self.symmetries[np.linalg.det(self.symmetries) > 0])


@lru_cache(20_000)
def _orientations(lattice: Lattice, form: Form, mirrored: bool) -> tuple[Form, ...]:
    turned = np.array(form) @ (lattice.symmetries if mirrored else lattice._rotations)
    turned -= turned.min(axis=1, keepdims=True)
    return tuple(sorted({tuple(sorted(map(tuple, cells))) for cells in turned.tolist()}))


def _both_ways(*steps: Cell) -> tuple[Cell, ...]:
    return (*steps, *(tuple(-length for length in step) for step in steps))


_AXES = (1, 0, 0), (0, 1, 0), (0, 0, 1)
# y runs toward the viewer, so that a layer looks from above as it does in text.
SQUARES = Lattice(_both_ways((1, 0), (0, 1)), ((1, 0, 0), (0, -1, 0)))
CUBES = Lattice(_both_ways(*_AXES), ((1, 0, 0), (0, -1, 0), (0, 0, 1)))
BALLS = Lattice(
    _both_ways(*_AXES, (1, -1, 0), (1, 0, -1), (0, 1, -1)),
    ((1, 0, 0), (1 / 2, -math.sqrt(3) / 2, 0), (1 / 2, -math.sqrt(3) / 6, math.sqrt(2 / 3))),
    balls=True,
)
"""Packed as closely as they go."""
