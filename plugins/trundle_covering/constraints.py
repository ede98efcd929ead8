"""Rules for the pieces, kept while each grows."""

from functools import lru_cache
from operator import mul, sub

from trundle_covering.lattice import Cell, Lattice


class Watcher:
    """It watches one piece grow and shrink. Each new cell touches one that is there.

    Its rule must hold for every connected part of a piece that keeps it, however the piece is moved or turned.
    """

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice

    def check(self, cell: Cell) -> bool:
        """Whether the piece may have this cell too. Nothing changes until `commit`."""
        raise NotImplementedError

    def commit(self) -> None:
        """The piece gets the cell that was checked last."""
        raise NotImplementedError

    def rollback(self) -> None:
        """Undo the last commit."""
        raise NotImplementedError


class Path(Watcher):
    def __init__(self, lattice: Lattice) -> None:
        super().__init__(lattice)
        self._neighbours = lru_cache(4096)(lattice.neighbours)
        self._ends: dict[Cell, tuple[Cell, Cell]] = {}
        """For each cell, the chain's two ends once it was added."""

    def check(self, cell: Cell) -> bool:
        if not self._ends:
            self._checked = cell, (cell, cell)
            return True
        touched = [near for near in self._neighbours(cell) if near in self._ends]
        head, tail = next(reversed(self._ends.values()))
        self._checked = cell, (cell, tail if touched == [head] else head)
        return touched in ([head], [tail])

    def commit(self) -> None:
        cell, ends = self._checked
        self._ends[cell] = ends

    def rollback(self) -> None:
        self._ends.popitem()


class Planar(Watcher):
    def __init__(self, lattice: Lattice) -> None:
        super().__init__(lattice)
        self._known: list[tuple[Cell, ...]] = [()]
        """After each cell, as much as there is of: the first cell, a direction, and the plane's normal."""

    def check(self, cell: Cell) -> bool:
        known = self._checked = self._known[-1]
        if not known:
            self._checked = (cell,)
            return True
        x, y, z = offset = tuple(map(sub, cell, known[0]))
        if len(known) == 1:
            self._checked = (*known, offset)
        elif len(known) == 2:
            a, b, c = known[1]
            normal = b * z - c * y, c * x - a * z, a * y - b * x
            self._checked = (*known, normal) if any(normal) else known
        return len(known) < 3 or sum(map(mul, offset, known[2])) == 0

    def commit(self) -> None:
        self._known.append(self._checked)

    def rollback(self) -> None:
        self._known.pop()
