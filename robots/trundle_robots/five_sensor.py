from trundle_robots.bridge import Bridged

SENSORS = {"A0": -2, "A1": -1, "A2": 0, "A3": 1, "A4": 2}
"""For each pin, how far to the right the line is when that sensor sees it."""
WHITE = 150


class FiveSensor(Bridged):
    """Steers by the line's position under five analog sensors. Try it fast, with and without kd."""

    cruise: int = 150
    kp: float = 70
    kd: float = 5

    error = smoothed = 0.0
    last_us = 0

    def loop(self) -> None:
        weights = {place: max(self.analog_read(pin) - WHITE, 0) for pin, place in SENSORS.items()}
        if (total := sum(weights.values())) > 100:  # off the bar, the line is taken to be where it was
            self.error = sum(place * weight for place, weight in weights.items()) / total

        seconds, self.last_us = (self.micros() - self.last_us) / 1e6, self.micros()
        slope = (self.error - self.smoothed) / (0.015 + seconds)  # through a filter, for the sensors' noise
        self.smoothed += slope * seconds

        steer = self.kp * self.error + self.kd * slope
        self.drive(self.cruise + steer, self.cruise - steer)

    @property
    def internal_state(self) -> str:
        return f"error {self.error:+.2f}"
