"""One run's pins and clock, as a Python robot sees them."""

from collections.abc import Callable, Iterable, Mapping, MutableSequence, Sequence
from enum import IntEnum
from typing import NoReturn

from trundle.robot import signals

Pin = int | str
Change = tuple[int, int, float, float]


class PinMode(IntEnum):
    INPUT = signals.INPUT
    OUTPUT = signals.OUTPUT
    INPUT_PULLUP = signals.INPUT_PULLUP


class PinError(Exception):
    """A pin was used in a way that would not work on a real board."""


class _Inputs(dict[Pin, bool]):
    """The digital level of each readable pin. Reading is one lookup; a miss is always an error."""

    __slots__ = ("board",)
    board: "Board"

    def __missing__(self, pin: Pin) -> NoReturn:
        self.board.number(pin)
        raise PinError(f"pin {pin} is an output, so it cannot be read")


class Board:
    """`clock[slot]` is the time in µs. Changes to the pins are left in `changes` for the world."""

    def __init__(
        self,
        pin_count: int,
        names: Mapping[str, int],
        slot: int,
        clock: MutableSequence[int],
        changes: dict[int, Change],
        wait: Callable[[int], None],
    ) -> None:
        self.slot, self.clock, self.wait = slot, clock, wait
        self._changes = changes
        self._pin_count = pin_count
        self._numbers: dict[Pin, int] = {pin: pin for pin in range(pin_count)}
        self._numbers.update(names.items())
        self._names = {pin: name for name, pin in names.items()}
        self.readable_as = [self._every_name(pin) for pin in range(pin_count)]  # empty for an output
        self.levels = [signals.FLOATING] * pin_count
        self.modes: dict[int, int] = {}  # of the pins that the robot has set up
        self._written: dict[Pin, bool] = {}  # of the pins that are plain outputs
        self.inputs = _Inputs.fromkeys(self._numbers, False)
        self.inputs.board = self  # type: ignore[attr-defined]

    def number(self, pin: Pin) -> int:
        try:
            return self._numbers[pin]
        except (KeyError, TypeError):
            names = list(self._names.values())
            raise PinError(
                f"there is no pin {pin!r}: the pins are 0 to {self._pin_count - 1}, and {names[0]!r} to {names[-1]!r}"
            ) from None

    def set_mode(self, pin: Pin, mode: PinMode) -> None:
        number = self.number(pin)
        if not isinstance(mode, PinMode):
            raise PinError(f"{mode!r} is not a pin mode: use PinMode.INPUT, .OUTPUT or .INPUT_PULLUP")
        if self.modes.get(number) != mode:
            self.drive(number, int(mode), 0)

    def write(self, pin: Pin, high: bool) -> None:
        if self._written.get(pin) is high:
            return
        number = self.number(pin)
        if number in self.inputs:
            raise PinError(f"pin {pin} is an input, so it cannot be written: set it to PinMode.OUTPUT first")
        self.drive(number, signals.OUTPUT, int(high))

    def read_level(self, pin: Pin) -> int:
        # As on an Arduino, a small number names the analog input of that number.
        number = self.number(f"A{pin}" if f"A{pin}" in self._numbers else pin)
        if number not in self._names:
            raise PinError(f"pin {pin} is not an analog input: those are {', '.join(self._names.values())}")
        high = self.inputs[number]
        return signals.HIGH * high if self.levels[number] == signals.FLOATING else self.levels[number]

    def claim(self, pin: Pin) -> int:
        """The number of a pin for PWM or a servo. As on an Arduino, these need no `pin_mode`."""
        number = self.number(pin)
        if number in self.inputs and (number in self.modes or self.levels[number] != signals.FLOATING):
            raise PinError(f"pin {pin} is an input, so it cannot be written")
        return number

    def drive(self, number: int, kind: int, value: int) -> None:
        """Set what a pin is and what it puts out."""
        self._changes[self.slot << 8 | number] = (self.slot, kind, number, value)
        if self.modes.get(number) == kind and kind != signals.OUTPUT:
            return
        self.modes[number] = kind
        names = self._every_name(number)
        for pin in names:
            self.inputs.pop(pin, None)
            self._written.pop(pin, None)
            if kind == signals.OUTPUT:
                self._written[pin] = bool(value)
        self.readable_as[number] = names if kind in (signals.INPUT, signals.INPUT_PULLUP) else ()
        sense([self], [(0, number, self.levels[number])])

    def _every_name(self, number: int) -> tuple[Pin, ...]:
        return (number, self._names[number]) if number in self._names else (number,)

    def move_sensors(self, first_pin: Pin) -> None:
        change = self.slot, signals.SENSORS_AT, self.number(first_pin), 0
        self._changes[self.slot << 8 | signals.MAX_PINS] = change


def sense(boards: Sequence[Board], news: Iterable[tuple[int, int, int]]) -> None:
    """Take new levels from the world, each as (index of the board, pin, level)."""
    for index, pin, level in news:
        board = boards[index]
        board.levels[pin] = level
        for name in board.readable_as[pin]:
            if level == signals.FLOATING:
                board.inputs[name] = board.modes.get(pin) == signals.INPUT_PULLUP
            else:
                board.inputs[name] = level >= signals.HIGH_FROM


def _loose_board() -> Board:
    """Outside a simulation, as in a unit test, a robot gets pins that are wired to nothing."""
    clock = [0]

    def wait(microseconds: int) -> None:
        clock[0] += microseconds

    return Board(32, {f"A{index}": 14 + index for index in range(8)}, 0, clock, {}, wait)


current: Callable[[], Board] = _loose_board
"""Gives the board of the run whose code is executing. The sandbox replaces it."""


def whole_number(value: float, what: str) -> int:
    """The value as C would store it in an integer: cut towards zero."""
    try:
        if -signals.MAX_VALUE <= value <= signals.MAX_VALUE:
            return int(value)
    except TypeError:
        raise TypeError(f"{what} must be a number, not {value!r}") from None
    raise ValueError(f"{what} must be a finite number no larger than a billion, not {value!r}")
