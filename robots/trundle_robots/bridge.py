from trundle import PinMode, RobotBase


class Bridged(RobotBase):
    """What the robots with an H-bridge share."""

    motors = (7, 8, 9), (4, 5, 10)
    """IN1, IN2 and ENABLE, of the left and of the right."""

    def setup(self) -> None:
        for pin in (*self.motors[0], *self.motors[1]):
            self.pin_mode(pin, PinMode.OUTPUT)

    def drive(self, left: float, right: float) -> None:
        """Each from -255 to 255."""
        for (in1, in2, enable), speed in (self.motors[0], left), (self.motors[1], right):
            self.digital_write(in1, speed > 0)
            self.digital_write(in2, speed < 0)
            self.analog_write(enable, abs(speed))
