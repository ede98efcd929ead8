"""Beam search: breadth-first, but keeping only the boards that look nearest to the goal."""

from collections.abc import Sequence

import numpy as np

from trundle.puzzle import Budget
from trundle_sliding import grid

_CELLS_A_LAYER, _WIDEST = 600_000, 2500
_SEEN_BITS = 23


def beam_search(tiles: Sequence[int], rows: int, cols: int, longest: int, budget: Budget) -> list[int] | None:
    """The cells that the gap passes through, if a solution of at most `longest` moves is found."""
    size = rows * cols
    width, cells = min(_CELLS_A_LAYER // size, _WIDEST), np.arange(size)
    beside = np.array([[*near, -1, -1][:4] for near in grid.neighbours(rows, cols)])
    row_of, col_of = cells // cols, cells % cols
    cell_keys, tile_keys = np.random.default_rng(0).integers(1 << 63, size=(2, size), dtype=np.uint64)

    def distances(tile: np.ndarray, cell: np.ndarray) -> np.ndarray:
        return np.asarray(abs(row_of[cell] - row_of[tile - 1]) + abs(col_of[cell] - col_of[tile - 1]))

    boards, gaps = np.array([tiles], np.int16), np.array([tiles.index(0)])
    scores, hashes = np.array([grid.manhattan(tiles, cols)]), np.zeros(1, np.uint64)
    seen = np.zeros(1 << _SEEN_BITS, bool)  # a clash only drops a board
    seen[0] = True
    trail: list[tuple[np.ndarray, np.ndarray]] = []
    while scores[0] > 0:
        budget.check()
        parents, ways = np.nonzero(beside[gaps] >= 0)
        old = gaps[parents]
        new = beside[old, ways]
        moved = boards[parents, new]
        hashes = hashes[parents] + tile_keys[moved] * (cell_keys[old] - cell_keys[new])
        scores = scores[parents] + distances(moved, old) - distances(moved, new)
        slots, kept = np.unique(hashes >> np.uint64(64 - _SEEN_BITS), return_index=True)
        kept = kept[~seen[slots] & (scores[kept] + len(trail) < longest)]
        if not len(kept):
            return None
        kept = kept[np.argsort(scores[kept], kind="stable")[:width]]
        boards, gaps, scores, hashes = boards[parents[kept]], new[kept], scores[kept], hashes[kept]
        boards[np.arange(len(kept)), old[kept]] = moved[kept]
        seen[hashes >> np.uint64(64 - _SEEN_BITS)] = True
        trail.append((parents[kept], gaps))
    path, index = [], 0
    for parents, gaps in reversed(trail):
        path.append(int(gaps[index]))
        index = parents[index]
    return path[::-1]
