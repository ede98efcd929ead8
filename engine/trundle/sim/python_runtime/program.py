"""A Python robot as a program: loaded once in a sandbox to learn that it loads, and its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from trundle.errors import InputError, RobotLoadError
from trundle.sandbox.bundle import Bundle
from trundle.sandbox.child import Child, ChildDiedError, Confinement, Mode
from trundle.sim.program import Driver, read_parameter
from trundle.sim.python_runtime import driver
from trundle.sim.python_runtime.find import find_bundle
from trundle.sim.settings import Settings
from trundle.text import one_line, suggest

if TYPE_CHECKING:
    from trundle.sim.world import World


@dataclass(frozen=True)
class PythonProgram:
    bundle: Bundle
    name: str
    parameters: Mapping[str, float]
    overrides: Mapping[str, float]
    confinement: Confinement
    sandbox: Mode
    timeout_s: float
    warnings = ()
    lockstep, is_real = True, False

    @property
    def sha256(self) -> str:
        return self.bundle.sha256

    @property
    def files(self) -> list[Path]:
        home = self.bundle.home
        return [home / name for name in self.bundle.files] if home else []

    def start(self, world: "World", output_limit: int) -> Driver:
        child = Child(self.bundle, self.sandbox, len(world.program_seeds), output_limit)
        return driver.PythonDriver(child, world, self.overrides, self.timeout_s)


def load_program(robot: str, settings: Settings) -> PythonProgram:
    bundle = find_bundle(robot, alone=settings.alone)
    with Child(bundle, settings.sandbox, runs=1, output_limit=0) as child:
        try:
            driver.load_runs(child, [0], None, {}, settings.timeout)
            name, defaults = _read_description(child, robot)
        except ChildDiedError as death:
            fault = driver.fault_of(death, driver.load_limit_s(settings.timeout), loading=True)
            raise RobotLoadError(f"{robot} does not load: {fault.detail}") from None
    overrides = {key: _parameter(key, value, defaults, name) for key, value in settings.set.items()}
    return PythonProgram(
        bundle, name, defaults | overrides, overrides, child.confinement, settings.sandbox, settings.timeout
    )


def _read_description(child: Child, robot: str) -> tuple[str, dict[str, float]]:
    match child.notes:
        case [{"crashed": _, "detail": str(detail)}]:
            hint = ""
            if detail.startswith("ModuleNotFoundError"):
                hint = " A robot can import the standard library, numpy, its own modules and its dependencies."
            raise RobotLoadError(f"{robot} does not load: {one_line(detail, 1200).rstrip('.')}.{hint}")
        case [{"robot": {"name": str(name), "parameters": dict(parameters)}}]:
            if all(
                key.isidentifier() and isinstance(value, int | float) and abs(value) < 1e300
                for key, value in parameters.items()
            ):
                return one_line(name, 100), parameters
    raise child.nonsense()


def _parameter(key: str, given: object, defaults: Mapping[str, float], robot: str) -> float:
    if key not in defaults:
        cure = suggest(key, defaults, "parameters") if defaults else f"Declare it in the class: `{key}: float = 1`."
        raise InputError(f"--set {key}: {robot} has no such parameter. {cure}")
    return read_parameter(key, given, defaults[key], robot)
