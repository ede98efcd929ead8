from trundle import PinMode
from trundle_robots.bridge import Bridged

SENSORS: tuple[int | str, ...] = "A0", "A1", "A2", "A3", "A4", "A5", 11, 12
BUTTON, STANDBY = 2, 8


class EightSensor(Bridged):
    """Calibrates eight RC sensors until its button is pressed, and then races with a PD controller."""

    motors = (7, 6, 9), (4, 5, 10)
    cruise: int = 100
    kp: float = 35
    kd: float = 1.5

    error = smoothed = 0.0

    def setup(self) -> None:
        super().setup()
        self.pin_mode(BUTTON, PinMode.INPUT_PULLUP)
        self.pin_mode(STANDBY, PinMode.OUTPUT)
        seen: dict[int | str, list[int]] = {pin: [self.rc_read(pin)] for pin in SENSORS}
        while self.digital_read(BUTTON):
            for pin, times in seen.items():
                times.append(self.rc_read(pin))
            self.delay(5)
        self.ranges = [(pin, min(times), max(times) - min(times) + 1) for pin, times in seen.items()]
        self.digital_write(STANDBY, True)
        self.last_us = self.micros()

    def loop(self) -> None:
        total = moment = 0.0
        for index, (pin, white, span) in enumerate(self.ranges):
            if (darkness := (self.rc_read(pin) - white) / span - 0.1) > 0:
                total += darkness
                moment += darkness * (index - 3.5)
        if total > 0.2:  # off the bar, the line is taken to be where it was
            self.error = moment / total

        seconds, self.last_us = (self.micros() - self.last_us) / 1e6, self.micros()
        slope = (self.error - self.smoothed) / (0.005 + seconds)
        self.smoothed += slope * seconds

        steer = self.kp * self.error + self.kd * slope
        self.drive(self.cruise + steer, self.cruise - steer)

    @property
    def internal_state(self) -> str:
        return f"error {self.error:+.2f}"
