"""The rules. A state is the tiles, row by row, and a cell is a place in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from trundle_pipes import tiles
from trundle_pipes.tiles import DOWN, END, LEFT, OPENINGS, RIGHT, SIDE_NAMES, START, STEPS, UP

MAX_SIDE, MAX_LIMIT = 20, 999
State = tuple[int, ...]
Run = tuple[int, ...]
"""Its cells, from the left or from the top."""
_MOVE = re.compile(r"r(\d+)c(\d+) (\w+)")
_SIDE_OF = {name: side for side, name in SIDE_NAMES.items()}


class Grid(NamedTuple):
    rows: int
    cols: int

    def name(self, cell: int) -> str:
        return f"r{cell // self.cols + 1}c{cell % self.cols + 1}"

    def place(self, cell: int) -> tuple[int, int]:
        return cell % self.cols, cell // self.cols

    def cell_at(self, x: float, y: float) -> int | None:
        return int(y) * self.cols + int(x) if 0 <= x < self.cols and 0 <= y < self.rows else None

    def beside(self, cell: int, side: int) -> int | None:
        (y, x), (right, down) = divmod(cell, self.cols), STEPS[side]
        return self.cell_at(x + right, y + down)

    def runs(self, state: Sequence[int]) -> Iterator[tuple[Run, tuple[int, int]]]:
        """Each with its two directions: toward its first cell, and toward its last."""
        size = self.rows * self.cols
        across = [(range(first, first + self.cols), (LEFT, RIGHT)) for first in range(0, size, self.cols)]
        for line, sides in across + [(range(first, size, self.cols), (UP, DOWN)) for first in range(self.cols)]:
            for movable, cells in groupby(line, lambda cell: tiles.can_move(state[cell])):
                if movable and len(run := tuple(cells)) > 1:
                    yield run, sides

    def lasting_runs(self, state: Sequence[int]) -> list[tuple[Run, tuple[int, int]]]:
        """Every run that there can ever be lies within one of these."""
        return list(self.runs([tiles.unlocked(tile) for tile in state]))

    def move(self, first: int, side: int) -> str:
        return f"{self.name(first)} {SIDE_NAMES[side]}"

    def moves(self, state: State) -> list[str]:
        return [self.move(run[0], side) for run, sides in self.runs(state) for side in sides]

    def run_of(self, state: State, move: str) -> tuple[Run, int]:
        """The cells and the direction of a legal move."""
        match = _MOVE.fullmatch(move)
        assert match
        side, row_end = _SIDE_OF[match[3]], int(match[1]) * self.cols
        first = row_end - self.cols + int(match[2]) - 1
        line = range(first, row_end) if side in (LEFT, RIGHT) else range(first, len(state), self.cols)
        return tuple(takewhile(lambda cell: tiles.can_move(state[cell]), line)), side

    def apply(self, state: State, move: str) -> State:
        run, side = self.run_of(state, move)
        after, by = list(map(tiles.waited, state)), 1 if side in (RIGHT, DOWN) else -1
        for index, cell in enumerate(run):
            after[run[(index + by) % len(run)]] = tiles.moved(state[cell])
        return tuple(after)

    def water(self, state: State) -> list[int]:
        """The cells that it fills, from the start on. If the last is the end, the level is solved."""
        wet = [cell for cell, tile in enumerate(state) if tile & START][:1]
        side = state[wet[0]] & OPENINGS if wet else 0
        while side in STEPS and (cell := self.beside(wet[-1], side)) is not None:
            tile, entry = state[cell], tiles.opposite(side)
            if not (tile & entry and (tile & END or tiles.conducts(tile))):
                break
            wet.append(cell)
            side = 0 if tile & END else tile & OPENINGS ^ entry
        return wet

    def is_solved(self, state: State) -> bool:
        wet = self.water(state)
        return bool(wet and state[wet[-1]] & END)
