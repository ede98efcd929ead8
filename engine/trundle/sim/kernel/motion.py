"""The body on the floor: wheels roll it, or it slides, or a hand carries it."""

import math

from trundle.jit import Record, inline
from trundle.sim.kernel import noise
from trundle.sim.kernel.ground import length
from trundle.sim.kernel.layout import OK
from trundle.sim.kernel.motors import turn_wheel
from trundle.sim.kernel.notes import note

_NOTABLE_SLIP_MM = 5.0


@inline
def place(model: Record, run: Record) -> None:
    run.x = model.start[0] + noise.within(run, noise.START_X, model.start_spread[0])
    run.y = model.start[1] + noise.within(run, noise.START_Y, model.start_spread[1])
    run.heading = model.start[2] + noise.within(run, noise.START_HEADING, model.start_spread[2])
    run.cos, run.sin = math.cos(run.heading), math.sin(run.heading)
    run.true_readings = noise.misses(run, noise.FIRST_FLIP, model.flip_chance)
    run.battery = 1 - model.battery_drop * noise.uniform(run, 0, noise.BATTERY)
    for wheel in range(2):
        run.gain[wheel] = 1 + noise.within(run, noise.GAINS + wheel, model.mismatch)
    run.held_over = run.slid[0] = -1.0


@inline
def move(model: Record, run: Record, dt: int) -> None:
    """Drive an exact arc: along its chord, which points half the turn round and is sinc(half) as long."""
    left = right = push = 0.0
    for wheel in range(2):
        speed, told = turn_wheel(model, run, wheel, dt)
        left, right, push = right, speed, push + told
    run.pushing = push > 0
    if run.held:
        _carry(run)
        return
    seconds = dt * 1e-6
    arc = (left + right) / 2 * seconds
    half = (right - left) * (seconds / 2 / model.wheel_base)
    sinc, cos = _sinc_and_cos(half)
    sin = sinc * half
    mid_cos, mid_sin = run.cos * cos - run.sin * sin, run.sin * cos + run.cos * sin
    run.heading += 2 * half
    # Turning the old direction is cheaper than sin and cos, and drifts by only about 1e-16 a step.
    run.cos, run.sin = mid_cos * cos - mid_sin * sin, mid_sin * cos + mid_cos * sin
    if model.grip == 0 or _grips(model, run, seconds):
        run.x += arc * sinc * mid_cos
        run.y += arc * sinc * mid_sin
        run.distance += abs(arc)


@inline
def _grips(model: Record, run: Record, seconds: float) -> bool:
    """Whether friction can give the body the velocity of its wheels. If not, it slides, and is moved here."""
    speed, old_x, old_y = (run.speed[0] + run.speed[1]) / 2, run.velocity[0], run.velocity[1]
    more_x, more_y = speed * run.cos - old_x, speed * run.sin - old_y
    needed, most = length(more_x, more_y), model.grip * seconds
    share = 1.0 if needed <= most else most / needed
    run.velocity[0], run.velocity[1] = old_x + more_x * share, old_y + more_y * share
    if needed <= most:
        run.slip = 0.0
        return True
    dx, dy = (old_x + run.velocity[0]) / 2 * seconds, (old_y + run.velocity[1]) / 2 * seconds
    if run.slip == 0:
        note(run, run.slipping)
        if run.last_on_line[0] < run.time - 2e6 * seconds:
            run.slipping[0] = -1.0
    run.slip += abs(dy * run.cos - dx * run.sin)
    if run.slip > _NOTABLE_SLIP_MM and run.slipping[0] >= 0 and run.outcome == OK:
        run.slid[0], run.slid[1], run.slid[2] = run.time, run.slipping[1], run.slipping[2]
    run.x += dx
    run.y += dy
    run.distance += length(dx, dy)
    return False


@inline
def _carry(run: Record) -> None:
    aside = run.sweep[0] * math.sin(2 * math.pi * (run.time - run.picked_up[0]) / run.sweep[1])
    run.x, run.y = run.picked_up[1] - aside * run.sin, run.picked_up[2] + aside * run.cos
    run.velocity[0] = run.velocity[1] = 0.0


@inline
def _sinc_and_cos(angle: float) -> tuple[float, float]:
    """sin(angle) / angle and cos(angle). For a small angle, their series are exact to the last bit."""
    if abs(angle) > 0.03:
        return math.sin(angle) / angle, math.cos(angle)
    square = angle * angle
    fourth = square * square  # two halves, which the processor works out side by side
    sinc = (1 + square * (-1 / 6)) + fourth * (1 / 120 + square * (-1 / 5040))
    cos = (1 + square * (-1 / 2)) + fourth * (1 / 24 + square * (-1 / 720))
    return sinc, cos
