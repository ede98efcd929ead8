"""The compiled search. It fills the first empty cell in every way that it can.

The options for a cell are the placements that begin there, grouped by the kind of piece. Each has a mask of its
cells among the 64 from that cell on, so that most are ruled out by one test however large the shape is.
"""

from typing import NamedTuple

import numpy as np

from trundle.jit import Array, Bits, Record, inline, kernel, trailing_zeros

OPTION = np.dtype([("mask", "i8"), ("kind", "i4"), ("next_kind", "i4"), ("first", "i4"), ("stop", "i4")])
"""`next_kind` is the first option of another kind or cell; `cells[first:stop]` are its cells, in rising order."""
CURSOR = np.dtype([("depth", "i8"), ("solutions", "i8"), ("symmetries", "i8")])
"""`depth` is -1 once the search is over. `symmetries` is summed over the solutions."""


class Problem(NamedTuple):
    options: Array
    starts: Array
    """For each cell, its first option."""
    cells: Array
    images: Array
    """For each symmetry, where it takes each cell."""


class Search(NamedTuple):
    taken: Array
    """A bit for each cell, and then a word of ones and a word of zeros."""
    stock: Array
    """How many are left of each kind."""
    cell_at: Array
    option_at: Array
    """By depth: the one in place, or at the deepest, the next to try."""
    owners: Array
    """For each cell, the first cell of its piece. Those of the search are only filled in at a solution."""
    cursor: Array


@inline
def _window(taken: Array, cell: int) -> Bits:
    word, bit = cell >> 6, np.uint64(cell & 63)
    return np.int64(np.uint64(taken[word]) >> bit | np.uint64(taken[word + 1]) << np.uint64(1) << np.uint64(63) - bit)


@inline
def _fits_beyond(problem: Problem, search: Search, option: Record, cell: int) -> bool:
    for index in range(option.stop - 1, option.first, -1):
        far = problem.cells[index]
        if far - cell < 64:
            break
        if search.taken[far >> 6] >> (far & 63) & 1:
            return False
    return True


@inline
def _toggle(problem: Problem, search: Search, option: Record) -> None:
    for index in range(option.first, option.stop):
        search.taken[problem.cells[index] >> 6] ^= 1 << (problem.cells[index] & 63)


@inline
def _first_empty(taken: Array, cell: int) -> int:
    word = cell >> 6
    while taken[word] == -1:
        word += 1
    return 64 * word + trailing_zeros(~taken[word])


@inline
def _count_symmetries(problem: Problem, search: Search, depth: int) -> int:
    """Of a solution: those that take each piece onto a piece."""
    for level in range(depth):
        option = problem.options[search.option_at[level]]
        for index in range(option.first, option.stop):
            search.owners[problem.cells[index]] = problem.cells[option.first]
    found = 0
    for images in problem.images:
        cell = 0
        while cell < len(images) and search.owners[images[cell]] == search.owners[images[search.owners[cell]]]:
            cell += 1
        found += cell == len(images)
    return found


@kernel
def advance(problem: Problem, search: Search, nodes: int, stop_at_solution: bool) -> int:
    """Go on for at most `nodes` placements. If it stops at a solution, it returns how many pieces that has."""
    cursor, options, size = search.cursor[0], problem.options, len(problem.starts) - 1
    depth = cursor.depth
    while depth >= 0 and nodes > 0:
        cell, index = search.cell_at[depth], search.option_at[depth]
        stop, window = problem.starts[cell + 1], _window(search.taken, cell)
        while index < stop:
            option = options[index]
            if search.stock[option.kind] == 0:
                index = option.next_kind
            elif option.mask & window == 0 and _fits_beyond(problem, search, option, cell):
                break
            else:
                index += 1
        if index < stop:
            nodes -= 1
            _toggle(problem, search, options[index])
            search.stock[options[index].kind] -= 1
            search.option_at[depth], depth, cell = index, depth + 1, _first_empty(search.taken, cell)
            if cell < size:
                search.cell_at[depth], search.option_at[depth] = cell, problem.starts[cell]
                continue
            if stop_at_solution:
                return int(depth)
            cursor.solutions += 1
            cursor.symmetries += _count_symmetries(problem, search, depth)
        depth -= 1
        if depth >= 0:
            _toggle(problem, search, options[search.option_at[depth]])
            search.stock[options[search.option_at[depth]].kind] += 1
            search.option_at[depth] += 1
    cursor.depth = depth
    return 0
