"""Who takes part: the robots that are named, and the submissions in a class's folder."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from trundle import registry
from trundle.errors import InputError
from trundle.files import MB, decode, read_bytes
from trundle.text import one_line

MOST_ENTRIES = 2000
_ARCHIVES, _HELPERS = (".zip", ".whl"), (".c", ".cpp")
_CLUTTER = {"__pycache__", "__MACOSX", "trundle-results"}


class Entrant(NamedTuple):
    name: str
    robot: str
    is_submission: bool
    """It lies among other people's, and drives the class's body."""


def find_entrants(arguments: Sequence[str]) -> list[Entrant]:
    found: list[Entrant] = []
    for argument in dict.fromkeys(arguments):
        if argument in registry.installed().robots or not os.path.isdir(argument):
            if argument not in registry.installed().robots and not os.path.exists(argument) and ":" not in argument:
                raise InputError(f"{argument}: no such robot, file or folder.")
            found.append(Entrant(argument, argument, False))
        elif _is_one_robot(Path(argument), among_others=len(arguments) > 1):
            found.append(Entrant(argument, argument, False))
        elif submissions := _submissions(Path(argument)):
            found += [Entrant(path.name, _as_a_path(_inside(path)), True) for path in submissions]
        else:
            raise InputError(f"{argument}: there is no robot in this folder.")
    if len(found) > MOST_ENTRIES:
        raise InputError(f"That is {len(found):,} robots, and the limit is {MOST_ENTRIES:,}.")
    counts = Counter(one.name for one in found)
    return [one._replace(name=one_line(one.name if counts[one.name] == 1 else one.robot, 200)) for one in found]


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
        if path.is_dir():
            return not (path / "report.html").exists() and not (path / "pyvenv.cfg").exists()
        return path.suffix.lower() in suffixes and (path.suffix.lower() not in _HELPERS or _mentions(path, "setup"))

    return list(filter(is_one, _children(folder)))


def _is_one_robot(folder: Path, *, among_others: bool) -> bool:
    programs = [
        path
        for path in _submissions(folder)
        if path.suffix.lower() in _ARCHIVES or _mentions(path, "RobotBase" if path.suffix == ".py" else "void setup")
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
