"""The two CSV formats of Pipeline-Solver.

Three lines give the limit, the rows and the columns. Then each cell has a line, and each row an empty line after it.
"""

import re
import unicodedata
from collections.abc import Iterator

from trundle.puzzle import InputError
from trundle_pipes import tiles
from trundle_pipes.rules import MAX_LIMIT, MAX_SIDE, Grid, State
from trundle_pipes.tiles import END, OPENINGS, SIDES, START, Kind

_LONGEST_TEXT = 200_000
_FLAGS = ("start", "end", "canMove", "moveNoMove", "rotate", "move2_canMove")
_FIELDS = {7: ("road", *_FLAGS), 10: ("up", "right", "down", "left", *_FLAGS)}
_HEADINGS = [tuple(map(str.lower, names)) for names in _FIELDS.values()]
_KINDS = {"moveNoMove": Kind.ONCE, "rotate": Kind.TURNING, "move2_canMove": Kind.LOCKED, "canMove": Kind.MOVABLE}
"""The first flag that is set decides, as it does in the original."""
_TRUTH = {
    word: truth
    for truth, words in {  # spreadsheets translate them
        True: "true 1 1.0 yes wahr vrai verdadero vero waar verdadeiro prawda pravda sant sand tosi igaz истина",
        False: "false 0 0.0 no falsch faux falso onwaar fałsz nepravda falskt falsk usann epätosi hamis ложь",
    }.items()
    for word in words.split()
}
_WHOLE = re.compile(r"(-?\d{1,9})(?:\.0*)?")
_Line = tuple[int, list[str]]


def read_csv(text: str) -> tuple[Grid, State, int]:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"this is far too long for a board of at most {MAX_SIDE} by {MAX_SIDE}.")
    if re.search("^Limit of moves: ", text, re.MULTILINE):
        raise InputError(
            "this is a picture of a level, which cannot be read. Save the level with --out, as JSON or CSV."
        )
    lines = list(_lines(text))
    while lines and len(lines[0][1]) < 7 and not _WHOLE.fullmatch(lines[0][1][0]) and len(lines) > 3:
        if not _is_head(lines[1:4]) and _is_head(lines[1:3]):
            break  # it is the limit that is mistyped
        del lines[0]  # a title
    if len(lines) < 3:
        raise InputError(
            f"it ends at line {_end(lines)}, before the three lines for the limit, the rows and the columns."
        )
    limit = _number(lines[0], "the limit of moves", 0, MAX_LIMIT)
    grid = Grid(_number(lines[1], "the rows", 1, MAX_SIDE), _number(lines[2], "the columns", 1, MAX_SIDE))
    cells = [line for line in lines[3:] if tuple(map(str.lower, line[1])) not in _HEADINGS]
    size, wanted = grid.rows * grid.cols, f"{grid.rows} rows of {grid.cols}"
    state = tuple(_tile(line, grid.name(cell)) for cell, line in enumerate(cells[:size]))
    if len(cells) < size:
        raise InputError(
            f"it ends at line {_end(lines)}, before cell {grid.name(len(cells))}: {wanted} need {size} cells."
        )
    if extra := [number for number, fields in cells[size:] if len(fields) >= 7]:
        raise InputError(f"line {extra[0]}: there are more cells than the {size} of {wanted}.")
    for role, name in ((START, "starts"), (END, "ends")):
        marked = [f"{grid.name(cell)} (line {cells[cell][0]})" for cell, tile in enumerate(state) if tile & role]
        if len(marked) > 1:
            raise InputError(f"there are {len(marked)} {name}, but a level has one: {' and '.join(marked[:4])}.")
    return grid, state, limit


def write_csv(grid: Grid, state: State, limit: int) -> str:
    lines = [f"{number};" for number in (limit, *grid)]
    for cell, tile in enumerate(state, 1):
        kind = tiles.kind_of(tile)
        flags = (
            tile & START,
            tile & END,
            tiles.can_move(tile),
            kind == Kind.ONCE,
            kind == Kind.TURNING,
            kind == Kind.LOCKED,
        )
        lines.append(",".join(map(str, [tile & OPENINGS, *map(bool, flags)])) + "\n" * (cell % grid.cols == 0))
    return "\n".join(lines) + "\n"


def _lines(text: str) -> Iterator[_Line]:
    """Those that are not empty, without quotes or a spreadsheet's padding."""
    for number, line in enumerate(unicodedata.normalize("NFKC", text).split("\n"), 1):
        bare = re.sub(r"[\"'\u200b\ufeff]", "", line).strip(",;| \t")
        if bare and not re.match(r"#(?![A-Z/0]+[!?A]\W)|sep=", bare):
            yield number, re.split(r" *[,;|\t] *| +", bare)


def _is_head(lines: list[_Line]) -> bool:
    return all(len(fields) == 1 and _WHOLE.fullmatch(fields[0]) for _, fields in lines)


def _end(lines: list[_Line]) -> int:
    return lines[-1][0] if lines else 1


def _number(line: _Line, what: str, least: int, most: int, field: str | None = None) -> int:
    field = ",".join(line[1]) if field is None else field
    if not ((match := _WHOLE.fullmatch(field)) and least <= int(match[1]) <= most):
        raise InputError(f"line {line[0]}: {what} must be a whole number from {least} to {most}, not '{field:.30}'.")
    return int(match[1])


def _tile(line: _Line, cell: str) -> int:
    number, fields = line
    if len(fields) not in _FIELDS:
        raise InputError(
            f"line {number}: cell {cell} needs 7 fields, or 10 in the older format, but has {len(fields)}."
        )
    named = dict(zip(_FIELDS[len(fields)], fields, strict=True))
    road = _number(line, f"the road of cell {cell}", 0, OPENINGS, named.pop("road", "0"))
    for name, field in named.items():
        if field.lower() not in _TRUTH:
            raise InputError(f"line {number}: {name} of cell {cell} must be True or False, not '{field:.30}'.")
    flags = {name for name, field in named.items() if _TRUTH[field.lower()]}
    if {"start", "end"} <= flags:
        raise InputError(f"line {number}: cell {cell} is both the start and the end.")
    bits = dict(zip(_FIELDS[10], (*SIDES, START, END), strict=False))
    kind = next((kind for flag, kind in _KINDS.items() if flag in flags), Kind.FIXED)
    return tiles.with_kind(road + sum(bits.get(flag, 0) for flag in flags), kind)
