"""Telling a sketch's core what its board is, and what is wired to it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trundle import InputError
from trundle.runtime import BOARDS, Body
from trundle_arduino.shared import SHARED, TEXT_BYTES, Board, WiredTo

_NANO_ANALOG_ONLY = [20, 21]


def bare_board(name: str, serial: Sequence[tuple[int, str]]) -> Any:
    """As a `SHARED`. `serial` is as in `Wiring`."""
    shared, board = np.zeros(1, SHARED)[0], BOARDS[name]
    shared["board"] = Board[name.upper()]
    shared["pin_count"], shared["first_analog"] = board.pin_count, board.first_analog
    shared["has_pwm"][list(board.pwm)] = True
    shared["encoder_pins"] = -1
    sent = b""
    for index, (at_us, text) in enumerate(serial):
        sent += text.encode(errors="replace")
        shared["texts"][index], shared["text_count"] = (at_us, len(sent)), index + 1
    if len(sent) > TEXT_BYTES:
        raise InputError(f"The body's serial events have more than the limit of {TEXT_BYTES:,} bytes.")
    shared["text"][: len(sent)] = np.frombuffer(sent, np.uint8)
    return shared


def wired_board(body: Body) -> Any:
    shared, wiring = bare_board(body.board, body.wiring.serial), body.wiring
    wired_to = shared["wired_to"]
    if body.board == "nano":
        wired_to[_NANO_ANALOG_ONLY] = WiredTo.ANALOG_ONLY
    for motor in body.motors.both:
        for key, pin in body.motors.pins_of(motor).items():
            wired_to[body.pins.pin(pin)] = WiredTo.SERVO_MOTOR if key == "servo" else WiredTo.MOTOR
    wired_to[list(wiring.timed)] = WiredTo.RC_SENSOR
    if wiring.multiplexer:
        signal, *select = wiring.multiplexer
        wired_to[signal] = WiredTo.MULTIPLEXER
        shared["select_count"], shared["select_pins"][: len(select)] = len(select), select
    for side, pins in enumerate(wiring.encoders):
        wired_to[list(pins)] = WiredTo.ENCODER
        shared["has_encoders"], shared["encoder_pins"][side, : len(pins)] = True, pins
    if wiring.sonar:
        shared["trigger_pin"], wired_to[wiring.sonar[1]] = wiring.sonar[0], WiredTo.ECHO
    return shared
