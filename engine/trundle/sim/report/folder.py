"""The folder of files that a batch leaves."""

import io
import os
import time
from itertools import chain, count
from pathlib import Path

from trundle.errors import InputError
from trundle.files import check_writable, replacing
from trundle.sim.report.picture import Picture
from trundle.sim.report.tables import write_json, write_runs
from trundle.sim.results import Result

RESULTS = Path("trundle-results")
FILES = PICTURE, RUNS, RESULT, REPORT = "trajectories.png", "runs.csv", "result.json", "report.html"


def new_folder() -> Path:
    """One that does not exist yet, named after the time."""
    stamp = time.strftime("%Y-%m-%d_%H%M%S")
    names = chain([stamp], (f"{stamp}-{number}" for number in count(2)))
    return next(path for name in names if not os.path.exists(path := RESULTS / name))


def check_folder(folder: Path) -> None:
    check_writable(folder)
    for name in FILES:
        if (folder / name).is_dir():
            raise InputError(f"{folder / name}: cannot write it: this is a folder.")


def write_folder(folder: Path, result: Result, picture: Picture) -> None:
    from trundle.sim.report.page import render_page  # imports jinja2

    png = io.BytesIO()
    picture.finish(result).save(png, "PNG", compress_level=3)
    with replacing(folder / RESULT) as file:
        write_json(file, result)
    with replacing(folder / RUNS) as file:
        write_runs(file, result.runs)
    with replacing(folder / PICTURE, binary=True) as file:
        file.write(png.getvalue())
    with replacing(folder / REPORT) as file:
        file.write(render_page(result, png.getvalue()))
