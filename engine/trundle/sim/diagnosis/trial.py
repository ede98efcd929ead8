"""Finding a fault in the wiring by trying the robot again with each one undone.

One run cannot tell inverted sensors from swapped ones, or a reversed motor from a search for the line. The trial has
no noise, so its answer is the same for a batch and for a replay of any of its runs.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from trundle.sim.job import Job
from trundle.sim.kernel import layout
from trundle.sim.results import Cause, Outcome, RunResult

_FLIP = "Swap that motor's leads, or change its `invert` in the body"
_FAULTS = {
    layout.LEFT_REVERSED: Cause("motor_reversed", f"one motor looks reversed: the left. {_FLIP}"),
    layout.RIGHT_REVERSED: Cause("motor_reversed", f"one motor looks reversed: the right. {_FLIP}"),
    layout.LEFT_REVERSED | layout.RIGHT_REVERSED: Cause(
        "motor_reversed", "both motors look reversed. Swap their leads, or change `invert` in the body"
    ),
    layout.INVERTED: Cause(
        "polarity", "the sensors' polarity looks inverted: it follows the line if dark and light change places"
    ),
    layout.MIRRORED: Cause("swapped", "left and right look swapped, in the sensors or in the motors"),
}
_EARLY_US = 20_000_000
"""A robot that follows the line for this long is wired right."""
_ASTRAY = Outcome.LOST, Outcome.STALLED, Outcome.WRONG_WAY, Outcome.SHORTCUT


def is_suspect(run: RunResult) -> bool:
    return run.outcome in _ASTRAY and not run.laps_s and bool(run.cause and run.cause.kind != "off_the_line")


def with_wiring_checked(job: Job, runs: list[RunResult]) -> list[RunResult]:
    fault = wiring_fault(job) if any(map(is_suspect, runs)) else None
    return [replace(run, cause=fault) if is_suspect(run) else run for run in runs] if fault else runs


def wiring_fault(job: Job, cancelled: Callable[[], bool] = bool) -> Cause | None:
    if job.scene.settings.sandbox == "off":  # it would print, and stop at its breakpoints, all over again
        return None
    from trundle.sim.session import Session  # imports numba

    model, twists = job.scene.model[0], [0, *_FAULTS]
    undecided_us = max(model["lost_after"], model["stalled_after"])
    quiet = replace(job, scene=job.scene.without_noise())
    with Session(quiet, [0] * len(twists), twists=twists, output_limit=0) as session:
        runs = session.world.state
        while True:
            session.advance(max(100_000 // model["dt"], 1))
            if cancelled() or session.stopped or 0 in session.driver.faults or runs["laps"][0] or runs["finished"][0]:
                return None
            followed = _followed_us(runs)
            enough = 2 * followed[0] + 2_000_000
            open_ = (runs["outcome"] == layout.OK) & runs["running"] & ~runs["finished"]
            hopeful = (open_ | (followed >= enough))[1:]
            if followed[0] > _EARLY_US or not hopeful.any() or runs["time"][0] > model["last_cue"] + 5 * _EARLY_US:
                return None
            if not open_[0] and not (open_ & ~runs["waiting"] & (followed < enough + undecided_us)).any():
                break
    better = [slot for slot in range(1, len(twists)) if followed[slot] >= enough and runs["running"][slot]]
    offsets = (runs["offset_sum"] / np.maximum(runs["judged_for"], 1)).round(1)
    ranks = {twists[slot]: (runs["outcome"][slot] != layout.OK, offsets[slot]) for slot in better}
    if not ranks:
        return None
    best = min(ranks, key=ranks.__getitem__)
    kind, text = _FAULTS[best]
    if best == layout.INVERTED:
        text += ". Or left and right are swapped" * (ranks.get(layout.MIRRORED) == ranks[best])
        text += ". The track's line is light" if model["light_line"] else ". See `dark` in the body"
    return Cause(kind, text)


def _followed_us(runs: Any) -> Any:
    """From when each set off, to when its trouble began."""
    until = np.where(runs["outcome"] == layout.OK, runs["time"], runs["failed"][:, 0])
    followed = np.where(runs["waiting"], 0, np.maximum(until - runs["rested"][:, 0], 0))
    return np.where(runs["finished"] & (runs["outcome"] == layout.OK), np.inf, followed)
