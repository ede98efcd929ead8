"""Checks of a covering that share no code with the plugin."""

from functools import cache
from itertools import combinations, product

import numpy as np


def region(puzzle, level):
    if puzzle == "pyramid":
        return {cell for cell in product(range(level["size"]), repeat=3) if sum(cell) < level["size"]}
    return set(product(*(range(level[side]) for side in ("width", "height", "depth") if side in level)))


def touch(puzzle, one, other):
    step = sorted(a - b for a, b in zip(one, other, strict=True))
    return sum(map(abs, step)) == 1 or (puzzle == "pyramid" and step == [-1, 0, 1])


def validate(puzzle, level, sizes, path=False, planar=False):
    cells = [tuple(cell) for piece in level["pieces"] for cell in piece]
    assert len(cells) == len(set(cells))
    assert set(cells) == region(puzzle, level)
    for piece in level["pieces"]:
        assert len(piece) in sizes
        validate_piece(puzzle, moved(piece), path, planar)


@cache
def validate_piece(puzzle, cells, path, planar):
    piece = list(cells)
    pairs = [pair for pair in combinations(range(len(piece)), 2) if touch(puzzle, *(piece[at] for at in pair))]
    joined = {0}
    for _ in piece:
        joined.update(*(pair for pair in pairs if joined.intersection(pair)))
    assert len(joined) == len(piece)
    if path:
        assert len(pairs) == len(piece) - 1
        assert all(sum(at in pair for pair in pairs) <= 2 for at in joined)
    if planar:
        assert np.linalg.matrix_rank(np.subtract(piece, piece[0])) <= 2


def moved(cells):
    corner = [min(values) for values in zip(*cells, strict=True)]
    return frozenset(tuple(a - b for a, b in zip(cell, corner, strict=True)) for cell in cells)


FLAT_SYMMETRIES = [
    lambda x, y, a=a, b=b, swap=swap: (a * x, b * y)[:: -1 if swap else 1]
    for a, b, swap in product((1, -1), (1, -1), (False, True))
]


def flat_forms(piece):
    return frozenset(moved([turn(*cell) for cell in piece]) for turn in FLAT_SYMMETRIES)


def fillings(cells, pieces):
    """All of a flat shape, each as a set of sets of cells."""
    if not cells:
        return {frozenset()}
    first, found = min(cells), set()
    for kind in set(pieces):
        rest = list(pieces)
        rest.remove(kind)
        for form in kind:
            x, y = min(form)
            put = frozenset((a - x + first[0], b - y + first[1]) for a, b in form)
            if put <= cells:
                found |= {filling | {put} for filling in fillings(cells - put, rest)}
    return found


def flat_counts(level):
    cells = region("rectangle", level) - set(map(tuple, level["holes"]))
    found, classes = fillings(cells, [flat_forms(piece) for piece in level["pieces"]]), set()
    for filling in found:
        images = set()
        for turn in FLAT_SYMMETRIES:
            left, top = (min(values) for values in zip(*(turn(*cell) for cell in moved(cells)), strict=True))
            x, y = (min(values) for values in zip(*cells, strict=True))
            image = [[turn(a - x, b - y) for a, b in piece] for piece in filling]
            images.add(frozenset(frozenset((a - left + x, b - top + y) for a, b in piece) for piece in image))
        classes.add(frozenset(images & found))
    return len(found), len(classes)
