"""What a runtime provides: a robot's program, and a driver that runs it against a world."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from trundle.sandbox.child import Confinement
from trundle.sim.results import Outcome

if TYPE_CHECKING:
    from trundle.sim.world import World


@dataclass(frozen=True)
class Fault:
    """Why a run's program stopped."""

    outcome: Outcome
    detail: str
    traceback: str = ""


@dataclass
class DriverDiedError(Exception):
    """One run took its whole driver down. The others must be done again."""

    slot: int
    fault: Fault
    certain: bool
    """False if the run may only have been crowded out, and should be tried alone."""


class Driver(Protocol):
    confinement: Confinement
    faults: dict[int, Fault]
    """By slot, of the runs whose programs have stopped while the others go on."""

    def begin(self) -> None:
        """Run `setup`, and `loop` at time 0."""

    def advance(self, steps: int) -> None: ...

    def internal_state(self) -> str:
        """The first run's."""

    def printed(self, slot: int, last: int | None = None) -> str:
        """What it printed, or the `last` characters. It is sure to be whole only once the driver is closed."""

    def abort(self) -> None:
        """Make a call that is waiting for the program fail at once. Any thread may call this."""

    def close(self) -> None: ...


class Program(Protocol):
    """A robot that has been found to load. It is pickled to reach the workers."""

    @property
    def name(self) -> str: ...

    @property
    def sha256(self) -> str: ...

    @property
    def parameters(self) -> Mapping[str, float]:
        """The value of each, after `--set`."""

    @property
    def files(self) -> list[Path]:
        """Its sources on this machine."""

    @property
    def confinement(self) -> Confinement:
        """As it was when the robot was loaded."""

    def start(self, world: "World", output_limit: int) -> Driver: ...
