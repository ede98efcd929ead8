"""An SVG at true size for a laser cutter."""

from collections.abc import Iterable

from trundle.puzzle import Export, InputError, option
from trundle_covering.lattice import form_of
from trundle_covering.making import Sized
from trundle_covering.model import Covering
from trundle_covering.pictures.flat import lying
from trundle_covering.pictures.outline import Ring, outline, size_of
from trundle_covering.pictures.shelves import shelf_width, shelves

_GAP_MM = 3


class Laser(Export):
    """The pieces lie apart, since each line is moved by half the kerf into the waste. Inner lines come first."""

    suffix = ".svg"

    class Params(Sized):
        kerf: float = option(0.15, "The width of the laser's cut, in mm.", ge=0, le=3)
        frame: float = option(10, "The width of the laser-cut frame, in mm.", ge=2, le=200)

    def render(self, level: Covering, state: str, params: Params) -> str:
        cell, half = params.cell_size, params.kerf / 2
        if params.kerf >= cell / 2:
            raise InputError(f"--kerf must be less than half of --cell-size, which is {cell:g} mm.")
        shape = form_of(level.space.cells)
        width, height = (side * cell + 2 * params.frame for side in size_of(shape))
        forms = [lying(level, piece) for piece in range(len(level.pieces))]
        sizes = [(across * cell, down * cell) for across, down in map(size_of, forms)]
        gap = _GAP_MM + params.kerf
        places, bottom = shelves(sizes, shelf_width(sizes, width, gap), gap)

        def paths(rings: Iterable[Ring], x: float, y: float, unit: float = cell) -> str:
            lines = (
                " L".join(f"{gap + x + unit * px:.3f},{gap + y + unit * py:.3f}" for px, py in ring) for ring in rings
            )
            return "".join(f'<path d="M{line} Z"/>' for line in lines)

        edge = (-half, -half), (width + half, -half), (width + half, height + half), (-half, height + half)
        groups = {
            "frame": paths(outline(shape, -half / cell)[::-1], params.frame, params.frame) + paths([edge], 0, 0, 1)
        }
        for number, (form, (x, y)) in enumerate(zip(forms, places, strict=True), 1):
            groups[f"piece-{number}"] = paths(outline(form, half / cell)[::-1], x, y + height + gap)
        right = max(width, *(x + across for (x, _), (across, _) in zip(places, sizes, strict=True)))
        page = f"{right + 2 * gap:.3f}", f"{height + bottom + 3 * gap:.3f}"
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{page[0]}mm" height="{page[1]}mm" '
            f'viewBox="0 0 {page[0]} {page[1]}" fill="none" stroke="#ff0000" stroke-width="0.1">'
        )
        return "\n".join([head, *(f'<g id="{name}">{lines}</g>' for name, lines in groups.items()), "</svg>\n"])
