"""The two solvers. What they need is imported when they run."""

from trundle.puzzle import Answer, Budget, Solver
from trundle_sliding.model import Sliding, tiles_of

MAX_EXACT_CELLS = 16


class Patterns(Solver):
    """The shortest solution, by IDA* over additive pattern databases."""

    rank = 20

    def supports(self, level: Sliding) -> bool:
        return len(level.tiles) <= MAX_EXACT_CELLS

    def solve(self, level: Sliding, state: str, budget: Budget) -> Answer:
        from trundle_sliding.exact.search import shortest

        return Answer.solved(map(str, shortest(tiles_of(state), level.rows, level.cols, budget)), optimal=True)


class Peeling(Solver):
    """A good solution at once, for any size."""

    shortest = False

    def solve(self, level: Sliding, state: str, budget: Budget) -> Answer:
        from trundle_sliding.quick.peeling import peel

        return Answer.solved(map(str, peel(tiles_of(state), level.rows, level.cols, budget)), optimal=False)
