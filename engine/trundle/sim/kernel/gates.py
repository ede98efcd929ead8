"""Timing a run between gates, and parking at the finish. It is the middle of the sensor bar that crosses a gate."""

from trundle.jit import Array, Record, inline
from trundle.sim.kernel.ground import bar_middle, length
from trundle.sim.kernel.layout import OK, SHORTCUT, WRONG_WAY
from trundle.sim.kernel.notes import end_lap, fail, note

_PARKED_US = 1_000_000


@inline
def pass_gates(model: Record, run: Record, laps: Array, dt: int) -> None:
    """Only three gates matter at a time: the one behind, the next, and the last."""
    x, y = bar_middle(model, run)
    last = model.gate_count - 1
    side, _ = _crossing(model.gates[max(run.next_gate - 1, 0)], run, x, y)
    if run.next_gate > 0 and side == -run.gate_side and run.went_back[0] == 0:
        note(run, run.went_back)
    elif run.went_back[0] > 0:
        if side == run.gate_side:
            run.went_back[0] = 0.0
        elif length(run.x - run.went_back[1], run.y - run.went_back[2]) > model.turn_back:
            fail(model, run, WRONG_WAY, run.went_back)
            run.lap_start = -1.0
    else:
        side, ago = _crossing(model.gates[run.next_gate], run, x, y)
        if side != 0 and run.next_gate < last:
            if run.next_gate == 0 and model.has_start_gate:
                run.lap_start, run.lap_distance, run.start_side = run.time - dt * ago, run.distance, side
            run.next_gate, run.gate_side = run.next_gate + 1, side
        side, ago = _crossing(model.gates[last], run, x, y)
        if side != 0 and _under_way(model, run):
            _cross_last(model, run, laps, side, run.time - dt * ago)
    run.bar_was[0], run.bar_was[1] = x, y


@inline
def _cross_last(model: Record, run: Record, laps: Array, side: float, time: float) -> None:
    if not model.has_finish_gate and side != run.start_side:
        note(run, run.went_back)
        run.next_gate, run.gate_side = 1, run.start_side
        return
    if run.next_gate < model.gate_count - 1:
        if run.outcome == OK:
            run.missed_gate = run.next_gate + 1 - model.has_start_gate
        note(run, run.jumped)
        fail(model, run, SHORTCUT, run.jumped)
        run.lap_start = -1.0
    end_lap(run, laps, time)
    run.finished = model.has_finish_gate
    run.next_gate, run.gate_side = 1, side


@inline
def _under_way(model: Record, run: Record) -> bool:
    """The finish may lie on the start, or just past it."""
    return bool((run.next_gate > 0 or not model.has_start_gate) and run.distance - run.lap_distance > model.turn_back)


@inline
def _crossing(gate: Array, run: Record, x: float, y: float) -> tuple[float, float]:
    """To which side the bar has crossed since the last look, or 0; and what share of that time ago."""
    along_x, along_y = gate[2] - gate[0], gate[3] - gate[1]
    before = along_x * (run.bar_was[1] - gate[1]) - along_y * (run.bar_was[0] - gate[0])
    now = along_x * (y - gate[1]) - along_y * (x - gate[0])
    if (before < 0) == (now < 0):
        return 0.0, 0.0
    ago = now / (now - before)
    at = along_x * (x + (run.bar_was[0] - x) * ago - gate[0]) + along_y * (y + (run.bar_was[1] - y) * ago - gate[1])
    return (0.0 if not 0 <= at <= along_x * along_x + along_y * along_y else -1.0 if now < 0 else 1.0), ago


@inline
def park(model: Record, run: Record, laps: Array) -> None:
    """A robot that stops at the finish has finished, even if it stops just short."""
    if run.time - run.driven_at < min(_PARKED_US, model.stalled_after // 2):
        return
    x, y = bar_middle(model, run)
    ends = model.finish
    along_x, along_y = ends[2] - ends[0], ends[3] - ends[1]
    share = (along_x * (x - ends[0]) + along_y * (y - ends[1])) / (along_x * along_x + along_y * along_y + 1e-9)
    share = min(max(share, 0.0), 1.0)
    if length(x - ends[0] - share * along_x, y - ends[1] - share * along_y) > model.parking:
        return
    if _under_way(model, run) and run.next_gate >= model.gate_count - 1 and run.went_back[0] == 0:
        run.finished = True
        if model.gate_count > 0 and run.distance - run.lap_distance > 2 * model.parking:
            end_lap(run, laps, float(run.driven_at))
    run.finished |= run.laps > 0
