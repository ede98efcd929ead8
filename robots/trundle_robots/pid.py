from trundle import RobotBase

SENSORS = {3: -3.0, 4: -1.0, 5: 0.0, 6: 1.0, 7: 3.0}
"""For each pin, how far to the right the line is when that sensor sees it."""


class Pid(RobotBase):
    """Steers by the line's position under all five sensors, with a PID controller."""

    first_sensor_pin = 3
    cruise: float = 160
    """How far the pulses are from the stop, in µs."""
    kp: float = 110
    ki: float = 10
    kd: float = 4

    def setup(self) -> None:
        self.error = self.smoothed = self.integral = 0.0
        self.last_us = 0

    def loop(self) -> None:
        dark = [place for pin, place in SENSORS.items() if not self.digital_read(pin)]
        if dark:  # between sensors, or off the bar, the line is taken to be where it was
            self.error = sum(dark) / len(dark)

        seconds = (self.micros() - self.last_us) / 1e6
        self.last_us += round(seconds * 1e6)
        self.integral = min(max(self.integral + self.error * seconds, -2), 2)
        # The error moves in jumps, so its slope is taken through a filter with a 50 ms time constant.
        slope = (self.error - self.smoothed) / (0.05 + seconds)
        self.smoothed += slope * seconds

        steer = self.kp * self.error + self.ki * self.integral + self.kd * slope
        self.motors_microseconds = round(1500 + self.cruise + steer), round(1500 - self.cruise + steer)

    @property
    def internal_state(self) -> str:
        return f"error {self.error:+.1f}, integral {self.integral:+.2f}"
