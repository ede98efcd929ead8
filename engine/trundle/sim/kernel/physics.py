"""The body in the world: wheels move it, and sensors put what they see on its pins."""

import math

from trundle.jit import Record, inline
from trundle.robot.signals import FLOATING, SERVO, SERVO_STOP_US
from trundle.sim.kernel import noise
from trundle.sim.kernel.ground import Ground, in_world, is_dark


@inline
def place(model: Record, run: Record) -> None:
    run.x = model.start[0] + noise.within(run, noise.START_X, model.start_spread[0])
    run.y = model.start[1] + noise.within(run, noise.START_Y, model.start_spread[1])
    run.heading = model.start[2] + noise.within(run, noise.START_HEADING, model.start_spread[2])
    run.cos, run.sin = math.cos(run.heading), math.sin(run.heading)
    run.true_readings = noise.misses(run, noise.FIRST_FLIP, model.flip_chance)


@inline
def pulse(model: Record, run: Record, wheel: int) -> float:
    """What a wheel's servo is told, in µs."""
    if run.direct:
        return float(run.pulse[wheel])
    pin = model.servo_pin[wheel]
    return float(run.value[pin]) if run.kind[pin] == SERVO else float(SERVO_STOP_US)


@inline
def wheel_speed(model: Record, run: Record, wheel: int) -> float:
    """In mm/s."""
    command = pulse(model, run, wheel) - SERVO_STOP_US
    run.moved |= command != 0
    command += noise.whole_within(run, noise.LEFT_MOTOR + wheel, model.pulse_spread)
    return float(min(max(command, -model.pulse_limit), model.pulse_limit) * model.speed_per_us[wheel])


@inline
def move(model: Record, run: Record, dt: int) -> None:
    """Drive an exact arc: along its chord, which points half the turn round and is sinc(half) as long."""
    left, right = wheel_speed(model, run, 0), wheel_speed(model, run, 1)
    seconds = dt * 1e-6
    arc = (left + right) / 2 * seconds
    half = (right - left) / model.wheel_base * seconds / 2
    sinc, cos = _sinc_and_cos(half)
    sin = sinc * half
    mid_cos, mid_sin = run.cos * cos - run.sin * sin, run.sin * cos + run.cos * sin
    run.x += arc * sinc * mid_cos
    run.y += arc * sinc * mid_sin
    run.heading += 2 * half
    run.distance += abs(arc)
    # Turning the old direction is cheaper than sin and cos, and drifts by only about 1e-16 a step.
    run.cos, run.sin = mid_cos * cos - mid_sin * sin, mid_sin * cos + mid_cos * sin


@inline
def _sinc_and_cos(angle: float) -> tuple[float, float]:
    """sin(angle) / angle and cos(angle). For a small angle, their series are exact to the last bit."""
    if abs(angle) > 0.03:
        return math.sin(angle) / angle, math.cos(angle)
    square = angle * angle
    sinc = 1 + square * (-1 / 6 + square * (1 / 120 + square * (-1 / 5040)))
    cos = 1 + square * (-1 / 2 + square * (1 / 24 + square * (-1 / 720)))
    return sinc, cos


@inline
def sense(model: Record, ground: Ground, run: Record) -> None:
    dark = flipped = 0
    for sensor in range(model.sensor_count):
        x, y = in_world(run, model.sensor_ahead[sensor], model.sensor_left[sensor])
        dark |= is_dark(model, ground, x, y) << sensor
        run.true_readings -= 1
        if run.true_readings < 0:
            flipped |= 1 << sensor
            run.true_readings = noise.misses(run, noise.SENSORS + sensor, model.flip_chance)
    run.dark = dark
    if run.read_dark != dark ^ flipped:
        run.read_dark = dark ^ flipped
        _show_readings(model, run)


@inline
def move_sensors(model: Record, run: Record, first_pin: int) -> None:
    """Wire the sensors to the pins from `first_pin` on."""
    for sensor in range(model.sensor_count):
        run.level[pin_of(model, run, sensor)] = FLOATING
    run.first_sensor_pin = first_pin
    _show_readings(model, run)


@inline
def _show_readings(model: Record, run: Record) -> None:
    for sensor in range(model.sensor_count):
        dark = run.read_dark >> sensor & 1
        run.level[pin_of(model, run, sensor)] = model.dark_level if dark else model.light_level
    run.levels_changed = True


@inline
def pin_of(model: Record, run: Record, sensor: int) -> int:
    return int(model.sensor_pin[sensor] if run.first_sensor_pin < 0 else run.first_sensor_pin + sensor)
