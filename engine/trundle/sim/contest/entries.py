"""Who takes part: the robots that are named, and the submissions in a class's folder."""

import os
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from trundle import registry
from trundle.errors import InputError
from trundle.files import MB, decode, read_bytes
from trundle.sim.contest.unpacking import unpacked
from trundle.text import one_line

MOST_ENTRIES = 2000
_ARCHIVES, _HELPERS = (".zip", ".whl"), (".c", ".cpp")
_CLUTTER = {"__pycache__", "__MACOSX", "trundle-results", "Thumbs.db", "desktop.ini"}
_PARTS = (".toml", ".h", ".hpp", *_HELPERS)
"""Of files that may belong to the submissions beside them."""


class Entrant(NamedTuple):
    name: str
    robot: str
    is_submission: bool
    """It lies among other people's, and drives the class's body."""


def find_entrants(arguments: Sequence[str]) -> tuple[list[Entrant], list[str]]:
    """Also the names of what lies among the submissions, and is none."""
    if not arguments:
        raise InputError("Name the robots to compare, or a folder of them.")
    found: dict[str, Entrant] = {}
    skipped: list[str] = []
    for argument in arguments:
        if not (folder := _class_of(argument, among_others=len(arguments) > 1)):
            found.setdefault(argument, Entrant(argument, argument, False))
            continue
        if not (submissions := _submissions(folder)):
            raise InputError(f"{argument}: there is no robot in this folder.")
        for path in submissions:
            robot = _as_a_path(_inside(path))
            found[robot] = Entrant(path.name, robot, True)
        others = sorted({*_children(folder)} - {*submissions})
        skipped += [_shown(path.name) for path in others if path.suffix.lower() not in _PARTS]
    if len(found) > MOST_ENTRIES:
        raise InputError(f"That is {len(found):,} robots, and the limit is {MOST_ENTRIES:,}.")
    counts = Counter(_shown(one.name) for one in found.values())
    names = (one.name if counts[_shown(one.name)] == 1 else one.robot for one in found.values())
    return [one._replace(name=_shown(name)) for one, name in zip(found.values(), names, strict=True)], skipped


def _shown(name: str) -> str:
    """macOS keeps a letter and its accent apart, and a spreadsheet would not match that with a class list."""
    return one_line(unicodedata.normalize("NFC", name), 200)


def _class_of(argument: str, *, among_others: bool) -> Path | None:
    """The folder that holds the submissions, or None if the argument is one robot."""
    path = Path(argument)
    if argument in registry.installed().robots:
        return None
    if not os.path.exists(argument) and ":" not in argument:
        raise InputError(f"{argument}: no such robot, file or folder.")
    if os.path.isdir(argument):
        if _is_one_robot(path, among_others=among_others):
            return None
        inner = _inside(path)
        return inner if _is_a_class(inner) else path
    if among_others or path.suffix.lower() != ".zip" or not os.path.isfile(argument):
        return None
    inner = _inside(unpacked(path))
    return inner if _is_a_class(inner) else None


def _is_a_class(path: Path) -> bool:
    """As against one robot in several files. Of what a zip or a wrapping folder holds."""
    if not path.is_dir() or len(submissions := _submissions(path)) < 2:
        return False
    return not _is_one_robot(path, among_others=not any(one.is_dir() for one in submissions))


def _as_a_path(path: Path) -> str:
    """Never so that it reads as an installed name, or as an option."""
    return str(path) if len(path.parts) > 1 else os.path.join(".", path)


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.name not in _CLUTTER)
    except OSError as error:
        raise InputError(f"{folder}: cannot read it: {error.strerror}.") from None


def _mentions(path: Path, word: str) -> bool:
    with suppress(InputError):
        return word in decode(read_bytes(path, 2 * MB))
    return False


def _submissions(folder: Path) -> list[Path]:
    """A source file is one even if it is broken, but a .cpp may be a library that is shared."""
    suffixes = {suffix for runtime in registry.installed().runtimes.values() for suffix in runtime.suffixes}

    def is_one(path: Path) -> bool:
        if os.path.isdir(path):  # unless it is a virtual environment, or holds nothing but Trundle's results
            is_results = all(os.path.exists(path / name) for name in ("report.html", "result.json"))
            return not os.path.exists(path / "pyvenv.cfg") and not (is_results and not _submissions(path))
        return path.suffix.lower() in suffixes and (path.suffix.lower() not in _HELPERS or _mentions(path, "setup"))

    return list(filter(is_one, _children(folder)))


def _is_one_robot(folder: Path, *, among_others: bool) -> bool:
    programs = [
        path
        for path in _submissions(folder)
        if (suffix := path.suffix.lower()) in _ARCHIVES
        or _mentions(path, "RobotBase" if suffix == ".py" else "void setup")
    ]
    if (folder / "pyproject.toml").exists() or (folder / "__init__.py").exists():
        return True
    return len(programs) == 1 and (among_others or programs[0].stem == folder.resolve().name)


def _inside(path: Path) -> Path:
    """Learning platforms wrap what was handed in: go down through folders that hold only a folder or an archive."""
    for _ in range(5):
        with suppress(InputError):
            inner = _submissions(path) if path.is_dir() and not (path / "pyproject.toml").exists() else []
            if (
                len(inner) == 1
                and not inner[0].is_symlink()
                and (inner[0].is_dir() or inner[0].suffix.lower() in _ARCHIVES)
            ):
                path = inner[0]
                continue
        break
    return path
