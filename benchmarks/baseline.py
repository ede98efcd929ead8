"""The baseline: the classic world and the three-way robot in plain Python, in one process.

It has the same noise as Trundle, and no sandbox or referee.
"""

import math
import random

from PIL import Image


class Servo:
    microseconds = 1500

    def write_microseconds(self, value):
        self.microseconds = value


class ThreeWay:
    def __init__(self):
        self.pins = [False] * 32
        self.left, self.right = Servo(), Servo()
        self.fast, self.slow = 100, -10
        self.drive(self.fast, self.fast)

    def digital_read(self, pin):
        return self.pins[pin]

    def loop(self):
        if not self.digital_read(5):
            self.drive(self.fast, self.fast)
        elif not self.digital_read(4):
            self.drive(self.slow, self.fast)
        elif not self.digital_read(6):
            self.drive(self.fast, self.slow)

    def drive(self, left, right):
        self.left.write_microseconds(1500 + left)
        self.right.write_microseconds(1500 - right)

    @property
    def motors_microseconds(self):
        return self.left.microseconds, self.right.microseconds


def simulate(image_path, start, runs, steps):
    """Returns the mean distance driven, in mm."""
    image = Image.open(image_path).convert("L")
    width, height = image.size
    light = [value > 128 for value in image.tobytes()]
    scale = 800 / max(width, height)
    sensors = list(enumerate((40, 12, 0, -12, -40), start=3))
    sin, cos, distance = math.sin, math.cos, 0.0
    for run in range(runs):
        chance = random.Random(run).random
        x, y = start[0] + 20 * chance() - 10, start[1] + 20 * chance() - 10
        heading = math.radians(start[2]) + chance() / 2 - 0.25
        robot = ThreeWay()
        pins = robot.pins
        for _ in range(steps):
            c, s = cos(heading), sin(heading)
            for pin, aside in sensors:
                column = round((x + 40 * c - aside * s) / scale)
                row = height - 1 - round((y + 40 * s + aside * c) / scale)
                reading = light[row * width + column] if 0 <= column < width and 0 <= row < height else True
                pins[pin] = reading != (chance() < 0.00001)
            robot.loop()
            left, right = robot.motors_microseconds
            seconds = (3 + int(7 * chance())) / 1000
            left = (left - 1520 + int(41 * chance())) * 0.75 * seconds
            right = (1520 - right - int(41 * chance())) * 0.75 * seconds
            turn, arc = (right - left) / 80, (left + right) / 2
            if turn:
                x += arc / turn * (sin(heading + turn) - s)
                y -= arc / turn * (cos(heading + turn) - c)
                heading += turn
            else:
                x, y = x + arc * c, y + arc * s
            distance += abs(arc)
    return distance / runs
