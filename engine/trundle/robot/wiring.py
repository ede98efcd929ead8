"""What a program's side must know of the body, to act as its parts do between two steps of the world."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Wiring(NamedTuple):
    pin_count: int
    names: Mapping[str, int]
    """Of the analog inputs."""
    sensor_count: int = 0
    """In the first row."""
    timed: Sequence[int] = ()
    """The pins of RC sensors. The level of each is the µs that it takes to discharge."""
    multiplexer: Sequence[int] = ()
    """Its signal pin, and then those that select. The level of channel n is that of pin `pin_count + n`."""
    encoders: Sequence[Sequence[int]] = ()
    """The pins of the left and of the right one. The level of the first of each is its count."""
    sonar: Sequence[int] = ()
    """The distance sensor's trigger and echo. The level of the echo is its length in µs."""
    serial: Sequence[tuple[int, str]] = ()
    """Text, with the time at which it is sent."""
