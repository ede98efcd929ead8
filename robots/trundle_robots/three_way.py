from trundle import RobotBase, Servo

INNER_LEFT, CENTRE, INNER_RIGHT = 4, 5, 6


class ThreeWay(RobotBase):
    """Straight on, left or right, by the three middle sensors: the simplest follower."""

    first_sensor_pin = 3
    cruise: int = 100
    """How far the pulses are from the stop, in µs."""
    turn: int = 110
    """How much the inner wheel slows in a turn."""

    def setup(self) -> None:
        self.left, self.right = Servo(), Servo()
        self.fast, self.slow = self.cruise, self.cruise - self.turn
        self.drive(self.fast, self.fast)

    def loop(self) -> None:
        # A sensor reads False over the line. With none over it, the last command stands.
        if not self.digital_read(CENTRE):
            self.drive(self.fast, self.fast)
        elif not self.digital_read(INNER_LEFT):
            self.drive(self.slow, self.fast)
        elif not self.digital_read(INNER_RIGHT):
            self.drive(self.fast, self.slow)

    def drive(self, left: int, right: int) -> None:
        self.left.write_microseconds(1500 + left)
        self.right.write_microseconds(1500 - right)  # this servo is mounted the other way round

    @property
    def motors_microseconds(self) -> tuple[int, int]:
        return self.left.microseconds, self.right.microseconds

    @property
    def internal_state(self) -> str:
        left, right = self.left.microseconds - 1500, 1500 - self.right.microseconds
        return "straight on" if left == right else "turning left" if left < right else "turning right"
