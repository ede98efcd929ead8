"""Finding the robot's class in its module, and its parameters in the class."""

from math import isfinite
from types import ModuleType
from typing import Any, cast

from trundle.robot import RobotBase
from trundle.sandbox.guest.blame import MisfitError

_NUMBER_TYPES: dict[object, type] = {
    int: int,
    float: float,
    bool: bool,
    "int": int,
    "float": float,
    "bool": bool,
}
_NEVER_RUNS = 0x20 | 0x80 | 0x200
"""The code flags of generators and coroutines, whose body a call does not run."""


def _is_robot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, RobotBase) and value is not RobotBase


def find_class(module: ModuleType, name: str | None, file: str) -> type[RobotBase]:
    """The class of that name, or else the one public robot that the module defines."""
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    own = {key: value for key, value in classes.items() if value.__module__ == module.__name__}
    robots = {value: key for key, value in own.items() if _is_robot(value) and not key.startswith("_")}
    chosen: Any = module
    if name:
        for part in name.split("."):
            chosen = getattr(chosen, part, None)
        if not _is_robot(chosen):
            raise MisfitError(f"{file} has no subclass of RobotBase called {name}. {_found(own, classes)}")
    elif len(robots) == 1:
        (chosen,) = robots
    elif robots:
        names = list(robots.values())
        raise MisfitError(
            f"{file} defines {len(names)} robots: {', '.join(names)}. "
            f"Start the names of all but one with _, or choose one as {file}:{names[-1]}."
        )
    else:
        raise MisfitError(f"{file} defines no public subclass of RobotBase. {_found(own, classes)}")
    if chosen.loop is RobotBase.loop:
        raise MisfitError(f"{chosen.__name__} in {file} has no loop() method.")
    for method in ("setup", "loop"):
        if getattr(getattr(getattr(chosen, method), "__code__", None), "co_flags", 0) & _NEVER_RUNS:
            raise MisfitError(
                f"{method}() in {file} must be a plain def, with no async or yield. To wait, call delay()."
            )
    return cast(type[RobotBase], chosen)


def _found(own: dict[str, type], classes: dict[str, type]) -> str:
    def remark(name: str, value: type) -> str:
        if name not in own:
            return " (imported)"
        if not _is_robot(value):
            return " (does not extend RobotBase)"
        return " (private)" if name.startswith("_") else ""

    found = [name + remark(name, value) for name, value in classes.items() if name in own or _is_robot(value)]
    return f"Found: {', '.join(found)}." if found else "It has no class at all."


def describe(robot: type[RobotBase]) -> dict[str, object]:
    """The class's name, and the default of each parameter as the type that the parameter takes."""
    parameters: dict[str, float] = {}
    for owner in reversed(robot.__mro__):
        for name, annotation in getattr(owner, "__annotations__", {}).items():
            kind = _NUMBER_TYPES.get(annotation) if isinstance(annotation, type | str) else None
            default = getattr(robot, name, None)
            if not kind or name.startswith("_") or hasattr(RobotBase, name):
                continue
            if isinstance(default, int | float) and isfinite(default):
                parameters[name] = default if isinstance(default, float) else kind(default)
    return {"name": robot.__name__, "parameters": parameters}
