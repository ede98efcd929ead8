"""A robot's body: its wheels, sensors and wiring, as data."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, StrictInt, model_validator

from trundle.errors import InputError
from trundle.files import read_own_toml
from trundle.text import suggest
from trundle.validation import Model, Number, validate

MAX_SENSORS = 16
DEFAULT_BODY = "classic"
_PRESETS = Path(__file__).with_name("bodies")
# For each board: how many pins, the number of A0, and how many analog inputs.
_BOARDS = {"classic": (32, 14, 8), "uno": (20, 14, 6), "nano": (22, 14, 8), "mega": (70, 54, 16)}


class Motor(Model):
    servo: StrictInt | str
    invert: bool = False


class Motors(Model):
    left: Motor
    right: Motor


class Sensors(Model):
    kind: Literal["digital"] = "digital"
    pins: tuple[StrictInt | str, ...] = Field(min_length=1, max_length=MAX_SENSORS)
    """From left to right."""
    spacing_mm: Number | None = Field(default=None, gt=0, le=10_000)
    offsets_mm: tuple[Number, ...] | None = None
    """To the left of the middle."""
    distance_mm: Number = Field(gt=0, le=10_000)
    """Ahead of the axle."""
    dark: Literal["low", "high"] = "low"

    @property
    def offsets(self) -> tuple[float, ...]:
        middle = (len(self.pins) - 1) / 2
        return self.offsets_mm or tuple((middle - index) * (self.spacing_mm or 0) for index in range(len(self.pins)))


class Body(Model):
    size: Number = Field(default=1, gt=0, le=1000)
    speed: Number = Field(default=1, gt=0, le=1000)
    dt: Number = Field(default=6, ge=0.05, le=1000)

    board: Literal["classic", "uno", "nano", "mega"] = "uno"
    wheel_base_mm: Number = Field(gt=0, le=10_000)
    top_speed_mm_s: Number = Field(gt=0, le=100_000)
    """The speed of a wheel whose servo is 500 µs from its stop."""
    speed_limit: bool = True
    """Whether a pulse further out than that is no faster."""
    motors: Motors
    sensors: Sensors

    @property
    def pin_count(self) -> int:
        return _BOARDS[self.board][0]

    @property
    def pin_names(self) -> dict[str, int]:
        _, first, count = _BOARDS[self.board]
        return {f"A{index}": first + index for index in range(count)}

    def pin(self, name: int | str) -> int:
        number = self.pin_names.get(name.upper(), -1) if isinstance(name, str) else name
        if not 0 <= number < self.pin_count:
            raise ValueError(f"the {self.board} board has no pin {name!r}")
        return number

    @model_validator(mode="after")
    def _check_wiring(self) -> Self:
        sensors = self.sensors
        used = [self.pin(pin) for pin in (self.motors.left.servo, self.motors.right.servo, *sensors.pins)]
        if twice := [pin for pin in used if used.count(pin) > 1]:
            raise ValueError(f"pin {twice[0]} is used twice")
        if len(sensors.pins) > 1 and (sensors.spacing_mm is None) == (sensors.offsets_mm is None):
            raise ValueError("give the sensors either spacing_mm or offsets_mm")
        if len(sensors.offsets) != len(sensors.pins) or max(map(abs, sensors.offsets)) > 10_000:
            raise ValueError("sensors.offsets_mm needs a number for each pin, none beyond 10,000")
        return self


def is_body_file(path: Path) -> bool:
    return bool(read_own_toml(path).keys() & {"wheel_base_mm", "motors", "sensors"})


def load_body(name: str | None) -> Body:
    """A preset or a file."""
    name = DEFAULT_BODY if name is None else name
    presets = {path.stem: path for path in _PRESETS.glob("*.toml")}
    path = presets.get(name, Path(name))
    if not path.suffix and not path.is_file():
        raise InputError(f"{name}: no such body or file. {suggest(name, presets, 'bodies')}")
    return validate(Body, read_own_toml(path), lambda key: f"{path}: {key}")
