"""What `trundle doctor` checks."""

import platform
from dataclasses import dataclass
from importlib import metadata
from typing import Literal

from trundle import __version__, registry
from trundle.errors import InputError
from trundle.files import cache_folder, check_writable
from trundle.sim import api
from trundle.sim.body.load import load_body
from trundle.sim.loading import load_program
from trundle.sim.report.verdict import SANDBOXES, outcome_text
from trundle.sim.results import Outcome
from trundle.sim.settings import Settings
from trundle.text import one_line

Status = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str


def check_health() -> list[Check]:
    checks = []
    for name, check in {
        "versions": _versions, "plugins": _plugins, "cache": _cache, "sandbox": _sandbox, "simulator": _simulator,
    }.items():  # fmt: skip
        try:
            checks.append(Check(name, *check()))
        except Exception as error:  # finding out what is broken is the point
            checks.append(Check(name, "failed", one_line(f"{type(error).__name__}: {error}")))
    return checks


def _versions() -> tuple[Status, str]:
    libraries = ", ".join(f"{name} {metadata.version(name)}" for name in ("numpy", "numba"))
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    return "ok", f"Trundle {__version__}, Python {platform.python_version()}, {libraries}, {system}"


def _plugins() -> tuple[Status, str]:
    found = registry.installed()
    if broken := [plugin.name for plugin in found.plugins() if plugin.problems]:
        return "warning", f"broken: {', '.join(broken)}. See `trundle plugins`"
    return "ok", f"{len(found.robots)} robots, {len(found.tracks)} tracks"


def _cache() -> tuple[Status, str]:
    try:
        check_writable(cache_folder())
    except InputError:
        return (
            "warning",
            f"cannot write to {cache_folder()}, so starting is slow. Set TRUNDLE_CACHE to a folder",
        )
    return "ok", str(cache_folder())


def _sandbox() -> tuple[Status, str]:
    confinement = load_program(Settings(), load_body(None)).confinement
    if confinement.level == "kernel":
        return "ok", f"robots are {SANDBOXES['kernel']} (Landlock and seccomp)"
    return "warning", f"robots get their own process but are NOT confined: {confinement.reason}"


def _simulator() -> tuple[Status, str]:
    (run,) = api.run(seed=0).runs
    if run.outcome == Outcome.OK and run.laps_s:
        return "ok", f"the default robot laps the default track in {run.laps_s[0]:.1f} s"
    return "failed", f"the default robot does not lap the default track: {outcome_text(run)}"
