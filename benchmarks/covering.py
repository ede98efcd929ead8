"""Cutting shapes, and counting fillings beside PyPI's xcover. Exits with 1 if a target is missed."""

import statistics
import subprocess
import sys
import time

from targets import Targets
from trundle.puzzle import count_solutions, generate
from trundle_covering.shapes import Pyramid, Rectangle


def timed(function, *arguments, **options):
    started = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - started


def xcover_options(level):
    """Each is a piece and the cells that it would fill."""
    return [
        [f"piece {piece}", *map(str, cells)]
        for piece in range(len(level.pieces))
        for form in level.orientations(piece)
        for cells in level.space.placements(form).tolist()
    ]


def main():
    targets = Targets()

    def seconds(puzzle, seeds, **params):
        return [timed(generate, puzzle, seed, **params)[1] for seed in range(seeds)]

    generate(Pyramid, 0, unique=True)  # compiles, if need be
    times = seconds(Rectangle, 100, width=50, height=50)
    targets.at_most(
        f"50x50, median of 100 seeds, ms (the slowest: {1000 * max(times):.0f})", 1000 * statistics.median(times), 50
    )
    targets.at_most("500x500, the slowest of 3 seeds, s", max(seconds(Rectangle, 3, width=500, height=500)), 5)
    command = [sys.executable, "-m", "trundle", "generate", "rectangle"]
    runs = [timed(subprocess.run, command, check=True, capture_output=True)[1] for _ in range(5)]
    targets.at_most("trundle generate rectangle, s", statistics.median(runs), 1)
    for name, puzzle, params in (
        ("pyramid 4", Pyramid, {}),
        ("6x5", Rectangle, {"width": 6, "height": 5, "min_block_size": 5}),
        ("8x5", Rectangle, {"width": 8, "height": 5, "min_block_size": 5}),
    ):
        for distinct in (False, True):
            times = seconds(puzzle, 30, unique=True, distinct_pieces=distinct, **params)
            targets.at_most(
                f"{name} --unique{' --distinct-pieces' * distinct}, the slowest of 30 seeds, s", max(times), 5
            )

    level = Rectangle.examples()["pentominoes-6x10"]
    total, ours_s = timed(count_solutions, level)
    assert total == (9356, 2339)
    print(f"The 9,356 fillings of 6x10 are counted in {ours_s:.2f} s")
    try:
        import xcover
    except ImportError:
        print("To compare with xcover: pip install --no-deps -r benchmarks/rivals.txt")
        return targets.missed
    list(xcover.covers([["a"], ["b"]]))  # compiles
    theirs, theirs_s = timed(lambda options: sum(1 for _ in xcover.covers(options)), xcover_options(level))
    assert theirs == 9356
    targets.at_least(f"times as fast as xcover, which takes {theirs_s:.1f} s", theirs_s / ours_s, 10)
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())
