"""The referee: laps, distance from the line, and the first failure. It never touches the robot.

On a loop it follows the middle of the sensor bar, which keeps to the line where the axle cuts
corners. Every few steps it finds the nearest place on the loop. A move there is credited if it is not
much longer along the loop than straight across. A longer one may be only the other line at a
crossing, passing under the bar, so it becomes a shortcut only when the robot follows the new stretch.
"""

import math

from trundle.jit import Array, Record, inline
from trundle.sim.kernel.ground import Ground, in_world, length, line_under_bar, locate, project
from trundle.sim.kernel.layout import CRUMBS, LOST, OK, SHORTCUT, STALLED, WRONG_WAY

_GETTING_ON_MM = 5.0
# Progress changes too slowly to be worth finding at every step.
_LOOK_EVERY_US, _LOOK_EVERY_MM = 30_000, 2.0


@inline
def judge(model: Record, ground: Ground, run: Record, laps: Array, dt: int) -> None:
    """Look at a run after a step of `dt`, or at its start if that is 0."""
    if dt == 0:
        _note(run, run.last_on_line)
        _note(run, run.last_progress)
    run.blind = 0 if run.dark else run.blind + dt
    run.longest_blind = max(run.longest_blind, run.blind)
    on_line = run.dark != 0 or line_under_bar(model, ground, run, model.bar_half)
    if not run.centred:
        run.off_centre_until = run.time
        run.centred = on_line and line_under_bar(model, ground, run, model.bar_inner)
    if on_line:
        _note(run, run.last_on_line)
    elif run.time - run.last_on_line[0] >= model.lost_after:
        _fail(run, LOST, run.last_on_line)

    since = run.time - run.looked_at
    if dt == 0 or since >= _LOOK_EVERY_US or run.distance - run.looked_at_distance >= _LOOK_EVERY_MM:
        run.looked_at, run.looked_at_distance = run.time, run.distance
        _judge_progress(model, ground, run, laps, on_line, since)


@inline
def _judge_progress(model: Record, ground: Ground, run: Record, laps: Array, on_line: bool, dt: int) -> None:
    _, offset = locate(model, ground, run.x, run.y)
    run.offset_sum += offset * dt
    run.largest_offset = max(run.largest_offset, offset)
    if model.loop_length > 0:
        getting_on = _follow_loop(model, ground, run, laps, on_line, dt)
    else:
        getting_on = _breaks_new_ground(model, run)
    # A robot that spins sweeps its sensors along the line, so the axle must have moved as well.
    if getting_on and length(run.x - run.last_progress[1], run.y - run.last_progress[2]) >= _GETTING_ON_MM / 2:
        _note(run, run.last_progress)
    elif run.time - run.last_progress[0] >= model.stalled_after:
        _fail(run, STALLED, run.last_progress)


@inline
def _note(run: Record, spot: Array) -> None:
    spot[0], spot[1], spot[2] = run.time, run.x, run.y


@inline
def _fail(run: Record, outcome: int, spot: Array) -> None:
    if run.outcome == OK:
        run.outcome = outcome
        run.failed[0], run.failed[1], run.failed[2] = spot[0], spot[1], spot[2]


@inline
def _breaks_new_ground(model: Record, run: Record) -> bool:
    """With no loop to measure along, progress is getting away from a trail of the last places visited."""
    for age in range(min(run.crumb, CRUMBS)):
        crumb = run.crumbs[(run.crumb - 1 - age) % CRUMBS]
        if length(run.x - crumb[0], run.y - crumb[1]) < model.crumb_spacing:
            return False
    crumb = run.crumbs[run.crumb % CRUMBS]
    crumb[0], crumb[1] = run.x, run.y
    run.crumb += 1
    return True


