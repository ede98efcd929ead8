"""Trundle: a workbench for line-following robots.

This module is the whole public API. Robots import it inside the sandbox, so everything but the
robot's own classes is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from trundle.robot import PinError, PinMode, RobotBase, Servo

if TYPE_CHECKING:
    from trundle.errors import InputError, RobotLoadError
    from trundle.hookspecs import RobotEntry, RuntimeEntry, TrackEntry, ViewEntry, hookimpl
    from trundle.sim.api import batch, run
    from trundle.sim.results import Outcome, Result, RunResult, Summary
    from trundle.viewer.view import View

__version__ = "0.1.0"

__all__ = [
    "InputError",
    "Outcome",
    "PinError",
    "PinMode",
    "Result",
    "RobotBase",
    "RobotEntry",
    "RobotLoadError",
    "RunResult",
    "RuntimeEntry",
    "Servo",
    "Summary",
    "TrackEntry",
    "View",
    "ViewEntry",
    "batch",
    "hookimpl",
    "run",
]

_HOMES = {
    "trundle.errors": ("InputError", "RobotLoadError"),
    "trundle.hookspecs": ("RobotEntry", "RuntimeEntry", "TrackEntry", "ViewEntry", "hookimpl"),
    "trundle.sim.api": ("batch", "run"),
    "trundle.sim.results": ("Outcome", "Result", "RunResult", "Summary"),
    "trundle.viewer.view": ("View",),
}

if not TYPE_CHECKING:  # hidden, so that a type checker still reports a mistyped name

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'trundle' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
