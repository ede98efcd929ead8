"""Real boards over a serial port, on either side of the pins. docs/hardware.md is the manual."""

from typing import TYPE_CHECKING

from trundle import RuntimeEntry, hookimpl

if TYPE_CHECKING:
    import click

    from trundle.runtime import Body, Program, Settings

PREFIX = "serial:"


def _load(robot: str, settings: "Settings", body: "Body") -> "Program":
    from trundle_serial.link.program import load_board

    return load_board(robot[len(PREFIX) :], settings, body)


@hookimpl(tryfirst=True)
def trundle_runtimes() -> list[RuntimeEntry]:
    return [RuntimeEntry("serial", lambda robot: robot.lower().startswith(PREFIX), _load)]


@hookimpl
def trundle_commands() -> "list[click.Command]":
    from trundle_serial import commands

    return [commands.drive, commands.ports, commands.link_library]
