"""`trundle new`."""

from pathlib import Path

import click

from trundle.cli.terminal import say


@click.command(short_help="Start a package with a puzzle or a robot of your own.")
@click.argument("kind", type=click.Choice(["puzzle", "robot"]))
@click.argument("name")
def new(kind: str, name: str) -> None:
    """Write the package ./NAME, which registers NAME. It works as it is, and has a test."""
    from trundle.scaffold import write_package

    for path in write_package(kind, name, Path()):
        say(f"Wrote {path}")
    say(f"\nNext:\n  pip install -e ./{name}\n  trundle check {name}")
    say(f"  trundle {'play' if kind == 'puzzle' else 'view'} {name}")
