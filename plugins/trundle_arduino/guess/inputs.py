"""Which of the pins that a sketch reads are line sensors, in which order, and what the others are."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from trundle.runtime import signals
from trundle_arduino.guess.choices import Choice, label, listed
from trundle_arduino.guess.names import Names
from trundle_arduino.guess.probe import Usage
from trundle_arduino.shared import Part, Use

_KINDS = {"rc": Use.AS_TIMED, "analog": Use.AS_ANALOG_IN, "digital": Use.AS_DIGITAL_IN}
_SPACING_MM = {1: 0, 2: 40, 3: 17, 4: 16, 5: 15, 6: 12}
_DISTANCE_MM, _SPOT_MM, _WING_MM = 60, 8, 30


@dataclass
class Inputs:
    row: dict[str, Any] = field(default_factory=dict)
    """Its kind, pins and multiplexer."""
    sensors: list[int] = field(default_factory=list)
    wings: list[int | str] = field(default_factory=list)
    """A digital sensor on either side of a row of another kind, with which it looks for junctions."""
    sides_are_named: bool = False
    buttons: list[int] = field(default_factory=list)
    others: dict[str, Any] = field(default_factory=dict)
    """More tables of the body."""
    taken: set[int] = field(default_factory=set)
    """All the pins that cannot be a motor's."""
    doubts: list[str] = field(default_factory=list)

    def rows(self) -> list[Choice]:
        kind, count = self.row["kind"], len(self.row["pins"])
        usual = _SPACING_MM.get(count, 10)
        may_straddle = kind == "digital" and count == 4  # the line may be meant to lie between the middle two
        narrow, wide = 10 if count == 2 else 0.6 * usual, 1.5 * usual
        spacings = [Choice(0, usual), Choice(1.5, narrow), Choice(0.4 if may_straddle else 2.5, wide)]
        layouts = [Choice(cost, {"spacing_mm": round(mm)}) for cost, mm in spacings] if count > 1 else [Choice(0, {})]
        shades = {
            "digital": [Choice(0, {"dark": "high"}), Choice(0.5, {"dark": "low"})],
            "analog": [
                Choice(0, {"light_level": 30, "dark_level": 1000}),
                Choice(0.7, {"light_level": 1000, "dark_level": 30}),
            ],
            "rc": [Choice(0, {"light_level": 120, "dark_level": 2000})],
        }[kind]
        place = {"distance_mm": _DISTANCE_MM, "spot_mm": _SPOT_MM}
        return [
            Choice(layout.cost + shade.cost, self.row | layout.value | place | shade.value)
            for layout in layouts
            for shade in shades
        ]

    def with_wings(self, row: dict[str, Any]) -> dict[str, Any] | list[dict[str, Any]]:
        """The body's `sensors`. The wings go high on the same shade as the row."""
        if not self.wings:
            return row
        apart = row.get("spacing_mm", 0) * (len(row["pins"]) - 1) + 2 * _WING_MM
        dark = "high" if row["dark_level"] > row["light_level"] else "low"
        return [row, {"pins": self.wings, "spacing_mm": apart, "distance_mm": _DISTANCE_MM, "dark": dark}]


def find_inputs(usage: Usage, names: Names) -> Inputs:
    found, board = Inputs(), usage.board
    for part in (Part.SONAR, Part.EMITTER, Part.BUZZER):
        found.taken.update(*usage.wired(part))
    for trigger, echo in [pins for pins in usage.wired(Part.SONAR) if len(pins) == 2][:1]:
        found.others["distance_sensor"] = {"trigger": label(board, trigger), "echo": label(board, echo)}
    read = [pin for pin in usage.pins(Use.AS_TIMED | Use.AS_ANALOG_IN | Use.AS_DIGITAL_IN) if pin not in found.taken]
    read = read or _read_by_port(usage, names)
    _take_encoders(found, usage, names)
    read = [pin for pin in read if pin not in found.taken and not names.says(pin, "other input")]
    found.taken.update(read)

    found.buttons = [pin for pin in read if _is_button(pin, read, usage, names)]
    by_kind: dict[str, list[int]] = {}
    for pin in read:
        if pin not in found.buttons:
            kind = next((kind for kind, use in _KINDS.items() if usage.how[pin] & use), "digital")
            by_kind.setdefault(kind, []).append(pin)
    if by_kind:
        _take_row(found, by_kind, usage, names)
        _take_rest(found, by_kind, board, names)
    return found


