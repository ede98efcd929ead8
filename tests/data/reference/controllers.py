"""The controllers with which the original simulator made the reference figures."""

from trundle import RobotBase


class ThreeWay(RobotBase):
    first_sensor_pin = 3
    motors_microseconds = (1600, 1400)

    def loop(self):
        if not self.digital_read(5):
            self.motors_microseconds = (1600, 1400)
        elif not self.digital_read(4):
            self.motors_microseconds = (1490, 1400)
        elif not self.digital_read(6):
            self.motors_microseconds = (1600, 1510)


class Weighted(RobotBase):
    first_sensor_pin = 3
    error = 0

    def loop(self):
        dark = [60 * (pin - 5) for pin in range(3, 8) if not self.digital_read(pin)]
        if dark:
            self.error = sum(dark) / len(dark)
        self.motors_microseconds = (1600 + self.error, 1400 + self.error)


SCRIPT = {
    0: (1600, 1400), 300: (1550, 1350), 600: (1650, 1450), 900: (1600, 1600), 1200: (1400, 1600),
    1500: (1500, 1500), 1700: (1600, 1400), 4000: (1540, 1380), 13000: (1620, 1460), 22000: (1420, 1420),
    27000: (1440, 1560), 31000: (1400, 1540), 38000: (1500, 1400), 44000: (1560, 1442), 50000: (1700, 1400),
    57000: (1500, 1500),
}  # fmt: skip


class Scripted(RobotBase):
    def loop(self):
        self.motors_microseconds = SCRIPT[max(start for start in SCRIPT if start <= self.millis())]
