"""`trundle view`."""

from pathlib import Path
from typing import Any

import click

from trundle.cli.options import run_option, simulation_options


@click.command(short_help="Watch a robot live in a window.")
@run_option
@click.option("--screenshot", type=Path, metavar="FILE.png", help="Save a picture of the window; needs no display.")
@click.option("--at", type=float, metavar="SECONDS", help="Open the run at this time.  [0]")
@click.option("--scale", type=float, metavar="FACTOR", help="The size of the interface.  [1, or 2 on a 4K screen]")
@simulation_options
def view(screenshot: Path | None, at: float | None, scale: float | None, settings: str | None, **options: Any) -> None:
    """Watch ROBOT on TRACK in a window, place it by hand, and see a batch on the track.

    The live run has no noise, unless --noise is given or --seed and --run replay a run of a batch.
    """
    from trundle.viewer import launch

    launch.simulator(options, settings, scale, screenshot, at)
