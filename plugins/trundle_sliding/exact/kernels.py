"""The compiled parts: filling a pattern table, and IDA*.

With 16 cells, a cell or a tile is a hexadecimal digit. A `board` has the tile of each cell, and a `word` the cell
of each tile, ordered so that the digits of one group of tiles, as they stand, are an index into its table.
"""

import numpy as np

from trundle.jit import Array, Bits, Record, inline, kernel, trailing_zeros

UNSEEN = 255
GRID = np.dtype([("cols", "i8"), ("all", "i8"), ("not_first_col", "i8"), ("not_last_col", "i8")])
"""Sets of cells are bit masks."""
NODE = np.dtype(
    [
        ("board", "i8"),
        ("word", "i8", 2),
        ("path", "i8"),
        ("values", "u4", 2),
        ("depth", "i2"),
        ("gap", "i1"),
        ("came_from", "i1"),
    ],
    align=True,
)
"""There are two estimates. Each has a `word`, and `values`: a byte for each group's table, and their sum on top.
`path` has two bits for each of the first `PATH_MOVES` moves, which say which of its ways the gap took."""
SUM_SHIFT, PATH_MOVES, BATCH = 24, 31, 16
SLOT = np.dtype(
    [("digit", "i1"), ("first_digit", "i1"), ("byte", "i1"), ("mask", "i4"), ("table", "i4"), ("cell", "i1", 16)],
    align=True,
)
"""For one tile in one estimate: the shifts to its digit, to its group's first digit and to its group's byte, the
mask of the group's digits, where the group's table starts, and as which cell each cell is seen."""


@inline
def _beside(grid: Record, cells: Bits) -> Bits:
    across = (cells & grid.not_last_col) << 1 | (cells & grid.not_first_col) >> 1
    return (across | cells << grid.cols | cells >> grid.cols) & grid.all


@kernel
def spread(
    grids: Array,
    size: int,
    depth: int,
    table: Array,
    seen: Array,
    layer: Array,
    next_layer: Array,
    start: int,
    stop: int,
) -> int:
    """Part of one layer of a breadth-first search from the goal, in which only the group's own moves count.

    For each placing of the `size` tiles, `layer` and `seen` hold a set of cells for the gap. The gap wanders for
    nothing through all the cells that it can reach. Returns how many placings were reached for the first time.
    """
    grid, reached = grids[0], 0
    for index in range(start, stop):
        if layer[index] == 0:
            continue
        gaps: Bits = np.int64(layer[index]) & ~np.int64(seen[index])
        layer[index] = 0
        if gaps == 0:
            continue
        free = grid.all
        for tile in range(size):
            free &= ~(1 << (index >> 4 * tile & 15))
        while gaps != gaps | _beside(grid, gaps) & free:
            gaps |= _beside(grid, gaps) & free
        seen[index] |= gaps
        if table[index] == UNSEEN:
            table[index] = depth
            reached += 1
        for tile in range(size):
            cell = index >> 4 * tile & 15
            ways = _beside(grid, 1 << cell) & gaps
            while ways:
                to = trailing_zeros(ways)
                next_layer[index ^ (cell ^ to) << 4 * tile] |= 1 << cell
                ways &= ways - 1
    return reached


@inline
def _estimate(child: Record, parent: Record, which: int, slot: Record, tables: Array) -> None:
    word = parent.word[which] ^ np.int64(slot.cell[parent.gap] ^ slot.cell[child.gap]) << slot.digit
    values = np.int64(parent.values[which])
    change = np.int64(tables[slot.table + (word >> slot.first_digit & slot.mask)]) - (values >> slot.byte & 255)
    child.word[which], child.values[which] = word, values + (change << slot.byte) + (change << SUM_SHIFT)


@kernel
def descend(
    stack: Array, top: int, bound: int, children: Array, ways: Array, slots: Array, tables: Array, quota: int
) -> int:
    """Depth-first search within `bound`, for about `quota` nodes. Returns the new `top`, or ~i for a goal at i.

    `ways[gap, came_from]` lists where the gap may go, ending in -1. Time goes on waiting for the tables, so a
    batch of nodes is expanded before any child is looked at: the processor then fetches many entries at once.
    """
    while top > 0 and quota > 0:
        made, first = 0, max(top - BATCH, 0)
        for index in range(first, top):
            node, way = stack[index], 0
            if node.values[0] == 0:
                return ~index
            while ways[node.gap, node.came_from, way] >= 0:
                cell, child = np.int64(ways[node.gap, node.came_from, way]), children[made]
                tile = node.board >> 4 * cell & 15
                child.board = node.board ^ tile << 4 * cell ^ tile << 4 * node.gap
                child.path = node.path << 2 | way if node.depth < PATH_MOVES else node.path
                child.depth, child.gap, child.came_from = node.depth + 1, cell, node.gap
                _estimate(child, node, 0, slots[tile, 0], tables)
                _estimate(child, node, 1, slots[tile, 1], tables)
                made, way = made + 1, way + 1
        top, quota = first, quota - (top - first)
        for index in range(made):
            child = stack[top] = children[index]
            top += child.depth + (max(child.values[0], child.values[1]) >> SUM_SHIFT) <= bound
    return top
