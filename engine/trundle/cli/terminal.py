"""Printing. All text goes out as plain text: neither rich nor the terminal may obey what a user wrote."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import click

from trundle.files import FORMAT
from trundle.text import printable


def say(text: str = "", colour: str | None = None, *, bold: bool = False, err: bool = False) -> None:
    click.secho(printable(text), fg=colour, bold=bold or None, err=err)


def print_rows(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Columns, never wrapped, so that a command or a path can be copied."""
    cells = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        first, *rest = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        click.echo(f"{indent}{click.style(first, bold=True)}  {'  '.join(rest).rstrip()}")


def print_json(**fields: object) -> None:
    click.echo(json.dumps({"format": FORMAT, **fields}, indent=2))


@contextmanager
def progress_bar(*, wanted: bool = True) -> Iterator[Callable[[float, int], None] | None]:
    """On stderr, if that is a terminal. It appears with the first report, and leaves no trace."""
    if not wanted or not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress("Running", *columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with ExitStack() as stack:

        def report(done: float, total: int) -> None:
            if not bar.tasks:
                stack.enter_context(bar).add_task("", total=total)
            bar.update(bar.task_ids[0], completed=done)

        yield report
