"""Sensors put what they see on their pins."""

import numpy as np

from trundle.jit import Record, inline
from trundle.robot.signals import FLOATING
from trundle.sim.kernel import noise
from trundle.sim.kernel.ground import Ground, brightness, in_world, spot_brightness
from trundle.sim.kernel.layout import INVERTED, LIGHT_FROM, MIRRORED


@inline
def sense(model: Record, ground: Ground, run: Record) -> None:
    over_line = read_dark = 0
    for index in range(model.sensor_count):
        sensor = model.sensors[index]
        x, y = in_world(run, sensor.ahead, -sensor.left if run.twist & MIRRORED else sensor.left)
        seen = brightness(model, ground, x, y)
        over_line |= ((seen < LIGHT_FROM) != model.light_line) << index
        if run.held_over >= 0:
            seen = run.held_over
        elif sensor.spot >= 0:
            seen = spot_brightness(model, ground, sensor.spot, x, y)
        if run.twist & INVERTED:
            seen = 255 - seen
        dark = seen < LIGHT_FROM - 0.5
        if sensor.digital:
            dark ^= bool(run.flipped >> index & 1)
            level = sensor.dark_level if dark else sensor.light_level
        else:
            exact = sensor.dark_level + (sensor.light_level - sensor.dark_level) * seen / 255
            level = min(max(int(exact + noise.within(run, noise.SENSORS + index, sensor.spread) + 0.5), 0), sensor.most)
        read_dark |= dark << index
        put(run, pin_of(model, run, index), level)
    run.over_line, run.read_dark = over_line, read_dark
    run.truly_dark = over_line ^ ((1 << model.sensor_count) - 1) * model.light_line


@inline
def sees_the_same(model: Record, ground: Ground, run: Record) -> bool:
    """Whether `sense` would change nothing. Digital sensors of one pixel seldom change, and this is twice as quick."""
    if not model.plain_sensors or run.held or run.twist or run.flipped:
        return False
    per_mm, (rows, columns) = model.pixels_per_mm, ground.floor.shape
    x, y, cos, sin = run.x * per_mm + 0.5, run.y * per_mm + 0.5, run.cos * per_mm, run.sin * per_mm
    dark = 0
    for index in range(model.sensor_count):
        ahead, left = model.sensors[index].ahead, model.sensors[index].left
        column, row = np.uint64(int(x + (ahead * cos - left * sin)) - 1), np.uint64(int(y + (ahead * sin + left * cos)) - 1)
        if column >= np.uint64(columns - 1) or row >= np.uint64(rows - 1):
            return False
        dark |= (ground.floor[row + np.uint64(1), column + np.uint64(1)] < LIGHT_FROM) << index
    return bool(dark == run.read_dark == run.truly_dark)


@inline
def choose_flips(model: Record, run: Record) -> None:
    run.flipped = 0
    if run.true_readings >= model.sensor_count:
        run.true_readings -= model.sensor_count
        return
    for index in range(model.sensor_count):
        run.true_readings -= 1
        if run.true_readings < 0:
            run.flipped |= 1 << index
            run.true_readings = noise.misses(run, noise.SENSORS + index, model.flip_chance)


@inline
def put(run: Record, pin: int, level: int) -> None:
    run.levels_changed |= run.level[pin] != level
    run.level[pin] = level


@inline
def move_sensors(model: Record, ground: Ground, run: Record, first_pin: int) -> None:
    """Wire the bar's sensors to the pins from `first_pin` on."""
    for index in range(model.bar_count):
        put(run, pin_of(model, run, index), FLOATING)
    run.first_sensor_pin = first_pin
    sense(model, ground, run)


@inline
def pin_of(model: Record, run: Record, index: int) -> int:
    if run.first_sensor_pin < 0 or index >= model.bar_count:
        return int(model.sensors[index].pin)
    return int(run.first_sensor_pin + index)
