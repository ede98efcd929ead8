"""The sliding puzzle's solvers, beside PyPI's slidingpuzzle. Exits with 1 if a target is missed.

    python benchmarks/sliding.py [FILE]

FILE has a 4x4 board on each line: its last 16 numbers, with 0 for the gap. If there are more, the one just before
them is the length that it is known to need. Without FILE, 100 boards are made from the seeds 0 to 99.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from targets import Targets
from trundle.puzzle import Budget, generate, solve
from trundle_sliding.exact import search
from trundle_sliding.model import Sliding


def read_boards(path):
    rows = [line.replace(",", " ").split() for line in Path(path).read_text().splitlines()]
    rows = [list(map(int, row)) for row in rows if len(row) >= 16 and all(map(str.isdecimal, row))]
    return [(Sliding(rows=4, cols=4, tiles=row[-16:]), row[-17] if len(row) > 16 else None) for row in rows]


def timed(function, *arguments, **options):
    started = time.process_time()
    return function(*arguments, **options), time.process_time() - started


def beside_slidingpuzzle(level, length, ours_s):
    try:
        import slidingpuzzle
    except ImportError:
        print("To compare with slidingpuzzle: pip install --no-deps -r benchmarks/rivals.txt")
        return
    board = slidingpuzzle.from_iter(4, 4, level.tiles)
    result, theirs_s = timed(slidingpuzzle.search, board)
    assert len(result.solution) == length
    print(f"One easy board, {length} moves: slidingpuzzle {theirs_s:.1f} s, Trundle {1000 * ours_s:.1f} ms")


def main(path=None):
    boards = read_boards(path) if path else [(generate(Sliding, seed), None) for seed in range(100)]
    solve(generate(Sliding, 1, rows=3, cols=3))  # compiles, if need be
    targets = Targets()
    with tempfile.TemporaryDirectory() as os.environ["TRUNDLE_CACHE"]:
        targets.at_most("building the 4x4 tables, s", timed(search.heuristic_for, 4, 4, Budget())[1], 15)
    results = [timed(solve, level) for level, _ in boards]
    for (answer, _), (_, known) in zip(results, boards, strict=True):
        assert answer.optimal
        assert known in (None, len(answer.moves))
    print(f"Mean length {sum(len(answer.moves) for answer, _ in results) / len(boards):.2f}")
    total = sum(seconds for _, seconds in results)
    targets.at_most(f"{len(boards)} boards, s of one core", total, 4 * len(boards) / 100)

    quick = [timed(solve, level, fast=True) for level, _ in boards]
    excess = sum(len(answer.moves) for answer, _ in quick) / sum(len(answer.moves) for answer, _ in results) - 1
    print(f"The same with --fast: {sum(seconds for _, seconds in quick):.1f} s, and {excess:.0%} more moves")
    for side, most_s in ((10, 1), (30, 10), (50, 60)):
        answer, seconds = timed(solve, generate(Sliding, 1, rows=side, cols=side))
        targets.at_most(f"{side}x{side}, {len(answer.moves):,} moves, replay included, s", seconds, most_s)

    def ease(index):
        return len(results[index][0].moves) - boards[index][0].lower_bound(boards[index][0].start()), index

    easiest = min(range(len(boards)), key=ease)
    beside_slidingpuzzle(boards[easiest][0], len(results[easiest][0].moves), results[easiest][1])
    return targets.missed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
