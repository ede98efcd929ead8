"""What all parts of the referee write down."""

from trundle.jit import Array, Record, inline
from trundle.sim.kernel.ground import bar_middle
from trundle.sim.kernel.layout import OK


@inline
def note(run: Record, spot: Array) -> None:
    spot[0], spot[1], spot[2] = run.time, run.x, run.y


@inline
def copy(spot: Array, to: Array) -> None:
    to[0], to[1], to[2] = spot[0], spot[1], spot[2]


@inline
def fail(model: Record, run: Record, outcome: int, spot: Array) -> None:
    if run.outcome == OK:
        run.outcome, run.failed_at = outcome, run.time
        copy(spot, run.failed)
        run.last_seen[0], run.last_seen[1] = run.time - run.driven_at, run.heading - run.progress_heading
        run.last_seen[2] = run.over_line
        run.last_seen[3], run.last_seen[4] = bar_middle(model, run)


@inline
def end_lap(run: Record, laps: Array, time: float) -> None:
    if run.lap_start >= 0 and run.laps < len(laps):
        laps[run.laps] = time - run.lap_start
        run.laps += 1
    run.lap_start, run.lap_distance = time, run.distance
    run.came_from[2] = run.heading  # going round a small track is not circling
