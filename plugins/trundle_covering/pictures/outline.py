"""The outlines of pieces made of squares."""

from functools import lru_cache

from trundle.puzzle import Point
from trundle_covering.lattice import Form

Ring = tuple[Point, ...]


@lru_cache(20_000)
def outline(form: Form, grown: float) -> tuple[Ring, ...]:
    """The corners of each closed line, moved outward by `grown`. For a connected form, the outer line is first."""
    cells = {complex(*cell) for cell in form}
    # Edges run clockwise round the cells, with y down. Each is where it starts, and its direction.
    edges = {
        (cell + corner, way): None
        for cell in (complex(*cell) for cell in form)
        for corner, way in ((1j, -1j), (0, 1), (1, 1j), (1 + 1j, -1))
        if cell - 1j * way not in cells
    }
    rings = []
    while edges:
        first = at, way = next(iter(edges))
        ring: list[Point] = []
        while not ring or (at, way) != first:
            del edges[at, way]
            at += way
            # Where two cells meet only at a corner, a shrinking line parts them, and a growing one joins them.
            turns = (way * 1j, way, way * -1j)[:: 1 if grown <= 0 else -1]
            onward = next(turn for turn in turns if (at, turn) in edges or (at, turn) == first)
            if onward != way:
                corner = at - 1j * grown * (way + onward)
                ring.append((corner.real, corner.imag))
            way = onward
        rings.append(tuple(ring))
    return tuple(rings)


def size_of(form: Form) -> tuple[int, int]:
    return max(cell[0] for cell in form) + 1, max(cell[1] for cell in form) + 1
