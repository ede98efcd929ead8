"""Writing the referee's rules into the record that the world step reads."""

import math
from typing import Any

import numpy as np

from trundle.errors import InputError
from trundle.sim.body.model import Body
from trundle.sim.kernel import layout
from trundle.sim.track.centreline import Centreline


def bar_radius(record: Any) -> float:
    """From the middle of the axle to the ends of the sensor bar."""
    return math.hypot(record["bar_ahead"], record["bar_half"])


def describe_rules(record: Any, line: Centreline, body: Body, values: dict[str, Any]) -> None:
    """The referee's distances follow the robot's size, but stay small beside the line's length."""
    width, length = (pixels * record["mm_per_pixel"] for pixels in (line.width, line.length))
    radius = bar_radius(record)
    for key in ("lost_after", "stalled_after", "start_within"):
        record[key] = round(values[key] * 1e6)
    cues = [event.at_s if event.pin is not None else event.until_s or 0 for event in body.events if event.is_cue]
    record["waits"], record["last_cue"] = bool(cues or values["start_within"]), round(max(cues, default=0) * 1e6)
    record["reach"] = record["bar_half"] + width + 2 * record["mm_per_cell"]
    record["slack"] = min(2 * radius + 3 * width, length / 8)
    record["turn_back"] = min(2 * radius + 2 * width, length / 3)
    record["crumb_spacing"] = max(min(radius / 4, length / layout.CRUMBS), 2)
    record["path_spacing"] = max(round(values["point_spacing"] * 1000), 1)

    start, finish, checkpoints = values["start_gate"], values["finish_gate"], values["checkpoints"]
    if start or finish:
        gates = [*filter(None, [start]), *checkpoints, finish or start]
        record["has_start_gate"], record["has_finish_gate"] = bool(start), bool(finish)
        record["gate_count"], record["gates"][: len(gates)], record["finish"] = len(gates), gates, gates[-1]
    elif checkpoints:
        raise InputError("Checkpoints need a start gate or a finish gate as well.")
    elif len(line.ends) == 2:
        record["finish"] = np.tile(_far_end(record, line), 2)
    else:
        return
    record["parking"] = radius + 2 * width


def _far_end(record: Any, line: Centreline) -> Any:
    """The end that the robot faces, or with forks on the way, the one that it starts further from."""
    (x, y, heading), scale = record["start"], record["mm_per_pixel"]
    if len(line.strokes) > 2:
        return line.ends[np.hypot(*(line.ends * scale - (x, y)).T).argmax()] * scale
    along = line.tangents[np.hypot(*(line.points * scale - (x, y)).T).argmin()]
    return line.points[-1 if along @ (math.cos(heading), math.sin(heading)) > 0 else 0] * scale
