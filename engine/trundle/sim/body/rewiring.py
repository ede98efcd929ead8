"""A body with another's wiring: a class has one kind of robot, and each student plugs it together in their own way."""

import os
from pathlib import Path
from typing import Any

from trundle.errors import InputError
from trundle.files import parse_own_toml, read_own_toml
from trundle.sandbox.gather import read_archive
from trundle.sim.body.load import describes_a_body, with_preset
from trundle.sim.body.model import Body
from trundle.sim.body.sensors import Row, as_list
from trundle.validation import validate

_OF_THE_BODY = "board", "encoders", "distance_sensor", "events"
_OF_A_READING = {"kind", "dark", "light_level", "dark_level", "multiplexer"}


def wiring_in(place: str) -> dict[str, Any] | None:
    """The keys of a body's file, or of the first such file in a folder or an archive."""
    path = Path(place)
    if path.suffix.lower() in (".zip", ".whl") and not path.is_dir():
        files = {name: data for name, data in sorted(read_archive(path).items()) if name.endswith(".toml")}
        found = (parse_own_toml(data, f"{path}: {name}") for name, data in files.items() if _may_be_one(name))
    elif path.is_dir():
        inside = sorted(one for one in path.glob("*.toml") if _may_be_one(one.name) and not os.path.islink(one))
        found = (read_own_toml(one) for one in inside)
    else:
        return read_own_toml(path)
    return next(filter(describes_a_body, found), None)


def rewired(body: Body, place: str, duration_s: float) -> Body:
    """It keeps its lengths, speed, lag, grip and noise, whatever the other file says."""
    if (own := wiring_in(place)) is None:
        raise InputError(f"{place}: there is no body's file in it.")
    own, keys = with_preset(own, place), body.model_dump(exclude_unset=True)
    keys |= {key: own[key] for key in _OF_THE_BODY if key in own}
    if isinstance(motors := own.get("motors"), dict):
        kept = {
            key: value
            for key, value in keys["motors"].items()
            if key == "driver" or (key != "standby" and key not in motors)
        }
        keys["motors"] = motors | kept
    if "sensors" in own:
        rows = as_list(own["sensors"])
        keys["sensors"] = [_row(row, wires) for row, wires in zip(body.sensors, rows, strict=False)] + [
            *keys["sensors"][len(rows) :]
        ]
    new = validate(Body, keys, lambda key: f"{place}: {key}")
    # The referee waits for events, so late ones would spare a robot from being judged at all.
    if "events" in own and any((event.until_s or event.at_s) > duration_s / 2 for event in new.events if event.is_cue):
        raise InputError(f"{place}: its events must be over in the first half of a run, which is {duration_s / 2:g} s.")
    return new


def _may_be_one(name: str) -> bool:
    return not name.endswith("pyproject.toml")


def _row(row: Row, wires: Any) -> Any:
    """With another number of sensors, they are spread over the same width."""
    if not isinstance(wires, dict):
        return wires
    keys = row.model_dump(exclude_unset=True)
    if wires.keys() & _OF_A_READING:
        is_same_kind = str(wires.get("kind", "digital")).lower() == row.kind
        keys = {
            key: value
            for key, value in keys.items()
            if key not in _OF_A_READING and (is_same_kind or key != "read_noise")
        }
    keys |= {key: wires[key] for key in wires.keys() & {"pins", *_OF_A_READING}}
    if (count := len(as_list(keys["pins"]))) != len(row.pins):
        keys.pop("offsets_mm", None)
        width = max(row.offsets) - min(row.offsets)
        keys |= {"distance_mm": row.distance, "spacing_mm": width / max(count - 1, 1) or 10}
    return keys
