"""The pipe solver, beside the generic breadth-first search. Exits with 1 if a target is missed.

    python benchmarks/pipes.py [FILE...]

It times the bundled levels, those of pipes_4x4.json, and any files. pipes_4x4.json has the first 12 levels of 9 or
more moves that shuffling gave, on 4x4 boards with 14 movable tiles, of which 1 or 2 move once and 1 or 2 are locked.
"""

import json
import sys
import threading
import time
from pathlib import Path

import psutil

from targets import Targets
from trundle.puzzle import Budget, read_level, solve
from trundle_pipes.model import Pipes

peak_mb = 0


def weigh():
    global peak_mb
    while True:
        peak_mb = max(peak_mb, psutil.Process().memory_info().rss / 1e6)
        time.sleep(0.01)


def timed(level, **options):
    started = time.perf_counter()
    return solve(level, **options), time.perf_counter() - started


def main(*files):
    hard = json.loads(Path(__file__).with_name("pipes_4x4.json").read_text())
    sets = {
        "bundled levels": Pipes.examples(),
        "4x4 levels with move-once and locked tiles": {name: Pipes(**level) for name, level in hard.items()},
        "files": {Path(file).name: read_level(Pipes, file) for file in files},
    }
    solve(Pipes.examples()["level-30"])  # compiles, if need be
    threading.Thread(target=weigh, daemon=True).start()
    targets = Targets()
    for title, levels in sets.items():
        results = {name: timed(level) for name, level in levels.items()}
        assert all(answer.status != "gave_up" for answer, _ in results.values())
        if results:
            name = max(results, key=lambda name: results[name][1])
            print(f"{len(results)} {title}: {sum(seconds for _, seconds in results.values()):.2f} s in all")
            targets.at_most(f"  the slowest, {name}, s", results[name][1], 2)
    targets.at_most("memory, MB", peak_mb, 1000)
    level = Pipes.examples()["level-18"]
    (ours, ours_s), (plain, plain_s) = timed(level), timed(level, solver="bfs", budget=Budget(120))
    assert len(ours.moves) == len(plain.moves)
    print(f"level-18, {len(ours.moves)} moves: generic search {plain_s:.1f} s, two-way {1000 * ours_s:.1f} ms")
    return targets.missed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
