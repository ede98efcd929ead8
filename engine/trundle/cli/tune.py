"""`trundle tune` and `trundle sweep`."""

import json
from typing import TYPE_CHECKING, Any

import click

from trundle.cli.options import executor_options, json_option, simulation_options, tracks_option
from trundle.cli.terminal import print_rows, progress_bar, say
from trundle.errors import InputError
from trundle.text import command_line

if TYPE_CHECKING:
    from trundle.sim.results import Summary

_require_option = click.option("--require", metavar="SHARE", help="Of ok runs, on each track.  [0.95]")


def _arguments(options: dict[str, Any]) -> dict[str, Any]:
    pairs = [pair.partition("=") for pair in options.pop("params")]
    if len(params := {name.strip(): numbers for name, _, numbers in pairs}) < len(pairs):
        raise InputError("--param names the same parameter twice.")
    track = options.pop("track")
    return options | {"params": params, "tracks": [*[track] * bool(track), *options["tracks"]]}


def _figures(summary: "Summary", lap_s: float | None) -> str:
    from trundle.sim.report.verdict import headline

    return f"{headline(summary)}; {f'lap {lap_s:.2f} s' if lap_s else 'no lap'}"


@click.command(short_help="Search a robot's parameters for quick laps that stay stable.")
@click.option("--param", "params", multiple=True, metavar="NAME=LOW:HIGH", help="A parameter, speed, or body.KEY.")
@click.option("--trials", type=int, default=60, metavar="N", help="How many sets of values to try.  [60]")
@_require_option
@click.option("--runs", metavar="N", help="Of a trial on each track, unless it is hopeless sooner.  [50]")
@tracks_option
@click.option("--study", metavar="FILE.db", help="To keep it in, and resume from.  [one in trundle-results]")
@executor_options
@json_option
@simulation_options
def tune(as_json: bool, **options: Any) -> int:
    """Search for the values with the quickest laps that still have the required share of ok runs.

    The winner is confirmed on fresh seeds. If it is interrupted, the same command goes on where it was.
    """
    from trundle.sim.report.verdict import percent
    from trundle.sim.tuning import tune

    with progress_bar(wanted=options["sandbox"] != "off") as progress:
        result = tune.tune(progress=progress, **_arguments(options))
    if as_json:
        click.echo(json.dumps(result.to_dict(), indent=2))
    else:
        say(command_line(result.options), "green" if result.is_met else "yellow", bold=True)
        rows = [
            ("Before", _figures(result.before, result.before_lap_s)),
            ("After", _figures(result.after, result.after_lap_s)),
            ("Seed", f"{result.seed} for the search, and {result.fresh_seed} for these figures"),
            ("Trials", f"{result.trials}, of which {result.stopped_early} were stopped early"),
            ("Study", str(result.study)),
        ]
        print_rows(rows, "  ")
    if not result.is_met:
        say(
            f"That is not {percent(result.required)} ok with a lap on each track. Try other ranges, or more --trials.",
            err=True,
        )
    return 0 if result.is_met else 1


@click.command(short_help="Map one or two parameters on a grid: how fast before it fails?")
@click.option(
    "--param", "params", multiple=True, metavar="NAME=LOW:HIGH:COUNT", help="A parameter, speed, or body.KEY."
)
@_require_option
@click.option("--runs", metavar="N", help="At each point, on each track.  [50]")
@tracks_option
@click.option("--out", metavar="DIR", help="For the table and the plot.  [a new one; none with --json]")
@executor_options
@json_option
@simulation_options
def sweep(out: str | None, as_json: bool, **options: Any) -> int:
    """Run a batch, with the same seeds, at each point of a grid of one or two parameters."""
    from trundle.sim.report.folder import new_folder
    from trundle.sim.report.verdict import percent
    from trundle.sim.tuning import sweep

    with progress_bar(wanted=options["sandbox"] != "off") as progress:
        result = sweep.sweep(out=out or (None if as_json else new_folder()), progress=progress, **_arguments(options))
    if as_json:
        click.echo(json.dumps(result.to_dict(), indent=2))
    else:
        rows = [
            [*(f"{value:g}" for value in values.values()), percent(summary.share_ok), f"{lap_s:.2f}" if lap_s else ""]
            for values, summary, lap_s, _ in result.points
        ]
        print_rows([[*result.points[0].values, "Ok", "Lap, s"], *rows])
        say()
        best = command_line(result.options) if result.best else "none has that and a lap"
        files = [
            (name, str(result.folder / file))
            for name, file in (("Plot", sweep.PLOT), ("Table", sweep.TABLE))
            if result.folder
        ]
        print_rows([(f"Quickest with {percent(result.required)} ok", best), ("Seed", str(result.seed)), *files])
    return 0 if any(point.summary.ok for point in result.points) else 1
