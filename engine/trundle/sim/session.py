"""A group of runs under way: one world and one driver. `run`, `batch` and the window all use this."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from trundle.sim.diagnosis import evidence
from trundle.sim.job import Job
from trundle.sim.program import DriverDiedError, Fault
from trundle.sim.results import Failure, Outcome, RunResult
from trundle.sim.world import World

OUTPUT_LIMIT = 20_000
"""Characters of a run's prints that are kept."""
_OUTCOMES = list(Outcome)


class Session:
    def __init__(
        self,
        job: Job,
        runs: Sequence[int],
        *,
        traced: bool = False,
        twists: Sequence[int] = (0,),
        output_limit: int = OUTPUT_LIMIT,
    ) -> None:
        self.job, self.runs = job, tuple(runs)
        self.world = World(job.scene, job.seed, runs, traced=traced, twists=twists)
        self.driver = job.program.start(self.world, output_limit)
        self.steps = 0
        self.death: DriverDiedError | None = None
        """Set if one run took the driver down. Then only that run's result is whole."""
        self._begun = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.driver.close()

    @property
    def stopped(self) -> bool:
        """Whether no program is left running."""
        return self.death is not None or len(self.driver.faults) == len(self.runs)

    @property
    def steps_left(self) -> int:
        return 0 if self.stopped else max(self.job.scene.steps - self.steps, 0)

    def advance(self, steps: int, *, last: bool = False) -> None:
        """The first call also does time 0. `last` promises that no other will follow."""
        try:
            if not self._begun:
                self._begun = True
                self.driver.begin()
            if not self.stopped:
                self.driver.advance(steps, last=last)
                self.steps += steps
        except DriverDiedError as death:
            self.death = death

    def internal_state(self) -> str | None:
        """The first run's, or None if it can no longer be asked."""
        try:
            return None if self.stopped else self.driver.internal_state()
        except DriverDiedError as death:
            self.death = death
            return None

    def fault(self, slot: int) -> Fault | None:
        dead = self.death.fault if self.death and self.death.slot == slot else None
        return self.driver.faults.get(slot, dead)

    def result(self, slot: int, *, output: bool = True) -> RunResult:
        """The run so far, with or without what it printed."""
        scene, state, fault = self.job.scene, self.world.state[slot], self.fault(slot)
        outcome, failure, detail = _OUTCOMES[state["outcome"]], None, None
        if outcome != Outcome.OK:
            failure = _failure(*state["failed"])
            detail = self._explain(outcome, failure)
            if fault:
                detail += f"; later, {fault.detail}"
        elif fault:
            outcome, failure, detail = (
                fault.outcome,
                _failure(state["time"], state["x"], state["y"]),
                fault.detail,
            )
        laps = tuple(_rounded(lap / 1e6, 3) for lap in self.world.laps_us[slot, : state["laps"]])
        blind_ms = int(state["longest_blind"]) / 1000
        judged_for = state["judged_for"] + (state["time"] - state["looked_at"]) * (not state["finished"])
        end = np.array([[state["x"], state["y"]]], np.float32)
        remarks = self.driver.remarks(slot)
        return RunResult(
            run=self.runs[slot],
            outcome=outcome,
            detail=detail,
            laps_s=None if scene.why_no_laps else laps,
            distance_mm=_rounded(state["distance"], 3),
            longest_blind_ms=int(blind_ms) if blind_ms.is_integer() else blind_ms,
            end=(
                _rounded(state["x"], 4),
                _rounded(state["y"], 4),
                _rounded(math.degrees(state["heading"]), 4),
            ),
            simulated_s=int(state["time"]) / 1e6,
            mean_offset_mm=_rounded(state["offset_sum"] / max(judged_for, 1), 2),
            max_offset_mm=_rounded(state["largest_offset"], 2),
            failure=failure,
            bad_start=evidence.bad_start(scene, state),
            moved=bool(state["driven_at"]),
            cause=evidence.cause_of(scene, state, remarks.loop_hz),
            finished=bool(state["finished"]),
            loop_hz=remarks.loop_hz,
            warnings=remarks.warnings,
            traceback=(fault.traceback or None) if fault else None,
            output=self.driver.printed(slot) if output else "",
            path=np.concatenate([self.world.paths[slot, : state["path_points"]], end]),
        )

    def _explain(self, outcome: Outcome, failure: Failure) -> str:
        settings = self.job.scene.settings
        spot = f"{failure.t_s:.1f} s at ({failure.x:.0f}, {failure.y:.0f})"
        return {
            Outcome.LOST: f"no line under the sensors for {settings.lost_after:g} s, from {spot}",
            Outcome.STALLED: f"no progress for {settings.stalled_after:g} s, from {spot}",
            Outcome.WRONG_WAY: f"followed the line backwards, from {spot}",
            Outcome.SHORTCUT: f"skipped part of the course, after {spot}",
        }[outcome]


def _rounded(value: float, digits: int) -> float:
    return round(float(value), digits) + 0.0  # adding makes -0.0 plain 0.0


def _failure(time_us: float, x: float, y: float) -> Failure:
    return Failure(_rounded(time_us / 1e6, 3), _rounded(x, 1), _rounded(y, 1))
