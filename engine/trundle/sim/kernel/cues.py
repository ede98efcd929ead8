"""What a person does during a run, at its time."""

from trundle.jit import Record, inline
from trundle.sim.kernel.layout import HOLD_OVER, LET_GO, LEVEL, READY
from trundle.sim.kernel.notes import note
from trundle.sim.kernel.referee import wait
from trundle.sim.kernel.sensing import put

_AT_REST_US = 500_000


@inline
def follow_cues(model: Record, run: Record) -> None:
    while run.next_cue < model.cue_count and model.cues[run.next_cue].time <= run.time:
        cue = model.cues[run.next_cue]
        run.next_cue += 1
        if cue.kind == LEVEL:
            put(run, cue.pin, int(cue.a))
        elif cue.kind == READY:
            if run.laps == 0 and run.time - run.driven_at >= _AT_REST_US:  # it moved only to calibrate
                wait(run)
        else:
            if run.held:
                run.x, run.y = run.picked_up[1], run.picked_up[2]
            note(run, run.picked_up)
            wait(run)
            run.held = cue.kind != LET_GO
            run.held_over = cue.a if cue.kind == HOLD_OVER else -1.0
            run.sweep[0], run.sweep[1] = (cue.a, cue.b) if cue.b > 0 else (0.0, 1.0)
