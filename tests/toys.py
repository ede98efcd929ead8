"""Small puzzles and solvers, good and bad, for trying the engine with."""

import os
import time

from trundle.puzzle import Answer, Box, Options, Playable, Puzzle, Solver, option


class Maze(Playable):
    """Any directed graph. A state is a node, and the goal is node 0."""

    edges: tuple[tuple[int, int], ...]
    first: int
    bounds: tuple[int, ...] = ()
    limit: int | None = None

    class Params(Options):
        nodes: int = option(6, "How many.", short="-n", ge=2)

    @classmethod
    def generate(cls, params, rng, budget):
        ring = [(node, (node + 1) % params.nodes) for node in range(params.nodes)]
        return cls(edges=[*ring, *((to, node) for node, to in ring)], first=rng.randrange(1, params.nodes))

    def start(self):
        return self.first

    def moves(self, state):
        return sorted({str(to) for node, to in self.edges if node == state})

    def apply(self, state, move):
        return int(move)

    def is_solved(self, state):
        return state == 0

    def lower_bound(self, state):
        return self.bounds[state] if self.bounds else 0

    def move_limit(self):
        return self.limit

    def draw(self, state):
        for node in sorted({node for edge in self.edges for node in edge}):
            yield Box(node, 0, text=str(node), move=str(node), fill="warm" if node == state else "tile")


class Endless(Maze):
    """Its states never run out."""

    def moves(self, state):
        return ["a", "b"]

    def apply(self, state, move):
        return 2 * state + (move == "a")


class Poster(Puzzle):
    words: str = "hello"

    @classmethod
    def generate(cls, params, rng, budget):
        return cls()

    def start(self):
        return None

    def draw(self, state):
        yield Box(0, 0, 6, 1, text=self.words)


class Liar(Solver):
    def solve(self, level, state, budget):
        return Answer.solved(level.moves(state)[:1], optimal=True)


class Cheat(Solver):
    def solve(self, level, state, budget):
        return Answer.solved(["0"], optimal=True)


class Raises(Solver):
    def solve(self, level, state, budget):
        print("noise")
        raise KeyError("oops")


class Dies(Solver):
    def solve(self, level, state, budget):
        os._exit(3)


class Deaf(Solver):
    """It holds the interpreter, as compiled code does, and never looks at its budget."""

    def solve(self, level, state, budget):
        with open("deaf.pid", "w") as file:
            file.write(str(os.getpid()))
        return sum(range(10**15))


class Hog(Solver):
    def solve(self, level, state, budget):
        kept = []
        while len(kept) < 150:
            kept.append(b"x" * 10_000_000)
            time.sleep(0.01)
        time.sleep(100)


def hooks():
    """The source of a plugin that offers all of these."""
    return """
import trundle

@trundle.hookimpl
def trundle_puzzles():
    return [trundle.PuzzleEntry(name.lower(), "toys:" + name) for name in ("Maze", "Endless", "Poster")]

@trundle.hookimpl
def trundle_solvers():
    names = "Liar", "Cheat", "Raises", "Dies", "Deaf", "Hog"
    return [trundle.SolverEntry(name.lower(), "toys:" + name, puzzles=("endless",)) for name in names]
"""