@inline
def _follow_loop(model: Record, ground: Ground, run: Record, laps: Array, on_line: bool, dt: int) -> bool:
    """Returns whether the robot is getting on: forwards, or in a way that will soon be another failure."""
    x, y = in_world(run, model.bar_ahead, model.bar_left)
    place, offset = locate(model, ground, x, y)
    was_touching, run.touching = run.touching, on_line and offset <= model.reach
    if not run.touching:
        return False
    if run.direction == 0:
        _meet_loop(model, ground, run, x, y)
        return True

    step, skipped = _move_from(model, run, run.seen, place, x, y)
    followed = step if was_touching and skipped <= model.slack / 4 else 0.0
    _mark(run.seen, place, x, y)
    gain, skipped = _move_from(model, run, run.credited, place, x, y)
    if skipped > model.slack:
        run.astray += followed
        if abs(run.astray) <= model.slack:
            return _beats_record(run, 2, abs(run.astray))
        _fail(run, SHORTCUT, run.jumped)
        run.lap_start = -1.0
    _mark(run.credited, place, x, y)
    _note(run, run.jumped)
    run.astray = 0.0
    run.progress += gain

    # Only following counts as going back, but any gain makes up for it: so circling adds up to nothing.
    run.back = max(run.back - (gain if gain > 0 else min(followed, 0.0)), 0.0)
    if run.back == 0:
        _note(run, run.turned)
    elif run.back > model.turn_back:
        _turned_round(run)
    _count_laps(model, run, laps, gain, dt)

    if _beats_record(run, 0, run.progress):
        run.records[1] = run.records[2] = 0.0
        run.may_turn &= run.progress < model.turn_back
        return True
    return _beats_record(run, 1, run.back)


@inline
def _meet_loop(model: Record, ground: Ground, run: Record, x: float, y: float) -> None:
    """Start following. At a crossing, the line that is meant is the one that the robot points along."""
    least, place, alignment = math.inf, 0.0, 0.0
    for index in range(len(ground.line)):
        along, across = project(ground, index, x, y)
        facing = ground.line[index, 2] * run.cos + ground.line[index, 3] * run.sin
        cost = length(along, across) + model.reach / 2 * (1 - abs(facing))
        if cost < least:
            least, place, alignment = cost, index * model.point_spacing + along, facing
    run.direction = 1.0 if alignment >= 0 else -1.0
    run.may_turn = abs(alignment) < 0.5
    _mark(run.seen, place, x, y)
    _mark(run.credited, place, x, y)
    _note(run, run.turned)
    _note(run, run.jumped)
    run.lap_start, run.lap_end = run.time, model.loop_length


@inline
def _mark(mark: Array, place: float, x: float, y: float) -> None:
    mark[0], mark[1], mark[2] = place, x, y


@inline
def _move_from(model: Record, run: Record, mark: Array, place: float, x: float, y: float) -> tuple[float, float]:
    """How far forwards along the loop it is from a mark, the short way, and how much the beeline saves."""
    along = place - mark[0]
    if abs(along) > model.loop_length / 2:
        along -= math.copysign(model.loop_length, along)
    return along * run.direction, abs(along) - length(x - mark[1], y - mark[2])


@inline
def _turned_round(run: Record) -> None:
    if run.may_turn:
        run.direction, run.progress = -run.direction, -run.progress
        run.may_turn, run.back, run.records[0] = False, 0.0, 0.0
    else:
        _fail(run, WRONG_WAY, run.turned)
        run.lap_start = -1.0


@inline
def _count_laps(model: Record, run: Record, laps: Array, gain: float, dt: int) -> None:
    if run.progress >= run.lap_end:
        crossed = run.time - dt * min((run.progress - run.lap_end) / gain, 1.0)
        if run.lap_start >= 0 and run.laps < len(laps):
            laps[run.laps] = crossed - run.lap_start
            run.laps += 1
        run.lap_start = crossed
        run.lap_end += model.loop_length
    elif run.lap_start < 0 and run.progress < run.lap_end - model.loop_length:
        run.lap_end -= model.loop_length  # it went back over the start, so the next lap begins there


@inline
def _beats_record(run: Record, which: int, distance: float) -> bool:
    if distance < run.records[which] + _GETTING_ON_MM:
        return False
    run.records[which] = distance
    return True
