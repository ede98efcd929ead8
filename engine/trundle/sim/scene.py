"""A track, a body and settings, compiled into the constant arrays that the world step reads."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trundle.errors import InputError
from trundle.robot import signals
from trundle.sim.body import Body
from trundle.sim.kernel import layout
from trundle.sim.settings import MAX_STEPS, Settings
from trundle.sim.track.load import Track
from trundle.sim.track.start import choose_start

_FULL_PULSE_US = 500
MAX_PATH_POINTS = 1_000_000


@dataclass(frozen=True)
class Scene:
    settings: Settings
    """With everything filled in that was left to the track or the body."""
    body: Body
    model: NDArray[Any]
    """One `layout.MODEL`."""
    floor: NDArray[np.uint8]
    nearest: NDArray[np.int32]
    line: NDArray[np.float64]
    steps: int
    path_points: int
    """The most that a run's trajectory can have."""
    starts_on_line: bool
    """Whether, noise aside, there is line under the sensor bar at the start."""
    starts_centred: bool
    """The same, between the inner sensors."""
    why_no_laps: str | None
    """None where laps are measured."""


def build_scene(track: Track, body: Body, given: Settings) -> Scene:
    values = _layered(track, body, given)
    model = np.zeros(1, layout.MODEL)
    record = model[0]
    _describe_track(record, track, values["track_size"])
    _describe_body(record, body, values)
    scale = record["mm_per_pixel"]
    if values["start"] is None:
        values["start"] = choose_start(track.line, scale, record["bar_ahead"], record["bar_half"])
    x, y, degrees = values["start"]
    record["start"] = x, y, math.radians(degrees)
    _describe_noise(record, values)
    _describe_rules(record, track, values)

    line = np.column_stack([track.line.points * scale, track.line.tangents])
    why_no_laps = None
    if not track.line.closed:
        across, up = track.line.flaw_at * scale
        why_no_laps = f"the track is not one closed line: {track.line.flaw} near ({across:.0f}, {up:.0f})"
    on_line = _dark_under_bar(record, track, record["bar_half"])
    if on_line and np.hypot(*(line[:, :2] - _on_bar(record, np.zeros(1))).T).min() > record["reach"]:
        record["loop_length"], why_no_laps = 0, why_no_laps or "the robot starts on a mark beside the track's line"
    steps = max(round(values["duration"] * 1e6 / record["dt"]), 1)
    longest_dt = record["dt"] + record["dt_unit"] * record["dt_spread"]
    path_points = int(min(steps * longest_dt // record["path_spacing"], steps)) + 1
    if steps > MAX_STEPS:
        raise InputError(f"--duration / --dt is {steps:,} steps, and the limit is {MAX_STEPS:,}.")
    if path_points > MAX_PATH_POINTS and "point_spacing" in given.model_fields_set:
        raise InputError(f"--point-spacing gives a run more than the limit of {MAX_PATH_POINTS:,} points.")
    centred = _dark_under_bar(record, track, record["bar_inner"])
    return Scene(
        Settings(**values),
        body,
        model,
        track.floor,
        track.line.nearest,
        line,
        steps,
        path_points,
        on_line,
        centred,
        why_no_laps,
    )


def _layered(track: Track, body: Body, given: Settings) -> dict[str, Any]:
    from_body = {
        "size": body.size,
        "speed": body.speed,
        "dt": body.dt,
        "sensor_distance": body.sensors.distance_mm,
    }
    values: dict[str, Any] = dict(Settings()) | from_body | track.settings | given.given()
    if given.start is None and values["start"] is not None:  # the track's own start moves with its size
        stretch = values["track_size"] / track.settings.get("track_size", Settings().track_size)
        x, y, degrees = values["start"]
        values["start"] = x * stretch, y * stretch, degrees
    return values


def _describe_track(record: Any, track: Track, track_size: float) -> None:
    line = track.line
    scale = record["mm_per_pixel"] = track_size / max(track.floor.shape)
    record["mm_per_cell"] = line.cell * scale
    record["cell_origin"] = (line.cell - 1) / 2 * scale
    record["loop_length"] = line.length * scale * line.closed
    record["point_spacing"] = line.length * scale / len(line.points)


def _describe_body(record: Any, body: Body, values: dict[str, Any]) -> None:
    size, motors, sensors = values["size"], (body.motors.left, body.motors.right), body.sensors
    record["wheel_base"] = body.wheel_base_mm * size
    per_us = body.top_speed_mm_s / _FULL_PULSE_US * values["speed"]
    record["speed_per_us"] = [-per_us if motor.invert else per_us for motor in motors]
    record["pulse_limit"] = _FULL_PULSE_US if body.speed_limit else math.inf
    record["servo_pin"] = [body.pin(motor.servo) for motor in motors]
    record["pin_count"] = body.pin_count

    count = record["sensor_count"] = len(sensors.pins)
    left = np.array(sensors.offsets) * size
    record["sensor_pin"][:count] = [body.pin(pin) for pin in sensors.pins]
    record["sensor_ahead"][:count] = record["bar_ahead"] = values["sensor_distance"] * size
    record["sensor_left"][:count] = left
    record["dark_level"], record["light_level"] = (
        (signals.LOW, signals.HIGH) if sensors.dark == "low" else (signals.HIGH, signals.LOW)
    )
    record["bar_left"], record["bar_half"] = (left.max() + left.min()) / 2, (left.max() - left.min()) / 2
    record["bar_inner"] = min((gap for gap in np.abs(left - record["bar_left"]) if gap > 1e-9), default=0)


def _describe_noise(record: Any, values: dict[str, Any]) -> None:
    noises = values["noise"]
    dt = record["dt"] = round(values["dt"] * 1000)
    if values["noise_interval"] is None:
        values["noise_interval"] = dt // 2000 if dt % 1000 == 0 and dt > 1000 else dt // 2 / 1000
    if "interval" in noises:
        spread = round(values["noise_interval"] * 1000)
        if spread >= dt:
            raise InputError(f"--noise-interval must be less than --dt, which is {values['dt']:g} ms.")
        record["dt_unit"] = 1000 if spread % 1000 == dt % 1000 == 0 else 1  # whole ms, where both are
        record["dt_spread"] = spread // record["dt_unit"]
    if "position" in noises:
        record["start_spread"] = *[values["noise_position"]] * 2, math.radians(values["noise_heading"])
    record["flip_chance"] = values["noise_sensors"] * ("sensors" in noises)
    record["pulse_spread"] = values["noise_motors"] * ("motors" in noises)


def _describe_rules(record: Any, track: Track, values: dict[str, Any]) -> None:
    """The referee's distances follow the robot's size, but stay small beside the line's length."""
    width, length = (pixels * record["mm_per_pixel"] for pixels in (track.line.width, track.line.length))
    radius = math.hypot(record["bar_ahead"], record["bar_half"])
    record["lost_after"] = round(values["lost_after"] * 1e6)
    record["stalled_after"] = round(values["stalled_after"] * 1e6)
    record["reach"] = record["bar_half"] + width + 2 * record["mm_per_cell"]
    record["slack"] = min(2 * radius + 3 * width, length / 8)
    record["turn_back"] = min(2 * radius + 2 * width, length / 3)
    record["crumb_spacing"] = max(min(radius / 4, length / layout.CRUMBS), 2)
    record["path_spacing"] = max(round(values["point_spacing"] * 1000), 1)


def _on_bar(record: Any, offsets: NDArray[np.float64]) -> NDArray[np.float64]:
    """Points of the sensor bar at the start."""
    x, y, heading = record["start"]
    places = complex(x, y) + (record["bar_ahead"] + 1j * (record["bar_left"] + offsets)) * np.exp(1j * heading)
    return np.column_stack([places.real, places.imag])


def _dark_under_bar(record: Any, track: Track, half: float) -> bool:
    columns, rows = np.rint(_on_bar(record, np.linspace(-half, half, 501)) / record["mm_per_pixel"]).astype(int).T
    inside = (rows >= 0) & (rows < track.floor.shape[0]) & (columns >= 0) & (columns < track.floor.shape[1])
    return bool((track.floor[rows[inside], columns[inside]] < layout.LIGHT_FROM).any())
