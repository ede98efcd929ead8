"""A stand-in for the Arduino library's Servo."""

from trundle.robot import board, signals
from trundle.robot.board import Board, Pin, whole_number


class Servo:
    """A continuous-rotation servo: it stands at 1500 µs and turns faster the further from that."""

    STOP_MICROSECONDS = signals.SERVO_STOP_US

    def __init__(self) -> None:
        self.microseconds = signals.SERVO_STOP_US
        """The last pulse width written."""
        self._wire: tuple[Board, int] | None = None

    def attach(self, pin: Pin) -> None:
        """Send the pulses out on a pin. A robot that has `motors_microseconds` need not."""
        attached_to = board.current()
        self._wire = attached_to, attached_to.claim(pin)
        self._send()

    def write_microseconds(self, value: float) -> None:
        if value != self.microseconds:
            self.microseconds = whole_number(value, "a servo's pulse")
            self._send()

    def _send(self) -> None:
        if self._wire:
            attached_to, number = self._wire
            attached_to.drive(number, signals.SERVO, self.microseconds)
