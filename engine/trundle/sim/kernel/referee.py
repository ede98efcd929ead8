"""The referee: the start, distance from the line, progress and the first failure. It never touches the robot."""

import math

from trundle.jit import Array, Record, inline
from trundle.sim.kernel.gates import park, pass_gates
from trundle.sim.kernel.ground import Ground, bar_middle, length, line_under_bar, locate
from trundle.sim.kernel.layout import CRUMBS, LOST, OK, STALLED
from trundle.sim.kernel.loop import GETTING_ON_MM, follow_loop, meet_loop
from trundle.sim.kernel.notes import copy, fail, note

# Progress changes too slowly to be worth finding at every step.
_LOOK_EVERY_US, _LOOK_EVERY_MM = 30_000, 2.0


@inline
def judge(model: Record, ground: Ground, run: Record, laps: Array, dt: int, was_over: int) -> None:
    """Look at a run after a step of `dt`, or at its start if that is 0."""
    if run.finished:
        return
    if dt == 0:
        note(run, run.last_on_line)
        note(run, run.last_progress)
        run.progress_heading = run.heading
        _begin_trail(run)
        run.bar_was[0], run.bar_was[1] = bar_middle(model, run)
        if model.waits:
            wait(run)
    run.blind = 0 if run.over_line else run.blind + dt
    on_line = (run.over_line != 0 and not model.has_kinds) or line_under_bar(model, ground, run, model.bar_half)
    if not run.centred:
        run.off_centre_until = run.time
        run.centred = on_line and not run.held and line_under_bar(model, ground, run, model.bar_inner)
    if on_line:
        note(run, run.last_on_line)
        if run.outcome == OK:
            _gather_evidence(model, run, was_over)
    if run.waiting and not _sets_off(model, ground, run, on_line):
        return
    run.longest_blind = max(run.longest_blind, run.blind)
    if not on_line and run.time - run.last_on_line[0] >= model.lost_after:
        fail(model, run, LOST, run.last_on_line)

    since = run.time - run.looked_at
    if dt == 0 or since >= _LOOK_EVERY_US or run.distance - run.looked_at_distance >= _LOOK_EVERY_MM:
        run.looked_at, run.looked_at_distance = run.time, run.distance
        _judge_progress(model, ground, run, laps, on_line, since)


@inline
def wait(run: Record) -> None:
    """Judge nothing until the robot sets off from where it is."""
    run.waiting, run.direction, run.crumb, run.rested[0] = True, 0.0, 0, -1.0
    note(run, run.placed)


@inline
def _sets_off(model: Record, ground: Ground, run: Record, on_line: bool) -> bool:
    """It has when it is further away than turning about a wheel can take it. Its clock starts where it last stood."""
    rested = run.rested
    if rested[0] < 0 or run.held or not run.pushing or abs(run.heading - rested[3]) > math.pi / 2:
        rested[1], rested[2] = bar_middle(model, run)
        rested[0], rested[3], rested[4] = run.time, run.heading, on_line
        run.blind, run.looked_at, run.lap_distance = 0, run.time, run.distance
        note(run, run.last_on_line)
    if run.held or length(run.x - run.placed[1], run.y - run.placed[2]) <= 1.05 * model.wheel_base:
        waited = run.time - max(model.last_cue, run.placed[0])
        if waited >= model.stalled_after and (waited >= model.start_within or run.step == model.steps):
            fail(model, run, STALLED, run.placed)
        return False
    run.waiting = False
    _begin_trail(run)
    note(run, run.last_progress)
    if run.next_gate > 0 or not model.has_start_gate:  # it may have crept through that while it was waited for
        run.bar_was[0], run.bar_was[1] = rested[1], rested[2]
    if run.next_gate == 0:
        run.lap_start = rested[0]
    if model.loop_length > 0 and rested[4]:
        meet_loop(model, ground, run, rested[1], rested[2], rested[0])
    return True


@inline
def _gather_evidence(model: Record, run: Record, was_over: int) -> None:
    run.line_speed = (run.speed[0] + run.speed[1]) / 2
    if run.over_line != was_over:
        aside = 0.0
        for index in range(model.bar_count):
            aside += (model.sensors[index].left - model.bar_left) * (run.over_line >> index & 1)
        side = int(aside > model.bar_half / 3) - int(aside < -model.bar_half / 3)
        if side != 0 and side != run.side:
            run.side = side
            run.swings[0], run.swings[1], run.swings[2] = run.swings[1], run.swings[2], run.time


@inline
def _judge_progress(model: Record, ground: Ground, run: Record, laps: Array, on_line: bool, dt: int) -> None:
    _, offset = locate(model, ground, run.x, run.y)
    run.offset_sum += offset * dt
    run.judged_for += dt
    run.largest_offset = max(run.largest_offset, offset)
    if model.waits:
        _judge_straying(model, run, on_line, offset, dt)
    if model.loop_length > 0:
        getting_on = follow_loop(model, ground, run, laps, on_line, dt) and not (model.waits and _circles(model, run))
    else:
        getting_on = not _circles(model, run) and _breaks_new_ground(model, run)
    if model.gate_count > 0:
        pass_gates(model, run, laps, dt)
    if model.parking > 0:
        park(model, run, laps)
    # A robot that spins sweeps its sensors along the line, so the axle must have moved as well.
    if getting_on and length(run.x - run.last_progress[1], run.y - run.last_progress[2]) >= GETTING_ON_MM / 2:
        note(run, run.last_progress)
        run.progress_heading = run.heading
    elif run.time - run.last_progress[0] >= model.stalled_after and not run.finished:
        if run.time < model.last_cue and run.laps == 0:
            wait(run)
        else:
            fail(model, run, STALLED, run.last_progress)


@inline
def _judge_straying(model: Record, run: Record, on_line: bool, offset: float, dt: int) -> None:
    """A fast robot that swoops across the line is never off it for long. So time adds up, less that spent on it."""
    if on_line:
        run.strayed_for = max(run.strayed_for - dt, 0)
    elif offset > model.turn_back / 2:
        if run.strayed_for == 0:
            copy(run.last_on_line, run.strayed)
        run.strayed_for += dt
        if run.strayed_for >= model.lost_after:
            fail(model, run, LOST, run.strayed)


@inline
def _begin_trail(run: Record) -> None:
    run.came_from[0], run.came_from[1], run.came_from[2] = run.x, run.y, run.heading


@inline
def _circles(model: Record, run: Record) -> bool:
    """Circles that drift do cover new ground, but are no progress. Each getting away explains half a turn."""
    start = run.came_from
    if length(run.x - start[0], run.y - start[1]) > model.turn_back:
        start[0], start[1] = run.x, run.y
        start[2] += min(max(run.heading - start[2], -math.pi), math.pi)
    return bool(abs(run.heading - start[2]) > 4 * math.pi)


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
