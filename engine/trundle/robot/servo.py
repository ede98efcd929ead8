"""A stand-in for the Arduino library's Servo."""

from trundle.robot import board, signals
from trundle.robot.board import Board, Pin, whole_number


class Servo:
    """A continuous-rotation servo: it stands at 1500 µs and turns faster the further from that."""

    STOP_MICROSECONDS = signals.SERVO_STOP_US

    def __init__(self) -> None:
        self.microseconds = signals.SERVO_STOP_US
        """The last pulse width written."""
        self._board: Board | None = None
        self._pin = 0

    def attach(self, pin: Pin) -> None:
        """Send the pulses out on a pin. A robot that has `motors_microseconds` need not."""
        self._pin = board.current().claim(pin)
        self._board = board.current()
        self._board.drive(self._pin, signals.SERVO, self.microseconds)

    def write_microseconds(self, value: float) -> None:
        if value != self.microseconds:
            if type(value) is not int or value < 0 or value > 10_000:  # the usual kind needs no closer look
                value = whole_number(value, "a servo's pulse")
            self.microseconds = value
            if self._board:
                self._board.drive(self._pin, signals.SERVO, self.microseconds)
