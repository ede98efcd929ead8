"""The world step, and the exchange of pins that drives it for a group of runs."""

from trundle.jit import Array, Record, cached_in, inline
from trundle.robot.signals import INPUT, INPUT_PULLUP, LOW, MAX_VALUE, OUTPUT, SENSORS_AT, WHEELS
from trundle.sim.kernel import noise, physics
from trundle.sim.kernel.cache import step_folder
from trundle.sim.kernel.ground import Ground, locate
from trundle.sim.kernel.referee import judge

# What an exchange does after it has taken in the program's changes.
STAND, PLACE, STEP = range(3)
NONSENSE = -1


@inline
def step(model: Record, ground: Ground, run: Record, laps: Array, path: Array, starting: bool) -> None:
    """Advance the clock, move on the last command, read the sensors, and let the referee look."""
    dt = 0
    if starting:
        physics.place(model, run)
    else:
        run.step += 1
        dt = model.dt + model.dt_unit * noise.whole_within(run, noise.INTERVAL, model.dt_spread)
        run.time += dt
        physics.move(model, run, dt)
    physics.sense(model, ground, run)
    judge(model, ground, run, laps, dt)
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
    nearest: Array,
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
    model, ground = models[0], Ground(floor, nearest, line)
    for at in range(0, len(changes), 4):
        if not _apply(model, runs, changes[at], changes[at + 1], changes[at + 2], changes[at + 3]):
            return NONSENSE
    if len(trace):
        _record(model, ground, runs[0], trace[runs[0].step % len(trace)])
    count = 0
    for slot in range(len(runs)):
        run = runs[slot]
        if action != STAND and run.running:
            step(model, ground, run, laps[slot], paths[slot], action == PLACE)
        clocks[slot] = run.time
        if run.levels_changed and len(levels):
            run.levels_changed = False
            for pin in range(model.pin_count):
                if run.level[pin] != run.told[pin]:
                    run.told[pin] = run.level[pin]
                    levels[count, 0], levels[count, 1], levels[count, 2] = slot, pin, run.level[pin]
                    count += 1
    return count


@inline
def _apply(model: Record, runs: Array, slot: float, kind: float, a: float, b: float) -> bool:
    """Returns False for a change that no honest program sends. NaN fails every comparison here."""
    if not (0 <= slot < len(runs) and abs(a) <= MAX_VALUE and abs(b) <= MAX_VALUE):
        return False
    run = runs[int(slot)]
    if kind == WHEELS:
        run.direct, run.pulse[0], run.pulse[1] = True, a, b
    elif kind == SENSORS_AT and 0 <= a <= model.pin_count - model.sensor_count:
        physics.move_sensors(model, run, int(a))
    elif 0 <= kind < WHEELS and 0 <= a < model.pin_count:
        run.kind[int(a)], run.value[int(a)] = int(kind), b
    else:
        return False
    return True


@inline
def _record(model: Record, ground: Ground, run: Record, row: Record) -> None:
    row.time, row.x, row.y, row.heading, row.read_dark = run.time, run.x, run.y, run.heading, run.read_dark
    row.pulse[0], row.pulse[1] = physics.pulse(model, run, 0), physics.pulse(model, run, 1)
    row.offset = locate(model, ground, run.x, run.y)[1]
    row.distance, row.laps, row.outcome = run.distance, run.laps, run.outcome
    for pin in range(model.pin_count):
        row.kind[pin] = kind = run.kind[pin]
        if kind == INPUT_PULLUP:
            row.lit[pin] = 0 if run.level[pin] == LOW else 255
        else:
            row.lit[pin] = min(max(run.value[pin] * (255 if kind == OUTPUT else 1), 0), 255)
    for sensor in range(model.sensor_count):
        wired = physics.pin_of(model, run, sensor)
        if row.kind[wired] == INPUT_PULLUP:
            row.kind[wired] = INPUT
