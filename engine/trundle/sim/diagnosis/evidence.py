"""The likely cause of a failure, from what the world step noted until then. The first suspicion that fits is given."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trundle.robot import signals
from trundle.sim.kernel import layout
from trundle.sim.results import Cause
from trundle.sim.rules import bar_radius
from trundle.sim.scene import Scene

_LATELY_US = 1_500_000
_SIDES = "left", "right"


def cause_of(scene: Scene, state: Any, loop_hz: float | None = None) -> Cause | None:
    """`state` is a `layout.RUN`."""
    if state["outcome"] == layout.OK:
        return None
    too_slow = partial(_slow_loop, loop_hz)
    suspicions: tuple[Callable[[Scene, Any], Iterator[Cause]], ...]
    suspicions = (_never_moved, _miswired, _off_the_line, _stopped, too_slow, _slid, _misled, _out_of_control)
    return next(cause for suspect in suspicions for cause in suspect(scene, state))


def bad_start(scene: Scene, state: Any) -> bool:
    """Whether start noise put it off the line, and it went wrong before it found it."""
    return "position" in scene.settings.noise and scene.starts_centred and _never_found_line(state)


def _never_found_line(state: Any) -> bool:
    went_astray = state["outcome"] in (layout.LOST, layout.WRONG_WAY, layout.SHORTCUT)
    return bool(went_astray and state["failed"][0] < state["off_centre_until"])


def _at(place: Any) -> str:
    return f"({place[0]:.0f}, {place[1]:.0f})"


def _pins(scene: Scene, numbers: Any) -> str:
    *others, last = (scene.body.pins.label(int(number)) for number in numbers)
    return f"pins {', '.join(others)} and {last}" if others else f"pin {last}"


def _as_in_a_file(scene: Scene, pin: int) -> str:
    label = scene.body.pins.label(int(pin))
    return label if label.isdecimal() else f'"{label}"'


def _waits_on(scene: Scene, state: Any, did: str) -> Iterator[Cause]:
    polled = state["polled"]
    if polled.max() > state["driven_at"] + signals.POLLED_EVERY_US and polled.max() > state["failed_at"] - _LATELY_US:
        pins = np.flatnonzero(polled > max(polled.max() - 2 * signals.POLLED_EVERY_US, 0))
        if pins.tolist() == [signals.SERIAL_PIN]:
            yield Cause("waiting", f'{did}, and keeps looking for serial text. Give the body an event: serial = "..."')
        pins = pins[pins != signals.SERIAL_PIN]
        cure = f"If it waits for a button, give the body an event with press = {_as_in_a_file(scene, pins[0])}"
        if len(pins) > 2:
            cure = "The body has nothing on them: are its sensors on the right pins?"
        yield Cause("waiting", f"{did}, and keeps reading {_pins(scene, pins)}. {cure}")


def _never_moved(scene: Scene, state: Any) -> Iterator[Cause]:
    if state["last_seen"][0] < state["failed_at"]:
        return
    body, kinds, values = scene.body, state["kind"], state["value"]
    if most := state["most_command"].max() / layout.FULL_DRIVE:
        text = f"it never moved: it drives its motors at {most:.0%} at most, and they need over {body.dead_band:.0%}"
        yield Cause("dead_band", text)
    wired = [{key: body.pins.pin(pin) for key, pin in body.motors.pins_of(one).items()} for one in body.motors.both]
    is_output = (kinds == signals.OUTPUT) | (kinds == signals.PWM) | (kinds == signals.SERVO)
    is_high = is_output & (values > 0)
    for pins in wired:
        if any(is_high[pins[key]] for key in ("in1", "in2", "pwm") if key in pins) and not state["rounded_pin"]:
            for key in ("standby", "enable"):
                if key in pins and not is_high[pins[key]] and (key == "standby" or not is_output[pins[key]]):
                    yield Cause("motors_off", f"it never moved: its motors' {key}, {_pins(scene, [pins[key]])}, is low")
    motor_pins = sorted({pin for pins in wired for pin in pins.values()})
    others = np.flatnonzero(is_output)
    if not state["direct"] and not is_output[motor_pins].any() and (len(others) > 1 or state["shield"].any()):
        drives = _pins(scene, others) if len(others) > 1 else "other ports of a shield"
        theirs = _pins(scene, motor_pins) if motor_pins else "a shield"
        yield Cause("motors_off", f"it never moved: it drives {drives}, but the body's motors are on {theirs}")
    yield from _without_pwm(scene, state)
    yield from _waits_on(scene, state, "it never moved")
    yield Cause("motors_off", "it never moved: its motors were never told to turn")


def _without_pwm(scene: Scene, state: Any) -> Iterator[Cause]:
    if state["rounded_pin"]:
        pin, others = _pins(scene, [state["rounded_pin"] - 1]), _pins(scene, scene.body.pins.pwm)
        yield Cause("no_pwm", f"{pin} has no PWM, so that motor is only ever off or at full speed. Use {others}")


def _miswired(scene: Scene, state: Any) -> Iterator[Cause]:
    yield from _without_pwm(scene, state)
    if state["outcome"] == layout.STALLED and not state["most_command"].all():
        idle, body = state["most_command"].argmin(), scene.body
        pins = list(map(body.pins.pin, body.motors.both[idle].pins.values()))
        place = _pins(scene, pins) if pins else f"shield port {body.motors.both[idle].shield_port}"
        yield Cause("motors_off", f"its {_SIDES[idle]} motor was never told to turn. The body has it on {place}")


def _off_the_line(scene: Scene, state: Any) -> Iterator[Cause]:
    if bad_start(scene, state):
        yield Cause("off_the_line", "it started off the line, where start noise put it")
    only_crossed_it = state["failed"][0] < state["off_centre_until"] + _LATELY_US
    if not scene.starts_centred and (only_crossed_it or not state["centred"]):
        yield Cause("off_the_line", "it started off the line. Move the start, or leave it to Trundle")


def _stopped(scene: Scene, state: Any) -> Iterator[Cause]:
    undriven_us, _, over_line, *bar = state["last_seen"]
    if state["outcome"] == layout.STALLED and undriven_us > _LATELY_US:
        did = f"it stopped its motors at {_at(bar)}"
        on_bar = 2 ** int(scene.model[0]["bar_count"]) - 1
        if int(over_line) & on_bar == on_bar:
            yield Cause("stopped", f"{did}, with all its sensors on the line. If that is the finish, give it a gate")
        yield from _waits_on(scene, state, did)
        yield Cause("stopped", did)


def _slow_loop(loop_hz: float | None, scene: Scene, state: Any) -> Iterator[Cause]:
    if loop_hz and (stride := abs(state["line_speed"]) / loop_hz) > scene.line_width:
        text = f"its loop runs {loop_hz:g} times a second, so it goes {stride:.0f} mm between two looks at the line"
        yield Cause("slow_loop", f"{text}. Look for a delay, or for printing at a low baud rate")


def _slid(scene: Scene, state: Any) -> Iterator[Cause]:
    if state["slid"][0] >= max(state["failed"][0] - _LATELY_US / 2, 0):
        yield Cause("slid", f"it slid in the bend at {_at(state['slid'][1:])}: it is too fast there for its grip")


def _misled(scene: Scene, state: Any) -> Iterator[Cause]:
    model, place = scene.model[0], state["failed"][1:]
    reach = bar_radius(model) + 2 * scene.line_width
    if state["missed_gate"]:
        yield Cause("missed_checkpoint", f"it missed checkpoint {state['missed_gate']}")
    if state["outcome"] == layout.LOST and len(end := _near(scene.ends, place, reach)):
        yield Cause(
            "line_ended", f"the line ends at {_at(end[0])}. If that is the finish, stop there, or give it a gate"
        )
    if len(junction := _near(scene.junctions, place, reach)):
        yield Cause("junction", f"it went wrong where lines meet, at {_at(junction[0])}")
    around = _near(scene.line[:, :2], place, reach)
    cells = (
        np.rint((around - model["cell_origin"]) / model["mm_per_cell"])
        .astype(int)
        .clip(0, np.array(scene.kinds.shape[::-1]) - 1)
    )
    if len(in_gap := around[scene.kinds[cells[:, 1], cells[:, 0]] == layout.GAP]):
        yield Cause("gap", f"it lost its way in the gap at {_at(in_gap[0])}")


def _out_of_control(scene: Scene, state: Any) -> Iterator[Cause]:
    model, place, speed = scene.model[0], state["failed"][1:], state["line_speed"]
    if (stride := abs(speed) * model["dt"] / 1e6) > scene.line_width / 2:
        yield Cause("long_step", f"it moves {stride:.0f} mm in a step, too far to see the line in time. Lower --dt")
    if speed < -1 and state["outcome"] != layout.STALLED:
        yield Cause("backwards", f"it was driving backwards at {_at(place)}")
    circles = state["outcome"] == layout.STALLED and abs(state["last_seen"][1]) > 2 * math.pi
    if not circles and model["bar_count"] > 2 and state["swings"][0] > max(state["failed"][0] - _LATELY_US, 0):
        end = "and got nowhere" if state["outcome"] == layout.STALLED else "until it left the line"
        yield Cause("weaving", f"it swung from side to side {end} at {_at(place)}. Go slower, or damp it with a D term")
    if state["outcome"] == layout.STALLED:
        did = "went round in circles" if abs(state["last_seen"][1]) > math.pi else "went to and fro, or crept,"
        yield Cause("circling", f"it {did} at {_at(place)}")
    radius, middle = _tightest_bend(scene, place, 2 * bar_radius(model))
    back = _came_back(scene, state)
    if radius < 2000:
        bend = "corner" if radius < 2 * scene.line_width else f"bend of {radius:.0f} mm radius"
        yield Cause("bend", f"it did not make the {bend} at {_at(middle)}, at {speed:.0f} mm/s{back}")
    yield Cause("drifted", f"it left the line on the straight at {_at(place)}, at {speed:.0f} mm/s{back}")


def _came_back(scene: Scene, state: Any) -> str:
    """For a robot that is only slow to find the line again."""
    allowed, blind = scene.model[0]["lost_after"], state["longest_blind"]
    drove_on = state["time"] - state["failed"][0] > 4 * allowed
    if state["outcome"] == layout.LOST and allowed <= blind < 2 * allowed and drove_on:
        return f". It was back within {blind / 1e6:.1f} s, which a longer --lost-after would allow"
    return ""


def _near(points: NDArray[Any], place: Any, reach: float) -> NDArray[Any]:
    """The nearest first."""
    distances = np.hypot(*(points - place).T)
    inside = np.flatnonzero(distances <= reach)
    return np.asarray(points[inside[distances[inside].argsort()]])


def _tightest_bend(scene: Scene, place: Any, reach: float) -> tuple[float, Any]:
    """Within reach: its radius and its middle."""
    line, spacing = scene.line, scene.model[0]["point_spacing"] or 1
    half = max(round(1.5 * scene.line_width / spacing), 2)
    middles = np.flatnonzero(np.hypot(*(line[:, :2] - place).T) <= reach)
    before, after = line[(middles - half) % len(line)], line[(middles + half) % len(line)]
    one_stroke = np.hypot(*(after - before)[:, :2].T) < 2.5 * half * spacing
    turns = np.arccos((before[:, 2:] * after[:, 2:]).sum(axis=1).clip(-1, 1)) * one_stroke
    if not turns.any():
        return math.inf, place
    return float(2 * half * spacing / turns.max()), line[middles[turns.argmax()], :2]
