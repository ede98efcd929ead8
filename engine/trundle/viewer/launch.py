"""What `trundle` and `trundle view` do."""

import math
import os
import time
from pathlib import Path
from typing import Any

from trundle.errors import InputError
from trundle.files import check_writable
from trundle.sim.settings import read_settings
from trundle.viewer.app import SCALES, App
from trundle.viewer.display import open_display
from trundle.viewer.simulator.bench import Bench
from trundle.viewer.simulator.export import write_png
from trundle.viewer.simulator.live import MAX_STEPS
from trundle.viewer.simulator.rig import load_rig
from trundle.viewer.simulator.view import SimulatorView


def start_screen() -> None:
    App(open_display()).run()


def simulator(
    options: dict[str, Any],
    settings: str | os.PathLike[str] | None = None,
    scale: float | None = None,
    screenshot: Path | None = None,
    at_s: float | None = None,
) -> None:
    """Open the window or, with `screenshot`, only save a picture of it as it would be at a time."""
    if scale is not None and not SCALES[0] <= scale <= SCALES[-1]:
        raise InputError(f"--scale must be from {SCALES[0]} to {SCALES[-1]}, not {scale:g}.")
    if at_s is not None and not 0 <= at_s < math.inf:
        raise InputError(f"--at must be a number of seconds from 0 up, not {at_s:g}.")
    if screenshot:
        if screenshot.suffix.lower() != ".png":
            raise InputError(f"{screenshot}: a screenshot's name must end in .png.")
        check_writable(screenshot.parent)
    rig = load_rig(read_settings(options, settings))
    if (at_s or 0) * 1e6 / rig.job.scene.model["dt"][0] > MAX_STEPS:
        raise InputError(f"--at {at_s:g} is past the {MAX_STEPS:,} steps that the window records.")
    app = App(open_display(scale, hidden=screenshot is not None))
    view = SimulatorView(app, Bench(rig))
    app.show(lambda _: view)
    view.bench.live.seek_time(round((at_s or 0) * 1e6))
    if screenshot is None:
        app.run()
        return
    try:
        app.frame()
        while view.animating:
            time.sleep(0.01)
            app.frame()
        time.sleep(0.15)  # for the last of what the robot printed
        app.frame()
        write_png(app.screen, screenshot)
    finally:
        view.close()
