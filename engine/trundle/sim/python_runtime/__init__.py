"""The runtime of `RobotBase` classes. It comes in as a plugin, like any other runtime."""

from typing import TYPE_CHECKING

from trundle.hookspecs import RuntimeEntry, hookimpl

if TYPE_CHECKING:
    from trundle.sim.body.model import Body
    from trundle.sim.program import Program
    from trundle.sim.settings import Settings


def _load(robot: str, settings: "Settings", body: "Body") -> "Program":
    from trundle.sim.python_runtime.program import load_program

    return load_program(robot, settings)


@hookimpl(trylast=True)
def trundle_runtimes() -> list[RuntimeEntry]:
    return [RuntimeEntry("python", accepts=lambda robot: True, load=_load, suffixes=(".py", ".whl", ".zip"))]
