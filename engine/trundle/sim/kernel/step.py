"""The world step, and the exchange of pins that drives it for a group of runs."""

from trundle.jit import Array, Record, cached_in, inline
from trundle.robot.signals import (
    INPUT,
    INPUT_PULLUP,
    MAX_VALUE,
    OUTPUT,
    POLLED,
    PWM,
    SENSORS_AT,
    SHIELD,
    SHIELD_PORTS,
    SWITCHED,
    WHEELS,
    reads_high,
)
from trundle.sim.kernel import motion, motors, noise, sensing
from trundle.sim.kernel.cache import step_folder
from trundle.sim.kernel.cues import follow_cues
from trundle.sim.kernel.ground import Ground, locate
from trundle.sim.kernel.layout import NOISE_TICK, OK
from trundle.sim.kernel.referee import judge

# What an exchange does after it has taken in the program's changes.
STAND, PLACE, STEP = range(3)
NONSENSE = -1
_reads_high = inline(reads_high)


@inline
def step(model: Record, ground: Ground, run: Record, laps: Array, path: Array, starting: bool) -> None:
    """Advance the clock, move on the last command, read the sensors, and let the referee look."""
    dt, old_tick, was_over = 0, run.tick, run.over_line
    if starting:
        motion.place(model, run)
    else:
        run.step += 1
        run.tick = (run.step * model.dt + NOISE_TICK - 1) // NOISE_TICK
        dt = run.next_dt
        run.time += dt
        motion.move(model, run, dt)
    noise.draw_ahead(model, run)
    follow_cues(model, run)
    if starting or run.tick != old_tick:
        sensing.choose_flips(model, run)
    if starting or not sensing.sense_plainly(model, ground, run):
        sensing.sense(model, ground, run)
    judge(model, ground, run, laps, dt, was_over)
    if run.time >= run.next_path_time and run.path_points < len(path):
        path[run.path_points, 0], path[run.path_points, 1] = run.x, run.y
        run.path_points += 1
        run.next_path_time = run.time + model.path_spacing


@cached_in(step_folder())
def exchange(
    action: int,
    changes: Array,
    models: Array,
    floor: Array,
    spots: Array,
    nearest: Array,
    kinds: Array,
    line: Array,
    runs: Array,
    laps: Array,
    paths: Array,
    trace: Array,
    clocks: Array,
    levels: Array,
) -> int:
    """Apply the program's changes and act. Fills `clocks` and `levels`, and returns how many levels.

    `trace`, if it has any room, is a ring that gets the first run's state at each step.
    """
    model, ground = models[0], Ground(floor, spots, nearest, kinds, line)
    for at in range(0, len(changes), 4):
        owner, kind, a, b = changes[at], changes[at + 1], changes[at + 2], changes[at + 3]
        if not (0 <= owner < len(runs) and apply_change(model, ground, runs[int(owner)], kind, a, b)):
            return NONSENSE
    if len(trace):
        record(model, ground, runs[0], trace[runs[0].step % len(trace)])
    count = 0
    for slot in range(len(runs)):
        run = runs[slot]
        if action != STAND and run.running:
            step(model, ground, run, laps[slot], paths[slot], action == PLACE)
        clocks[slot] = run.time
        if run.levels_changed and len(levels):
            run.levels_changed = False
            for pin in range(model.level_count):
                if run.level[pin] != run.told[pin]:
                    run.told[pin] = run.level[pin]
                    levels[count, 0], levels[count, 1], levels[count, 2] = slot, pin, run.level[pin]
                    count += 1
    return count


@inline
def apply_change(model: Record, ground: Ground, run: Record, kind: float, a: float, b: float) -> bool:
    """Returns False for a change that no honest program sends. NaN fails every comparison here."""
    if not (abs(a) <= MAX_VALUE and abs(b) <= MAX_VALUE):
        return False
    if kind == WHEELS:
        run.direct, run.pulse[0], run.pulse[1] = True, a, b
    elif 0 <= kind < WHEELS and 0 <= a < model.pin_count:
        _set_pin(model, run, int(a), int(kind), b)
    elif kind == SWITCHED and 0 <= a < model.pin_count:
        run.kind[int(a)], run.value[int(a)] = PWM, b
    elif kind == SENSORS_AT and 0 <= a <= model.pin_count - model.bar_count:
        sensing.move_sensors(model, ground, run, int(a))
    elif kind == SHIELD and 0 <= a < SHIELD_PORTS:
        run.shield[int(a)] = min(max(b, -255), 255)
    elif kind == POLLED and 0 <= a < model.pin_count:
        if run.outcome == OK:
            run.polled[int(a)] = run.time + 1
    else:
        return False
    return True


@inline
def _set_pin(model: Record, run: Record, pin: int, kind: int, value: float) -> None:
    if kind == PWM and not model.has_pwm[pin]:  # as on an Arduino, it is then on or off
        if 0 < value < 255 and run.outcome == OK:
            for motor in model.motors:
                if pin == motor.in1 or pin == motor.in2 or pin == motor.enable or pin == motor.pwm:
                    run.rounded_pin = pin + 1
        kind, value = OUTPUT, 1.0 if value >= 128 else 0.0
    run.kind[pin], run.value[pin] = kind, value


@inline
def record(model: Record, ground: Ground, run: Record, row: Record) -> None:
    row.time, row.x, row.y, row.heading, row.read_dark = run.time, run.x, run.y, run.heading, run.read_dark
    for wheel in range(2):
        row.command[wheel], row.speed[wheel] = motors.command(model, run, wheel)[0], run.speed[wheel]
    row.offset = locate(model, ground, run.x, run.y)[1]
    row.distance, row.laps, row.outcome = run.distance, run.laps, run.outcome
    row.waiting, row.finished, row.sliding = run.waiting, run.finished, run.slip > 1
    for pin in range(model.pin_count):
        row.kind[pin] = kind = run.kind[pin]
        if kind in (INPUT, INPUT_PULLUP):
            row.lit[pin] = 255 * _reads_high(run.level[pin], kind == INPUT_PULLUP)
        else:
            row.lit[pin] = min(max(run.value[pin] * (255 if kind == OUTPUT else 1), 0), 255)
    for index in range(model.sensor_count):
        wired = sensing.pin_of(model, run, index)
        row.level[index] = run.level[wired]
        if wired < model.pin_count and row.kind[wired] == INPUT_PULLUP:
            row.kind[wired] = INPUT
