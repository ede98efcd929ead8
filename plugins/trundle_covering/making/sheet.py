"""Two pages to print: the pieces, and apart from them the answer."""

from collections.abc import Iterator
from itertools import groupby

from trundle.puzzle import Box, Budget, Disc, Export, InputError, Options, Shape, to_svg
from trundle_covering.lattice import SQUARES, reading_order
from trundle_covering.making.fitting import fitting_of
from trundle_covering.model import Covering
from trundle_covering.pictures import solid
from trundle_covering.pictures.shelves import shelf_width, shelves
from trundle_covering.solver import assembled

_MOST_PIECES = 1000


class Sheet(Export):
    suffix = ".svg"

    def render(self, level: Covering, state: str, params: Options) -> dict[str, str]:
        if len(level.pieces) > _MOST_PIECES:
            raise InputError(f"A sheet has room for {_MOST_PIECES:,} pieces, not {len(level.pieces):,}.")
        level = level if level.answer else assembled(level, state, Budget())
        answer, task = level.shown(), f"Fill the shape with these {len(level.pieces):,} pieces."
        if level.lattice is SQUARES:
            rule = f"They may {'' if level.flip else 'not '}be turned over."
            pages = {"": (f"{task} {rule}", level.draw(level.start())), "answer": ("An answer.", level.draw(answer))}
        else:
            how = f"An answer, by layers from the bottom.\n{fitting_of(level).verdict}"
            pages = {"": (task, level.draw(level.start())), "answer": (how, _layers(level, answer))}
        return {name: to_svg(list(shapes), caption=caption) for name, (caption, shapes) in pages.items()}


def _layers(level: Covering, state: str) -> Iterator[Shape]:
    owners = {cell: piece for piece, cells in level.placed(state).items() for cell in cells}
    layers = [list(cells) for _, cells in groupby(sorted(owners, key=reading_order), lambda cell: cell[2:])]
    from_above = [solid.in_space(level.lattice, cells)[:, :2] * (1, -1) for cells in layers]
    sizes = [(float(width) + 1, float(height) + 1) for width, height in (one.max(0) - one.min(0) for one in from_above)]
    places, _ = shelves(sizes, shelf_width(sizes, 0, 1), 1)
    for cells, points, place in zip(layers, from_above, places, strict=True):
        for cell, (x, y) in zip(cells, (points - points.min(axis=0) + place).tolist(), strict=True):
            fill, name = level.colours[owners[cell]], level.name(owners[cell])
            yield Disc(x, y, 0.48, fill=fill, text=name) if level.lattice.balls else Box(x, y, fill=fill, text=name)
