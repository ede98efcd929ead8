"""Writing a body into the record that the world step reads."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from trundle.robot import signals
from trundle.sim.body.model import Body
from trundle.sim.kernel import layout

_GRAVITY_MM_S2 = 9810
_STEPS_MS, _MOST_MM_A_STEP = (6, 4, 2, 1, 0.5, 0.25), 2.5
_SWEEP_S = 1.0
"""About how long a hand takes to each side and back."""


def step_ms(top_speed_mm_s: float) -> float:
    """Short enough for a sensor to read a line several times as it crosses."""
    return next((dt for dt in _STEPS_MS if top_speed_mm_s * dt / 1000 <= _MOST_MM_A_STEP), _STEPS_MS[-1])


def describe_body(record: Any, body: Body, values: dict[str, Any], line_width_mm: float) -> None:
    board = body.pins
    record["pin_count"] = board.pin_count
    record["level_count"] = max(board.pin_count - 1, *body.sensor_pins) + 1
    record["has_pwm"][list(board.pwm)] = True
    _describe_wheels(record, body, values)
    _describe_sensors(record, body, values)
    cues = sorted(_cues(body, record["bar_half"] + abs(record["bar_left"]) + line_width_mm), key=lambda cue: cue[0])
    record["cue_count"] = len(cues)
    for index, (seconds, *rest) in enumerate(cues):
        record["cues"][index] = round(seconds * 1e6), *rest


def _describe_wheels(record: Any, body: Body, values: dict[str, Any]) -> None:
    motors, pin = body.motors, body.pins.pin
    record["wheel_base"] = body.wheel_base_mm * values["size"]
    per_us = body.top_speed_mm_s / layout.FULL_DRIVE * values["speed"]
    for wheel, motor in enumerate(motors.both):
        wired, pins = record["motors"][wheel], motors.pins_of(motor)
        for key in ("in1", "in2", "enable", "pwm", "dir", "standby", "brake", "servo"):
            wired[key] = pin(pins[key]) if key in pins else -1
        wired["port"] = (motor.shield_port or 0) - 1
        wired["speed_per_us"] = -per_us if motor.invert else per_us
        # Pulses that skip the pins are meant for servos, of which the right one is mirrored.
        wired["pulse_sign"] = 1 if motor.servo is not None or motor.invert == (wheel == 1) else -1
    record["both_low_coasts"] = motors.driver == "tb6612"
    record["pulse_limit"] = layout.FULL_DRIVE if body.speed_limit else math.inf
    record["dead_band"] = body.dead_band * layout.FULL_DRIVE
    record["lag"] = body.motor_lag_ms * 1000
    record["coast_lag"] = record["lag"] if body.coast_lag_ms is None else body.coast_lag_ms * 1000
    record["grip"] = (body.grip or 0) * _GRAVITY_MM_S2
    record["encoder_pin"] = -1
    for wheel, pins_of_one in enumerate(body.wiring.encoders):
        if body.encoders and pins_of_one:
            record["encoder_pin"][wheel], record["encoder_signed"][wheel] = pins_of_one[0], len(pins_of_one) == 2
            record["counts_per_mm"] = 1 / body.encoders.mm_per_count


def _describe_sensors(record: Any, body: Body, values: dict[str, Any]) -> None:
    size, bar, spots = values["size"], body.sensors[0], spot_sizes(body)
    count = record["sensor_count"] = len(body.sensor_pins)
    record["bar_count"] = len(bar.pins)
    sensors = record["sensors"][:count]
    sensors["pin"] = body.sensor_pins
    moved = [values["sensor_distance"] + (distance - bar.distance) for distance in bar.distances]
    sensors["ahead"] = np.array(moved + [distance for row in body.sensors[1:] for distance in row.distances]) * size
    sensors["left"] = np.array([offset for row in body.sensors for offset in row.offsets]) * size
    for sensor, row in zip(sensors, body.sensor_rows, strict=True):
        sensor["dark_level"], sensor["light_level"] = row.levels
        sensor["digital"], sensor["most"] = row.kind == "digital", row.most
        sensor["spot"] = spots.index(row.spot_mm) if row.spot_mm else -1
        sensor["spread"] = row.read_noise * ("sensors" in values["noise"])
    record["plain_sensors"] = all(row.kind == "digital" and not row.spot_mm for row in body.sensors)

    left = sensors["left"][: len(bar.pins)]
    record["bar_ahead"] = values["sensor_distance"] * size
    record["bar_left"], record["bar_half"] = (left.max() + left.min()) / 2, (left.max() - left.min()) / 2
    record["bar_inner"] = min((gap for gap in np.abs(left - record["bar_left"]) if gap > 1e-9), default=0)


def spot_sizes(body: Body) -> list[float]:
    return sorted({row.spot_mm for row in body.sensors} - {0})


def _cues(body: Body, sweep_mm: float) -> Iterator[tuple[float, int, int, float, float]]:
    """As `layout.CUE`, with the time in seconds."""
    pin, sonar = body.pins.pin, body.distance_sensor
    resting = {number: up for number, (up, _) in body.buttons.items()}
    if sonar:
        resting[pin(sonar.echo)] = round(sonar.far_mm * signals.ECHO_US_PER_MM)
    yield from ((0, layout.LEVEL, number, level, 0) for number, level in resting.items())
    for event in sorted(body.events, key=lambda event: event.at_s):
        until = event.until_s
        if event.is_cue:
            yield event.at_s, layout.READY, 0, 0, 0
        if event.press is not None:
            number, level = pin(event.press), event.button_levels[1]
        elif event.pin is not None and event.level is not None:
            number, level = pin(event.pin), event.level
        elif event.obstacle_mm and sonar:
            number, level = pin(sonar.echo), round(event.obstacle_mm * signals.ECHO_US_PER_MM)
        else:
            if event.sweep_s:
                period = event.sweep_s / max(round(event.sweep_s / _SWEEP_S), 1)
                yield event.at_s, layout.SWEEP, 0, sweep_mm, period * 1e6
            elif event.hold_over:
                yield event.at_s, layout.HOLD_OVER, 0, 255 * (event.hold_over == "light"), 0
            if event.serial is None and until is not None:
                yield until, layout.LET_GO, 0, 0, 0
            continue
        yield event.at_s, layout.LEVEL, number, level, 0
        if until is None:
            resting[number] = level
        else:
            yield until, layout.LEVEL, number, resting.get(number, signals.FLOATING), 0
