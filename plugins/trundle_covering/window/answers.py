"""For the boards that show an answer, where a level does not hold one."""

from collections.abc import Callable

from trundle.kit import Play
from trundle_covering.model import Covering
from trundle_covering.solver import assembled


def with_answer(play: Play, then: Callable[[Covering], object]) -> bool:
    """Whether the level holds its answer. If not, `then` later gets one that does."""
    assert isinstance(play.level, Covering)
    if play.level.answer is None:
        play.jobs.run("Fitting the pieces", assembled, play.level, then=then)
    return play.level.answer is not None
