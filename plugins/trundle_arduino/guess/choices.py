"""One of several ways in which something may be wired."""

from typing import Any, NamedTuple

from trundle.runtime import BOARDS


class Choice(NamedTuple):
    cost: float
    """0 for the likeliest. About 1 is added for each thing that would be a mild surprise."""
    value: Any


def label(board: str, pin: int) -> int | str:
    """As a body's file has it."""
    name = BOARDS[board].label(pin)
    return pin if name.isdecimal() else name
