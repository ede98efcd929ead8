"""Facts about boards. Cells are numbered row by row from 0; tile t belongs in cell t - 1, and 0 is the gap."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

MAX_SIDE = 50


@cache
def neighbours(rows: int, cols: int) -> tuple[tuple[int, ...], ...]:
    return tuple(
        tuple(
            (row + down) * cols + col + right
            for down, right in ((-1, 0), (0, -1), (0, 1), (1, 0))
            if 0 <= row + down < rows and 0 <= col + right < cols
        )
        for row in range(rows)
        for col in range(cols)
    )


def goal(cells: int) -> tuple[int, ...]:
    return (*range(1, cells), 0)


def distance(one: int, other: int, cols: int) -> int:
    return abs(one // cols - other // cols) + abs(one % cols - other % cols)


def manhattan(tiles: Sequence[int], cols: int) -> int:
    return sum(distance(cell, tile - 1, cols) for cell, tile in enumerate(tiles) if tile)


def is_solvable(tiles: Sequence[int], cols: int) -> bool:
    """A move swaps two cells and takes the gap one step. So the number of swaps that would sort the board,
    and the gap's distance from its corner, are both odd or both even. That is also enough (Story, 1879).
    """
    homes = [(tile - 1) % len(tiles) for tile in tiles]
    swaps = 0
    for cell in range(len(homes)):
        while (home := homes[cell]) != cell:
            homes[cell], homes[home] = homes[home], home
            swaps += 1
    return swaps % 2 == distance(tiles.index(0), len(tiles) - 1, cols) % 2


def transposed(tiles: Sequence[int], rows: int, cols: int) -> list[int]:
    """The same puzzle seen in a mirror on its diagonal, with the tiles renumbered for that goal."""
    order = [row * cols + col for col in range(cols) for row in range(rows)]
    renumbered = {0: 0} | {cell + 1: place + 1 for place, cell in enumerate(order[:-1])}
    return [renumbered[tiles[cell]] for cell in order]


def faults(tiles: Sequence[int]) -> str | None:
    """Why these are not the numbers from 0 up, each once."""
    counts, wanted = Counter(tiles), range(len(tiles))
    found = [f"there are {counts[0]} gaps"] if counts[0] > 1 else [] if counts[0] else ["there is no gap"]
    for complaint, numbers in (
        ("repeated", [tile for tile, times in counts.items() if times > 1 and tile]),
        (f"not from 1 to {len(tiles) - 1}", [tile for tile in counts if tile not in wanted]),
        ("missing", [tile for tile in wanted[1:] if tile not in counts]),
    ):
        listed = ", ".join(map(str, sorted(numbers)[:8])) + " and more" * (len(numbers) > 8)
        if numbers:
            found.append(f"tiles {listed} are {complaint}" if len(numbers) > 1 else f"tile {listed} is {complaint}")
    return "; ".join(found) or None


def slide(board: list[int], gaps: Sequence[int]) -> list[int]:
    """Take the board's gap through these cells. Returns the tiles that moved."""
    gap, moves = board.index(0), []
    for cell in gaps:
        moves.append(board[cell])
        board[gap], board[cell], gap = board[cell], 0, cell
    return moves
