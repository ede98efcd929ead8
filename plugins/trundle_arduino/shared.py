"""The memory that a sketch shares with Trundle. Its C++ declaration is made from this, so the two cannot differ."""

from collections.abc import Iterator
from enum import IntEnum, IntFlag, auto
from typing import Any

import numpy as np

from trundle.runtime import MAX_EVENTS, PINS, signals

MAX_NOTES, MAX_PARTS, CONSOLE_BYTES = 24, 24, 8192
TEXT_BYTES = 16_384
CYCLES_PER_US = 16


class Board(IntEnum):
    UNO = auto()
    NANO = auto()
    MEGA = auto()
    CLASSIC = auto()


class WiredTo(IntEnum):
    """From RC_SENSOR on, a pin can change between two steps of the world."""

    MOTOR = auto()
    SERVO_MOTOR = auto()
    ANALOG_ONLY = auto()
    RC_SENSOR = auto()
    ECHO = auto()
    MULTIPLEXER = auto()
    ENCODER = auto()


class Note(IntEnum):
    """The site of the first six is a place in the sketch. That of the others is a pin, if anything."""

    DIVISION_BY_ZERO = auto()
    EMPTY_MAP = auto()
    WIDE_INT = auto()
    BELOW_ZERO = auto()
    OUT_OF_BOUNDS = auto()
    NULL_CALL = auto()
    NO_SUCH_PIN = auto()
    ONLY_ANALOG = auto()
    PULL_UP_DRIVES = auto()
    DUTY_WRAPS = auto()
    TIMER_TAKEN = auto()
    SERIAL_SHARES_PIN = auto()
    SERIAL_NOT_BEGUN = auto()
    NO_SUCH_INTERRUPT = auto()
    NOT_CALIBRATED = auto()
    EMPTY_BUS = auto()
    OUT_OF_MEMORY = auto()
    ABORTED = auto()


class Part(IntEnum):
    """What a library is wired to."""

    BRIDGE = auto()  # in1, in2, enable, standby
    REVERSING_BRIDGE = auto()  # dir, which is high for backwards, and pwm
    SHIELD_MOTOR = auto()  # its port
    SONAR = auto()  # trigger, echo
    EMITTER = auto()
    BUTTON = auto()
    BUZZER = auto()


class Use(IntFlag):
    AS_INPUT = auto()
    AS_OUTPUT = auto()
    AS_PULLED_UP = auto()
    AS_DIGITAL_IN = auto()
    AS_ANALOG_IN = auto()
    AS_TIMED = auto()
    AS_PORT_IN = auto()
    AS_INTERRUPT = auto()
    AS_DIGITAL_OUT = auto()
    AS_HIGH = auto()
    AS_PWM = auto()
    AS_SERVO = auto()
    AS_HAND_MADE_PULSE = auto()
    AS_OTHER_PULSE = auto()


SHARED = np.dtype([
    ("pins", PINS),
    # Trundle's to fill in. A pin that is not there is -1
    ("seed", "u8"),
    ("board", "i4"),
    ("pin_count", "i4"),
    ("first_analog", "i4"),
    ("has_pwm", "u1", signals.MAX_PINS),
    ("wired_to", "u1", signals.MAX_PINS),
    ("trigger_pin", "i4"),
    ("select_count", "i4"),
    ("select_pins", "i4", 4),
    ("has_encoders", "i4"),
    ("encoder_pins", "i4", (2, 2)),
    ("is_probed", "i4"),           # then the first reading of each pin in each step is noted in `uses`
    ("console_is_open", "i4"),
    ("text_count", "i4"),
    ("texts", np.dtype([("at_us", "i8"), ("end", "i4")], align=True), MAX_EVENTS),
    # The sketch's. Times are in cycles
    ("set_up_at", "i8"),
    ("loop_began_at", "i8"),
    ("loops", "i8"),               # how often loop() has returned
    ("rounds", "i8"),              # of reading and writing, in this call of loop()
    ("note_count", "i4"),
    ("notes", np.dtype([("kind", "i4"), ("site", "i4")]), MAX_NOTES),
    ("part_count", "i4"),
    ("parts", np.dtype([("kind", "i4"), ("pins", "i4", 4)]), MAX_PARTS),
    ("uses", np.dtype([("how", "i4"), ("order", "i4")]), signals.MAX_PINS),
    ("console_length", "u4"),
    ("console", "u1", CONSOLE_BYTES),
    ("text", "u1", TEXT_BYTES),    # of the serial events, end to end
], align=True)  # fmt: skip

_PLAIN = (
    "MAX_PINS MAX_CHANGES SHIELD_PORTS HIGH_FROM FLOATING PULLED_UP AGAINST_THE_PULL SERIAL_PIN POLLED_EVERY_US "
    "SERVO_STOP_US"
)
_SIGNALS = "INPUT OUTPUT INPUT_PULLUP PWM SERVO SHIELD POLLED SWITCHED"


def declaration(more: dict[str, int]) -> str:
    constants = (
        {name: getattr(signals, name) for name in _PLAIN.split()}
        | {f"SIGNAL_{name}": getattr(signals, name) for name in _SIGNALS.split()}
        | {"LEVEL_HIGH": signals.HIGH, "MAX_NOTES": MAX_NOTES, "MAX_PARTS": MAX_PARTS, "CONSOLE_BYTES": CONSOLE_BYTES}
        | {name: int(value) for kind in (Board, WiredTo, Note, Part, Use) for name, value in kind.__members__.items()}
        | more
    )
    return "\n".join(
        [
            "#pragma once\nnamespace trundle {",
            *(f"constexpr int {name} = {value};" for name, value in constants.items()),
            f"struct Shared {{ {' '.join(_fields(SHARED))} }};",
            f"static_assert(sizeof(Shared) == {SHARED.itemsize});",
            'extern Shared shared __asm__("trundle_shared");\n}\n',
        ]
    )


def _fields(record: Any) -> Iterator[str]:
    for name in record.names:
        base = record[name].base
        number = "float" if base.kind == "f" else f"{'u' * (base.kind == 'u')}int{8 * base.itemsize}_t"
        kind = f"struct {{ {' '.join(_fields(base))} }}" if base.names else number
        yield f"{kind} {name}{''.join(f'[{side}]' for side in record[name].shape)};"
