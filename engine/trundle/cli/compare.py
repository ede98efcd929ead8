"""`trundle compare`."""

from typing import Any

import click

from trundle.cli.options import executor_options, json_option, settings_options, tracks_option
from trundle.cli.terminal import print_json, print_rows, progress_bar, say


@click.command(short_help="Rank robots, or grade a folder of them, on the same seeds.")
@click.argument("robots", metavar="ROBOT_OR_FOLDER...", nargs=-1, required=True)
@tracks_option
@click.option("--runs", metavar="N", help="Of each robot on each track.  [50]")
@click.option("--csv", metavar="FILE", help="For the marks.")
@click.option("--out", metavar="DIR", help="For the marks and the report.  [a new one; none with --json]")
@executor_options
@json_option
@settings_options
def compare(out: str | None, as_json: bool, **options: Any) -> int:
    """Run robots with the same noise, and rank them by their share of ok runs and then by lap time.

    In a class's folder, or one zip of it, each file, folder, wheel or zip is one author's. All of those drive
    --body, and a body file of their own gives only their wiring.
    Nothing runs unconfined unless --sandbox says so.
    """
    from trundle.sim.contest import compare, report
    from trundle.sim.report.folder import REPORT, new_folder

    with progress_bar(wanted=options["sandbox"] != "off") as progress:
        result = compare.compare(out=out or (None if as_json else new_folder()), progress=progress, **options)
    if as_json:
        print_json(**result.to_dict())
    else:
        print_rows([report.HEADINGS, *map(report.cells, result.entries)])
        say()
        if causes := [(one.robot, report.short_cause(one)) for one in result.entries if one.likely_cause]:
            print_rows(causes)
            say()
        files = [("Report", REPORT), ("Marks", report.MARKS)]
        print_rows(
            [("Seed", str(result.seed)), *((name, str(result.folder / file)) for name, file in files if result.folder)]
        )
    return 0 if any(entry.summary and entry.summary.ok for entry in result.entries) else 1