def _take_row(found: Inputs, by_kind: dict[str, list[int]], usage: Usage, names: Names) -> None:
    """Out of `by_kind`."""
    board = usage.board
    select = sorted(
        (pin for pin in usage.pins(Use.AS_DIGITAL_OUT) if names.says(pin, "select") and pin not in found.taken),
        key=names.of,
    )
    kind = max(
        by_kind,
        key=lambda kind: len(by_kind[kind]) + 0.5 * (kind != "digital") + 8 * (kind == "analog" and len(select) > 1),
    )
    found.sensors = _left_to_right(by_kind.pop(kind), names)[: signals.MAX_SENSORS]
    found.sides_are_named = any(map(names.side, found.sensors))
    found.row = {"kind": kind, "pins": [label(board, pin) for pin in found.sensors]}
    if len(found.sensors) == 1 and 1 < len(select) <= 4 and kind != "rc":
        wires = {"signal": found.row["pins"][0], "select": [label(board, pin) for pin in select]}
        channels = 2 ** sum(Use.AS_HIGH in usage.how[pin] for pin in select)
        found.row |= {"pins": list(range(channels)), "multiplexer": wires}
        found.taken.update(select)


def _take_rest(found: Inputs, by_kind: dict[str, list[int]], board: str, names: Names) -> None:
    digital = by_kind.pop("digital", [])
    found.buttons += [pin for pin in digital if not names.says(pin, "sensor")]
    spare = sorted((pin for pin in digital if pin not in found.buttons), key=names.side)
    if list(map(names.side, spare)) == [-1, 1] and len(found.row["pins"]) + 2 <= signals.MAX_SENSORS:
        found.wings, spare = [label(board, pin) for pin in spare], []
    if unwired := spare + [pin for pins in by_kind.values() for pin in pins]:
        found.doubts.append(f"It also reads {listed(board, unwired)}, to which nothing is wired here.")


def _read_by_port(usage: Usage, names: Names) -> list[int]:
    """A port is read whole, so only names and modes tell which of its bits matter."""
    inputs = [
        pin for pin in usage.pins(Use.AS_PORT_IN) if not usage.how[pin] & (Use.AS_OUTPUT | Use.AS_PWM) and pin > 1
    ]
    return [
        pin for pin in inputs if usage.how[pin] & (Use.AS_INPUT | Use.AS_PULLED_UP) or names.says(pin, "sensor")
    ] or inputs


def _take_encoders(found: Inputs, usage: Usage, names: Names) -> None:
    heard = usage.pins(Use.AS_DIGITAL_IN | Use.AS_INTERRUPT)
    pins = [pin for pin in heard if names.says(pin, "encoder")]
    found.taken.update(pins)
    sides: dict[str, list[int | str]] = {"left": [], "right": []}
    for index, pin in enumerate(sorted(pins, key=names.of)):
        is_right = names.side(pin) > 0 if names.side(pin) else index >= len(pins) / 2
        sides["right" if is_right else "left"].append(label(usage.board, pin))
    if pins:
        found.others["encoders"] = {side: wires[:2] for side, wires in sides.items() if wires} | {"mm_per_count": 2}


def _is_button(pin: int, read: list[int], usage: Usage, names: Names) -> bool:
    if [pin] in usage.wired(Part.BUTTON) or names.says(pin, "button"):
        return True
    if Use.AS_DIGITAL_IN not in usage.how[pin] or names.says(pin, "sensor") or len(read) < 3:
        return False
    pulled_up = [other for other in read if Use.AS_PULLED_UP in usage.how[other]]
    steps = Counter(other for moment in usage.moments for other in moment.read)
    return (pin in pulled_up and len(pulled_up) < len(read) / 2) or steps[pin] < max(steps.values(), default=0) / 50


def _left_to_right(pins: list[int], names: Names) -> list[int]:
    """They come in the order in which they were first read."""

    def number(pin: int) -> int:
        return int("".join(word for word in names.of(pin) if word.isdecimal())[:6] or 0)

    sides = [names.side(pin) for pin in pins]
    if -1 in sides and 1 in sides:
        by_pin = sorted(pins, reverse=pins[sides.index(-1)] > pins[sides.index(1)])
        return sorted(
            by_pin, key=lambda pin: names.side(pin) * (2 + 2 * names.says(pin, "outer") - names.says(pin, "middle"))
        )
    if len(set(map(number, pins))) == len(pins):
        return sorted(pins, key=number)
    is_a_run = max(pins) - min(pins) == len(pins) - 1
    return sorted(pins, reverse=pins[0] > pins[-1]) if is_a_run else pins
