"""Memory of 100,000 runs of a sketch, beside that of 10,000. Exits with 1 if it grows by more than their rows."""

import sys
import tempfile
from pathlib import Path

from batch import measure
from targets import Targets

FEW, MANY = 10_000, 100_000
ROW_BYTES = 1500
"""Room for a `RunResult` and its numbers, but not for its trajectory, which takes about 5,000."""


def main(folder):
    few, many = (
        measure("batch", "three-way-sketch", "oval", "--runs", str(runs), "--seed", "1", "--out", ".", folder=folder)
        for runs in (FEW, MANY)
    )
    print(
        f"{FEW:,} runs: {few.wall_s:.0f} s, {few.peak_mb:.0f} MB; {MANY:,}: {many.wall_s:.0f} s, {many.peak_mb:.0f} MB"
    )
    targets = Targets()
    targets.at_most("memory for each further run, bytes", 1e6 * (many.peak_mb - few.peak_mb) / (MANY - FEW), ROW_BYTES)
    targets.at_most("time, times that of a tenth of the runs", many.wall_s / few.wall_s, 10.5)
    return targets.missed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
