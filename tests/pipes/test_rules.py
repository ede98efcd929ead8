import pytest

from trundle.puzzle import Game
from trundle_pipes.model import Pipes


def row(openings, kinds, **more):
    return Pipes(limit=9, openings=[openings], kinds=[kinds], **more)


def after(level, *moves):
    game = Game(level)
    for move in moves:
        game.play(move)
    played = Pipes.of(level.grid, game.state, 9)
    return list(played.openings[0]), played.kinds[0], level.moves(game.state)


def test_each_maximal_run_shifts_by_itself_and_wraps():
    level = row([3, 5, 6, 0, 9, 10, 0, 12], "...#..#.")
    assert after(level)[2] == ["r1c1 left", "r1c1 right", "r1c5 left", "r1c5 right"]
    assert after(level, "r1c1 right")[0] == [6, 3, 5, 0, 9, 10, 0, 12]
    assert after(level, "r1c1 left", "r1c5 left")[0] == [5, 6, 3, 0, 10, 9, 0, 12]


def test_a_tile_that_moves_once_is_then_fixed_and_cuts_its_run():
    assert after(row([3, 5, 6, 9], "1..."), "r1c1 right") == ([9, 3, 5, 6], ".#..", ["r1c3 left", "r1c3 right"])


def test_a_turning_tile_turns_clockwise_whichever_way_it_moves():
    assert after(row([3, 0, 0], "T.."), "r1c1 right", "r1c1 left")[0] == [12, 0, 0]


def test_a_locked_tile_joins_its_run_after_two_moves():
    level = row([3, 5, 6], "..L")
    assert after(level, "r1c1 left", "r1c1 left")[:2] == ([3, 5, 6], "...")
    assert after(level, "r1c1 left", "r1c1 left", "r1c1 left")[0] == [5, 6, 3]


@pytest.mark.parametrize(("middle", "solved"), [(10, True), (11, False), (15, False), (8, False), (5, False)])
def test_only_two_openings_conduct(middle, solved):
    level = row([2, middle, 8], "###", start_at=(1, 1), end_at=(1, 3))
    assert level.is_solved(level.start()) == solved
