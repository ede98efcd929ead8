"""Something for each hook."""

from pathlib import Path

import click

import trundle
from trundle import kit, runtime
from trundle.puzzle import Answer, Box, Disc, Export, Options, Playable, Solver, option


class Walk(Playable):
    length: int

    class Params(Options):
        length: int = option(4, "How far it is.", short="-l", ge=1, le=50)

    @classmethod
    def generate(cls, params, rng, budget):
        return cls(length=params.length)

    def start(self):
        return 0

    def moves(self, state):
        return ["on"] * (state < self.length) + ["back"] * (state > 0)

    def apply(self, state, move):
        return state + (1 if move == "on" else -1)

    def is_solved(self, state):
        return state == self.length

    def draw(self, state):
        yield from (Box(x, 0, fill="empty", glyph=".") for x in range(self.length + 1))
        yield Disc(state, 0, fill="accent", glyph="@", key="walker")


class March(Solver):
    def solve(self, level, state, budget):
        budget.check()
        return Answer.solved(["on"] * (level.length - state), optimal=True)


class Distance(Export):
    suffix = ".far"

    def render(self, level, state, params):
        return f"{level.length - state} to go\n"


class Signpost(kit.ShapeBoard):
    def draw(self, paint):
        super().draw(paint)
        paint.text(f"at {self.play.state}", self.area.topleft, kit.theme.MUTED)


class Blank(kit.View):
    title = "Blank"


class Ahead:
    """A program that drives straight on, and its own driver."""

    name, sha256, files, warnings, lockstep, is_real = "ahead", "0" * 64, (), (), True, False
    confinement = runtime.Confinement("none")

    def __init__(self, world=None):
        self.world, self.parameters, self.faults = world, {}, {}

    def start(self, world, output_limit):
        return Ahead(world)

    def begin(self):
        slots = range(len(self.world.program_seeds))
        self.world.settle(b"".join(runtime.CHANGE.pack(slot, runtime.signals.WHEELS, 1600, 1400) for slot in slots))

    def advance(self, steps, *, last=False):
        for _ in range(steps):
            self.world.exchange(b"", advance=True)

    def remarks(self, slot):
        return runtime.Remarks(loop_hz=1.0)

    def internal_state(self):
        return ""

    def printed(self, slot, last=None):
        return ""

    def close(self):
        self.world = None

    abort = close


class Here:
    workers = 1

    def run(self, tasks, report):
        for task in tasks:
            parcel = runtime.pack(task.job)
            yield task, runtime.run_chunk(runtime.unpack(parcel.rest, parcel.parts), task.runs, report)

    def close(self):
        self.workers = 0


class Hooks:
    @trundle.hookspec
    def trundle_greetings(self): ...


def hook(name, *entries):
    globals()[f"trundle_{name}"] = trundle.hookimpl(lambda: list(entries))


@click.command()
def greet():
    click.echo(" ".join(trundle.offers("trundle_greetings", trundle.LazyEntry)))


HERE = Path(__file__).parent
hook("puzzles", trundle.PuzzleEntry("walk", Walk, "Walk", "Get to the end."))
hook("solvers", trundle.SolverEntry("march", March, puzzles=["walk"]))
hook("exports", trundle.ExportEntry("distance", Distance, puzzles=["walk"]))
hook("boards", trundle.BoardEntry("signpost", Signpost, main=True, puzzles=["walk"]))
hook("views", trundle.ViewEntry("blank", "Blank", "Nothing at all.", Blank))
hook("tracks", trundle.TrackEntry("ring", HERE / "written.track.toml"))
hook("robots", trundle.RobotEntry("follower", str(HERE / "robot.py"), description="It follows."))
hook("runtimes", trundle.RuntimeEntry("ahead", lambda robot: robot == "ahead:", lambda *_: Ahead()))
hook("executors", trundle.ExecutorEntry("here", lambda address: address == "here", lambda address: Here()))
hook("hookspecs", Hooks)
hook("greetings", trundle.LazyEntry("hello", Walk))
hook("commands", greet)
