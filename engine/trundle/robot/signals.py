"""What can travel between a program and the world: the vocabulary of both sides of the pins."""

MAX_PINS = 72
"""Enough for an Arduino Mega."""

# What the world puts on a pin is a level from LOW to HIGH, as a 10-bit converter would read it.
FLOATING = -1
LOW = 0
HIGH = 1023
HIGH_FROM = 512

# What a program does is a change: (slot, kind, a, b). For the first five kinds, `a` is a pin.
INPUT = 0
OUTPUT = 1  # b: 0 or 1
INPUT_PULLUP = 2
PWM = 3  # b: duty, 0 to 255
SERVO = 4  # b: pulse in µs
WHEELS = 5  # a, b: pulses in µs that drive the wheels with no pins involved
SENSORS_AT = 6  # a: the pin of the leftmost sensor; the others follow it

SERVO_STOP_US = 1500
MAX_VALUE = 1_000_000_000
"""No value in a change is further from zero than this."""
