"""The solver's entry. numba is imported when it runs."""

from trundle.puzzle import Answer, Budget, Solver
from trundle_pipes.model import Pipes
from trundle_pipes.rules import State


class TwoWay(Solver):
    """The shortest solution, by breadth-first search from the level and back from its solved arrangements."""

    def solve(self, level: Pipes, state: State, budget: Budget) -> Answer:
        from trundle_pipes.search.two_way import shortest

        return shortest(level.grid, state, budget)
