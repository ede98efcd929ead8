"""Every setting of a simulation. Options, settings files and Python keywords share these names."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from trundle.errors import InputError
from trundle.files import FORMAT, path_from, read_own_toml, replacing
from trundle.sim.kernel.layout import MAX_CHECKPOINTS
from trundle.validation import Model, Number, Whole, validate

NOISES = ("interval", "position", "sensors", "motors")
OF_THE_BATCH = frozenset({"runs", "run", "workers", "cluster", "require"})
"""The settings that make no difference to any one run."""
OF_THE_PICTURE = ("line", "colours", "page", "corners", "real_size")
"""The settings that say how to read a track's picture."""
GATES = ("start_gate", "checkpoints", "finish_gate")
MAX_RUNS = 1_000_000
MAX_STEPS = 20_000_000


def _name(value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not value or "\0" in os.fspath(value):
        raise ValueError("must be a name or a path")
    return os.fspath(value)


def _flat(value: Any) -> list[Any]:
    """The items of a text, or of lists in a list."""
    if isinstance(value, str):
        text = re.sub(r"[][()]", "", value).strip()
        return re.split(r"\s*[,;]\s*|\s+", text) if text else []
    return [item for part in value for item in _flat(part)] if isinstance(value, Iterable) else [value]


def _numbers(value: Any, count: int, word: str, form: str) -> tuple[float, ...] | None:
    if value is None:
        return None
    try:
        numbers = tuple(map(float, _flat(value)))
    except (TypeError, ValueError, OverflowError):
        numbers = ()
    if len(numbers) != count:
        raise ValueError(f"must be {word} numbers: {form}")
    if not all(abs(number) <= 1e6 for number in numbers):
        raise ValueError(f"must be {word} finite numbers, none beyond a million")
    return numbers


Name = Annotated[str, BeforeValidator(_name)]
ANY_CASE = BeforeValidator(lambda word: word.strip().lower().replace("gray", "grey") if isinstance(word, str) else word)
"""For one of a few words: people write "Uno" and "HIGH"."""
Pose = tuple[float, float, float]
"""x and y in mm, and the heading in degrees."""
Gate = tuple[float, ...]
"""x and y of each of its two ends."""


class _Shared(Model):
    """What a track's file and a body's may both say. A setting that is None is left to one of those."""

    size: Number | None = Field(default=None, gt=0, le=1000)
    speed: Number | None = Field(default=None, gt=0, le=1000)
    dt: Number | None = Field(default=None, ge=0.05, le=1000)
    start_within: Number = Field(default=30, ge=0, le=1_000_000)


class BodySettings(_Shared):
    """What a body's file may say too."""

    noise_position: Number = Field(default=10, ge=0, le=10_000)
    noise_heading: Number = Field(default=math.degrees(0.25), ge=0, le=180)
    noise_sensors: Number = Field(default=0.00001, ge=0, le=1)
    noise_motors: Whole = Field(default=20, ge=0, le=10_000)
    noise_mismatch: Number = Field(default=0.03, ge=0, le=0.9)
    noise_battery: Number = Field(default=0.1, ge=0, le=0.9)


class TrackSettings(_Shared):
    """What a track's file may say too."""

    track_size: Number = Field(default=800, ge=10, le=100_000)
    line_width: Number | None = Field(default=None, ge=0.5, le=1000)
    line: Annotated[Literal["auto", "dark", "light"], ANY_CASE] = "auto"
    colours: Annotated[Literal["auto", "grey", "light", "dark"], ANY_CASE] = "auto"
    page: Whole | None = Field(default=None, ge=1, le=100_000)
    corners: tuple[float, ...] | None = None
    real_size: tuple[float, ...] | None = None
    start: Pose | None = None
    start_gate: Gate | None = None
    finish_gate: Gate | None = None
    checkpoints: tuple[Gate, ...] = ()
    sensor_distance: Number | None = Field(default=None, ge=-10_000, le=10_000)
    duration: Number = Field(default=60, gt=0, le=86_400)
    lost_after: Number = Field(default=2, gt=0, le=1_000_000)
    stalled_after: Number = Field(default=5, gt=0, le=1_000_000)

    @field_validator("start_gate", "finish_gate", mode="before")
    @classmethod
    def _read_gate(cls, value: Any) -> Gate | None:
        """An empty one takes a track's own away."""
        if value is None or value in ("", "none", [], ()):
            return None if value is None else ()
        ends = _numbers(value, 4, "four", "X,Y of one end and X,Y of the other")
        if ends and ends[:2] == ends[2:]:
            raise ValueError("must have its two ends apart")
        return ends

    @field_validator("checkpoints", mode="before")
    @classmethod
    def _read_checkpoints(cls, value: Any) -> list[Gate]:
        numbers = _flat(() if value == "none" else value)
        if len(numbers) % 4 or len(numbers) > 4 * MAX_CHECKPOINTS:
            raise ValueError(f"must be four numbers for each of up to {MAX_CHECKPOINTS} gates")
        return [cls._read_gate(numbers[first : first + 4]) or () for first in range(0, len(numbers), 4)]

    @field_validator("start", mode="before")
    @classmethod
    def _read_pose(cls, value: Any) -> tuple[float, ...] | None:
        return _numbers(value, 3, "three", "X,Y,DEGREES")

    @field_validator("corners", mode="before")
    @classmethod
    def _read_corners(cls, value: Any) -> tuple[float, ...] | None:
        return _numbers(value, 8, "eight", "X,Y for each of four corners")

    @field_validator("real_size", mode="before")
    @classmethod
    def _read_real_size(cls, value: Any) -> tuple[float, ...] | None:
        sides = _numbers(value.lower().replace("x", " ") if isinstance(value, str) else value, 2, "two", "WIDTH,HEIGHT")
        if sides and not 50 <= min(sides) <= max(sides) <= 20_000:
            raise ValueError("must be in mm, from 50 to 20,000")
        return sides


class Settings(BodySettings, TrackSettings):
    robot: Name = "three-way"
    track: Name = "oval"
    body: Name | None = None
    wiring: Name | None = None
    alone: bool = False
    set: dict[str, Any] = Field(default_factory=dict)
    sandbox: Literal["auto", "require", "off"] = "auto"
    timeout: Number = Field(default=1.5, ge=0.1, le=3600)

    noise: tuple[str, ...] = NOISES
    noise_interval: Number | None = Field(default=None, ge=0, le=1000)
    point_spacing: Number = Field(default=100, gt=0, le=86_400_000)

    seed: Whole | None = Field(default=None, ge=0, le=2**53)
    runs: Whole = Field(default=50, gt=0, le=MAX_RUNS)
    run: Whole | None = Field(default=None, ge=0, le=MAX_RUNS - 1)
    workers: Whole | None = Field(default=None, gt=0, le=256)
    cluster: Name | None = None
    require: Number | None = Field(default=None, ge=0, le=1)

    @field_validator("noise", mode="before")
    @classmethod
    def _read_noises(cls, value: Any) -> tuple[str, ...]:
        if isinstance(value, bool):
            value = "all" if value else "none"
        words = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
        if isinstance(words, list | tuple | set | frozenset):
            names = {str(word).lower() for word in words}
            if names <= {*NOISES, "all"} or names == {"none"}:
                return tuple(name for name in NOISES if names & {name, "all"})
        raise ValueError(f"must be all, none, or some of {','.join(NOISES)}")

    def given(self) -> dict[str, Any]:
        """The settings that were given, as against left to their defaults."""
        return {key: getattr(self, key) for key in type(self).model_fields if key in self.model_fields_set}

    def but(self, **changes: Any) -> "Settings":
        """With some changed and checked. One changed to None is no longer given."""
        return read_settings(self.given() | changes)


def stretched(values: Mapping[str, Any], factor: float) -> dict[str, Any]:
    """Those of the settings that are places on the track, moved with it as it is scaled."""

    def scaled(numbers: Iterable[float]) -> tuple[float, ...]:
        return tuple(number if factor == 1 else round(number * factor, 1) for number in numbers)

    moved: dict[str, Any] = {key: scaled(values[key]) for key in ("start_gate", "finish_gate") if values.get(key)}
    if values.get("checkpoints"):
        moved["checkpoints"] = tuple(map(scaled, values["checkpoints"]))
    if start := values.get("start"):
        moved["start"] = *scaled(start[:2]), start[2]
    return moved


def option_name(key: str) -> str:
    return key.upper() if key in ("robot", "track") else "--" + key.replace("_", "-")


def read_pairs(pairs: Sequence[str]) -> dict[str, str] | None:
    """The values of `--set`."""
    if unpaired := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"--set {unpaired[0]}: write it as NAME=VALUE.")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)} or None


