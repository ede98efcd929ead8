"""The parts whose pins change faster than the world steps: RC sensors, a multiplexer, encoders and a sonar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from trundle.robot.signals import HIGH, LOW

if TYPE_CHECKING:
    from trundle.robot.board import Board

_ECHO_AFTER_US = 450


def readers(board: "Board") -> dict[int, Callable[[], int]]:
    """By pin, what gives its level at this moment."""
    wiring = board.wiring
    found: dict[int, Callable[[], int]] = {pin: partial(_discharging, board, pin) for pin in wiring.timed}
    if wiring.multiplexer:
        found[wiring.multiplexer[0]] = partial(_selected, board)
    for pins in wiring.encoders:
        found |= {pin: partial(_phase, board, pins[0], len(pins) == 2, index) for index, pin in enumerate(pins)}
    if wiring.sonar:
        found[wiring.sonar[1]] = partial(_echo, board)
    return found


def _since_high(board: "Board", pin: int) -> float:
    return board.clock[board.slot] - board.fell_at.get(pin, -float("inf"))


def _discharging(board: "Board", pin: int) -> int:
    return HIGH if _since_high(board, pin) < board.levels[pin] else LOW


def _selected(board: "Board") -> int:
    channel = sum(board.written.get(pin, False) << bit for bit, pin in enumerate(board.wiring.multiplexer[1:]))
    return max(board.levels[board.wiring.pin_count + channel], LOW)


def _phase(board: "Board", counted_on: int, quadrature: bool, index: int) -> int:
    """Going forward, A leads B."""
    count = board.levels[counted_on]
    return HIGH * ((count + 1 - index) // 2 % 2 if quadrature else count % 2)


def _echo(board: "Board") -> int:
    trigger, echo = board.wiring.sonar
    return HIGH if 0 <= _since_high(board, trigger) - _ECHO_AFTER_US < board.levels[echo] else LOW
