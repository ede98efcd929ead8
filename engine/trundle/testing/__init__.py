"""The conformance checks, for a plugin's own tests. `trundle check` runs the same."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from trundle import registry
from trundle.errors import InputError
from trundle.testing.results import CheckResult
from trundle.text import suggest

if TYPE_CHECKING:
    from trundle.puzzle import Puzzle

__all__ = ["CheckResult", "check_puzzle", "check_robot", "run_checks"]


def check_puzzle(puzzle: "str | type[Puzzle]", **params: Any) -> None:
    """Raises `AssertionError` with every check that failed. The levels are generated with `params`."""
    from trundle.puzzle import find
    from trundle.testing.puzzles import puzzle_checks

    _insist(puzzle_checks(find(puzzle) if isinstance(puzzle, str) else puzzle, params))


def check_robot(robot: str | os.PathLike[str]) -> None:
    """The same for an installed robot, or a robot's file."""
    from trundle.testing.robots import robot_checks

    _insist(robot_checks(robot))


def run_checks(name: str) -> Iterator[CheckResult]:
    """For a puzzle or a robot. Each result comes as its check ends."""
    installed = registry.installed()
    if installed.puzzle(name):
        from trundle.puzzle import find
        from trundle.testing.puzzles import puzzle_checks

        return puzzle_checks(find(name), {})
    if name in installed.robots or os.path.exists(name):
        from trundle.testing.robots import robot_checks

        return robot_checks(name)
    advice = suggest(name, [*installed.puzzles, *installed.robots], "installed ones")
    raise InputError(f"There is no puzzle or robot '{name}'. {advice} `trundle plugins` shows any that is broken.")


def _insist(results: Iterable[CheckResult]) -> None:
    if failures := [f"{result.name}: {result.detail}" for result in results if result.status == "failed"]:
        raise AssertionError("\n".join(failures))
