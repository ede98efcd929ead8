"""What every robot must do. How well it follows a line is for a batch to say."""

import os
from collections.abc import Iterator

from trundle.sim import api
from trundle.sim.results import Outcome, RunResult
from trundle.testing.results import CheckResult, attempt, require

_SECONDS, _RUNS = 10, 8


def robot_checks(robot: str | os.PathLike[str]) -> Iterator[CheckResult]:
    alone = api.run(robot, duration=_SECONDS, seed=1).runs[0]  # one that does not load is bad input
    noisy = api.batch(robot, duration=_SECONDS, seed=1, runs=_RUNS).runs

    def survives(*runs: RunResult) -> str:
        for run in runs:
            require(run.outcome not in (Outcome.CRASHED, Outcome.TIMEOUT), f"{run.outcome}: {run.detail}")
        return f"{sum(run.outcome == Outcome.OK for run in runs)} of {len(runs)} ok over {_SECONDS} s"

    def replays() -> None:
        again = api.run(robot, duration=_SECONDS, seed=1, run=_RUNS - 1).runs[0]
        require(
            again.to_dict() == noisy[-1].to_dict(), "it differs. Does the robot use the real clock, or shared state?"
        )

    yield attempt("it runs with no crash or time-out", lambda: survives(alone))
    yield attempt("so it does with noise", lambda: survives(*noisy))
    yield attempt("a run of a batch replays alone", replays)
