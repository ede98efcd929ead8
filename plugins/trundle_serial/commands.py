"""`trundle drive`, `ports` and `link-library`."""

import json
from pathlib import Path
from typing import Any

import click

from trundle import InputError

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on stdout.")


@click.command(short_help="Let a Python robot drive a real one, through StandardFirmata.")
@click.argument("robot")
@click.option("--port", required=True, metavar="PORT", help="See `trundle ports`. It may be a pyserial URL.")
@click.option(
    "--baud", type=click.IntRange(300, 4_000_000), default=57600, metavar="N", help="The firmware's.  [57600]"
)
@click.option("--body", metavar="NAME|FILE", help="Which pins are what.  [NAME.toml beside the robot, or classic]")
@click.option("--set", "pairs", multiple=True, metavar="NAME=VALUE", help="A robot's parameter.")
@click.option("--duration", metavar="S", help="Stop after this long.  [at Ctrl-C]")
@click.option("--dt", metavar="MS", help="From one call of loop to the next.  [as in the simulator]")
@click.option("--trace", type=Path, metavar="FILE.csv", help="Write a row of pins for each loop.")
@click.option("--timeout", metavar="S", help="How long one call of the robot may take.  [1.5]")
@click.option("--sandbox", metavar="auto|require|off", help="require: never run unconfined.  [auto]")
@_json_option
def drive(port: str, baud: int, pairs: tuple[str, ...], trace: Path | None, as_json: bool, **options: Any) -> int:
    """Run the Python robot ROBOT, in its sandbox, on the pins of a board that has StandardFirmata.

    The motors are stopped when it ends, however it does. They cannot be if the cable is pulled.
    """
    from trundle.runtime import printable, read_pairs
    from trundle_serial.firmata import driving, screen

    with screen.showing() as show:
        result = driving.drive(port, baud, trace, show, set=read_pairs(pairs), **options)
    click.echo(json.dumps({"format": 1, **result.to_dict()}, indent=2) if as_json else printable(result.text()))
    if result.ending == "interrupted":
        raise KeyboardInterrupt
    if result.ending == "port":
        raise InputError(str(result.detail))
    return int(result.ending != "done")


@click.command()
@_json_option
def ports(as_json: bool) -> None:
    """List the serial ports."""
    from trundle_serial.port import listed

    found = listed()
    if as_json:
        click.echo(json.dumps({"format": 1, "ports": [one._asdict() for one in found]}, indent=2))
        return
    width = max((len(one.port) for one in found), default=0)
    for port, description, chip in found:
        click.echo(f"{port:{width}}  {description}{f'  ({chip}: probably a board)' * bool(chip)}".rstrip())
    if not found:
        click.echo("There is no serial port. Plug the board in, with a cable that carries data.", err=True)


@click.command("link-library", short_help="Write the Arduino library that serial:PORT needs, as a zip.")
@click.option("--out", type=Path, default="TrundleLink.zip", metavar="FILE.zip", help="[TrundleLink.zip]")
def link_library(out: Path) -> None:
    """Write the library with which a sketch on a real board runs against a simulated track."""
    from trundle.runtime import printable
    from trundle_serial.link.library import write_zip

    write_zip(out)
    click.echo(printable(f"Saved {out}. In the Arduino IDE, choose Sketch > Include Library > Add .ZIP Library."))
    click.echo("Then make #include <TrundleLink.h> the last include of your sketch, and upload it.")