def read_settings(options: Mapping[str, Any], file: str | os.PathLike[str] | None = None) -> Settings:
    """Options laid over a settings file. An option that is None was not given."""
    given = {key: value for key, value in options.items() if value is not None}
    chosen = validate(Settings, given, option_name).given()
    saved = _read_file(Path(file)) if file is not None else {}
    if {"line_width", "track_size"} <= chosen.keys():
        raise InputError("--track-size and --line-width each set the track's scale. Give only one.")
    for key in ("line_width", "track_size") if chosen.keys() & {"line_width", "track_size"} else ():
        saved.pop(key, None)
    if "set" in saved and "set" in chosen:
        chosen["set"] = saved["set"] | chosen["set"]
    return Settings(**(saved | chosen))


def _read_file(path: Path) -> dict[str, Any]:
    saved = validate(Settings, read_own_toml(path), lambda key: f"{path}: {key}").given()
    if "track_size" in saved:
        saved.pop("line_width", None)
    for key in _paths_among(saved):
        saved[key] = os.path.join(path.parent, saved[key].replace("\\", "/"))  # unlike Path, this keeps "./"
    return saved


def save_settings(settings: Settings, path: Path) -> None:
    """The robot, the track and whatever else was given, as a file that `read_settings` reads."""
    import tomlkit

    values = {"robot": settings.robot, "track": settings.track} | settings.given()
    for key in _paths_among(values):
        relative = path_from(path.parent, values[key])
        values[key] = relative if _paths_among({key: relative}) else f"./{relative}"
    with replacing(path) as file:
        tomlkit.dump({"format": FORMAT, **values}, file)


def _paths_among(values: Mapping[str, Any]) -> list[str]:
    """In a file, a path is relative to the file. A plain name or a URL is no path."""
    texts = {key: values[key] for key in ("robot", "track", "body", "wiring") if key in values}
    return [key for key, text in texts.items() if re.search(r"[./\\]", text) and not re.match(r"\w{2,}:", text)]


def for_single_run(given: Settings) -> Settings:
    """One run has no noise, unless it is asked for or the run is a batch's."""
    if given.run is not None and given.seed is None:
        raise InputError("--run replays a run of a batch, so it needs that batch's --seed too.")
    if given.run is None and "noise" not in given.model_fields_set:
        return given.but(noise=())
    return given
