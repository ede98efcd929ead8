"""All the different pieces that there are of some sizes."""

from collections.abc import Iterator, Sequence

from trundle.puzzle import Budget
from trundle_covering.constraints import Watcher
from trundle_covering.lattice import Cell, Form, Lattice


def catalogue(
    lattice: Lattice, sizes: range, watchers: Sequence[Watcher], flip: bool, budget: Budget
) -> Iterator[Form]:
    """Depth-first, so that the first few come at once however many there are. The watchers must be new."""
    piece, seen = list[Cell](), set[Form]()
    stack = [iter([(0,) * lattice.dimensions])]
    while stack:
        budget.check()
        if (cell := next(stack[-1], None)) is None:
            stack.pop()
            for watcher in watchers if piece else ():
                watcher.rollback()
            del piece[-1:]
        elif all(watcher.check(cell) for watcher in watchers):
            if (form := lattice.orientations([*piece, cell], flip)[0]) in seen:
                continue
            seen.add(form)
            if len(form) in sizes:
                yield form
            if len(form) < sizes[-1]:
                piece.append(cell)
                for watcher in watchers:
                    watcher.commit()
                stack.append(iter(sorted({near for one in piece for near in lattice.neighbours(one)} - set(piece))))
