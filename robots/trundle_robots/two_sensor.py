from trundle_robots.bridge import Bridged


class TwoSensor(Bridged):
    """Keeps the line between the two sensors of an L298N kit, and turns towards the one that sees it."""

    cruise: int = 140
    outer: int = 170
    inner: int = -110

    def loop(self) -> None:
        left_dark, right_dark = self.digital_read("A0"), self.digital_read("A1")
        if left_dark == right_dark:  # the line is between them, or this is a crossing
            self.drive(self.cruise, self.cruise)
        elif left_dark:
            self.drive(self.inner, self.outer)
        else:
            self.drive(self.outer, self.inner)
