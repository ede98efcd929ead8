"""The hooks that a plugin may implement, and the plain objects that they return.

Hooks are called whenever Trundle starts, so they import nothing heavy: an entry holds a function
that does the work on first use.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import click

    from trundle.sim.program import Program
    from trundle.sim.settings import Settings
    from trundle.viewer.app import App
    from trundle.viewer.view import View

hookspec = pluggy.HookspecMarker("trundle")
hookimpl = pluggy.HookimplMarker("trundle")


@dataclass(frozen=True)
class RobotEntry:
    """A robot by name. Its target is only ever imported inside the sandbox."""

    name: str
    target: str
    """`module:Class`."""
    distribution: Distribution | None = None
    """The package whose files and dependencies it may use; by default, its plugin's."""


@dataclass(frozen=True)
class TrackEntry:
    """A track by name."""

    name: str
    path: Path
    """An image, or a track's TOML file."""
    description: str = ""


@dataclass(frozen=True)
class RuntimeEntry:
    """Something that runs one kind of robot."""

    name: str
    accepts: Callable[[str], bool]
    """Whether a ROBOT argument is of this kind."""
    load: Callable[[str, "Settings"], "Program"]


@dataclass(frozen=True)
class ViewEntry:
    """A card on the window's start screen."""

    name: str
    title: str
    description: str
    create: Callable[["App"], "View"]


class Hooks:
    @hookspec
    def trundle_robots(self) -> Iterable[RobotEntry]:
        """Robots to offer by name. Most packages use the `trundle.robots` entry point instead."""
        raise NotImplementedError

    @hookspec
    def trundle_tracks(self) -> Iterable[TrackEntry]:
        """Tracks to offer by name."""
        raise NotImplementedError

    @hookspec
    def trundle_runtimes(self) -> Iterable[RuntimeEntry]:
        """Ways to run a robot. The first that accepts a ROBOT argument gets it."""
        raise NotImplementedError

    @hookspec
    def trundle_views(self) -> Iterable[ViewEntry]:
        """What the window can show."""
        raise NotImplementedError

    @hookspec
    def trundle_commands(self) -> Iterable["click.Command"]:
        """Commands to add to `trundle`."""
        raise NotImplementedError
