"""`trundle.sweep`."""

import csv
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from trundle.errors import InputError
from trundle.files import FORMAT, check_writable, replacing
from trundle.sim.api import PathLike, Progress
from trundle.sim.batching.batch import worker_count
from trundle.sim.batching.executor import executor_for
from trundle.sim.job import warnings_of
from trundle.sim.report.tables import as_text
from trundle.sim.results import Summary
from trundle.sim.settings import read_settings
from trundle.sim.track.load import load_tracks
from trundle.sim.tuning.space import Ranges, Space, Values, need_library
from trundle.sim.tuning.trials import Candidate, run_more
from trundle.sim.tuning.tune import REQUIRED

TABLE, PLOT = "sweep.csv", "sweep.png"
MOST_POINTS = 2500


class Point(NamedTuple):
    values: Values
    summary: Summary
    lap_s: float | None
    """The median, added up over the tracks."""
    is_met: bool
    """Whether it has the required share of ok runs on each track."""


@dataclass(frozen=True)
class Sweep:
    title: str
    seed: int
    required: float
    points: list[Point]
    best: Point | None
    """The quickest that meets the required share."""
    options: list[str]
    """The words that give `batch` or `view` its values."""
    folder: Path | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "seed": self.seed,
            "required": self.required,
            "best": self.best.values if self.best else None,
            "points": [point._asdict() | {"summary": point.summary.to_dict()} for point in self.points],
        }


def sweep(
    robot: PathLike | None = None,
    tracks: PathLike | Sequence[PathLike] = (),
    *,
    params: Ranges,
    out: PathLike | None = None,
    settings: PathLike | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Sweep:
    """A batch at each point of a grid, such as `params={"speed": (1, 5, 9)}`. `out` gets a table and a plot."""
    if len(params) > 2:
        raise InputError("A sweep maps one or two parameters. For more, use tune.")
    if out:
        need_library("matplotlib")
        check_writable(Path(out))
    given = read_settings({"robot": robot, **options}, settings)
    space = Space(given, load_tracks(tracks, given), params, on_a_grid=True)
    if (count := math.prod(axis.points for axis in space.axes)) > MOST_POINTS:
        raise InputError(f"That grid has {count:,} points, and the limit is {MOST_POINTS:,}.")
    for warning in warnings_of(space.first_jobs[0]):
        logging.getLogger("trundle").warning(warning)
    lines = (
        dict.fromkeys(map(axis.tidy, np.linspace(axis.low, axis.high, axis.points).tolist())) for axis in space.axes
    )
    grid = [space.values(numbers) for numbers in product(*lines)]
    required, runs_a_point = REQUIRED if given.require is None else given.require, given.runs * len(space.tracks)

    points: list[Point] = []

    def report(runs: float) -> None:
        if progress:
            progress(len(points) * runs_a_point + runs, len(grid) * runs_a_point)

    with executor_for(given, worker_count(given)) as executor:
        while some := grid[len(points) :][: 8 * executor.workers]:
            candidates = list(map(Candidate, some, space.jobs_of_each(some)))
            run_more(candidates, range(given.runs), executor, report)
            points += [
                Point(
                    one.values,
                    one.summary,
                    round(one.lap_s, 3) if one.lap_s < math.inf else None,
                    one.share_ok >= required - 1e-9,
                )
                for one in candidates
            ]
    best = min(
        (point for point in points if point.is_met and point.lap_s), key=lambda point: point.lap_s or 0, default=None
    )
    title = f"{given.robot} on {', '.join(space.tracks)}"
    result = Sweep(
        title,
        space.first_jobs[0].seed,
        required,
        points,
        best,
        space.options(best.values) if best else [],
        Path(out) if out else None,
    )
    if result.folder:
        from trundle.sim.tuning.plot import write_plot

        _write_table(result.folder / TABLE, result)
        write_plot(result.folder / PLOT, result)
    return result


def _write_table(path: Path, result: Sweep) -> None:
    with replacing(path) as file:
        file.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
        writer = csv.writer(file)
        writer.writerow(
            [*map(as_text, result.points[0].values), "runs", "ok", "share_ok", "share_low", "share_high", "lap_s"]
        )
        for values, summary, lap_s, _ in result.points:
            writer.writerow(
                [*values.values(), summary.runs, summary.ok, round(summary.share_ok, 6), *summary.interval, lap_s]
            )
