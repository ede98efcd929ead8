"""The world step and its noise, driven with no robot."""

import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import run_once
from trundle import InputError
from trundle.robot.signals import WHEELS
from trundle.sim.body import load_body
from trundle.sim.scene import build_scene
from trundle.sim.settings import Settings
from trundle.sim.track.load import load_track
from trundle.sim.world import World

oval = cache(lambda: load_track("oval"))


def world_of(runs, pulses, **settings):
    scene = build_scene(oval(), load_body("classic"), Settings(**{"start": (300, 90, 0)} | settings))
    world = World(scene, 1, range(runs))
    world.settle(np.array([[slot, WHEELS, *pulses] for slot in range(runs)], float).tobytes())
    return world


def stepped(world, steps=1):
    for _ in range(steps):
        world.exchange(b"", advance=True)
    return world.state


@given(st.integers(-3000, 6000), st.integers(-3000, 6000), st.floats(-720, 720))
def test_steps_follow_the_closed_form_of_an_arc(left_us, right_us, degrees):
    (state,) = stepped(world_of(1, (left_us, right_us), noise="none", start=(300, 90, degrees)), 500)
    left, right = (left_us - 1500) * 0.75 * 3, (1500 - right_us) * 0.75 * 3
    heading, turn, arc = math.radians(degrees), (right - left) / 80, (left + right) / 2
    if turn:
        moved = arc / turn * (np.exp(1j * (heading + turn)) - np.exp(1j * heading)) / 1j
    else:
        moved = arc * np.exp(1j * heading)
    expected = 300 + moved.real, 90 + moved.imag, heading + turn, abs(arc)
    assert (state["x"], state["y"], state["heading"], state["distance"]) == pytest.approx(expected, abs=1e-6)


def assert_uniform(values, choices):
    found, counts = np.unique(np.round(values, 6), return_counts=True)
    assert found.tolist() == list(choices)
    assert np.abs(counts - counts.mean()).max() < 4.5 * counts.mean() ** 0.5


@pytest.mark.parametrize(("amount", "choices"), [(None, range(3, 10)), (1, range(5, 8))])
def test_a_noisy_step_lasts_whole_milliseconds(amount, choices):
    state = stepped(world_of(4000, (1600, 1400), noise="interval", noise_interval=amount))
    assert_uniform(state["time"] / 1000, choices)


@pytest.mark.parametrize("amount", [20, 3])
def test_each_motor_gets_its_own_whole_microseconds(amount):
    state = stepped(world_of(4000, (1600, 1400), noise="motors", noise_motors=amount))
    left = (state["distance"] - state["heading"] * 40) / 0.0045 - 100
    right = (state["distance"] + state["heading"] * 40) / 0.0045 - 100
    for errors in (left, right):
        assert_uniform(errors, range(-amount, amount + 1))
    assert abs(np.corrcoef(left, right)[0, 1]) < 0.06


def test_the_start_moves_within_its_bounds():
    state = world_of(4000, (1500, 1500), noise="position", noise_position=4).state
    shifts = [(state["x"] - 300) / 4, (state["y"] - 90) / 4, state["heading"] / 0.25]
    for shift in shifts:
        assert_uniform(np.floor(shift * 5), range(-5, 5))
    assert np.abs(np.corrcoef(shifts) - np.eye(3)).max() < 0.06


@pytest.mark.parametrize("chance", [0, 0.01, 0.5, 1])
def test_readings_flip_by_chance_but_the_referee_sees_the_truth(chance):
    world = world_of(500, (1500, 1500), noise="sensors", noise_sensors=chance)
    flips = np.concatenate([stepped(world)["read_dark"] ^ 0b00100 for _ in range(100)])
    for sensor in range(5):
        assert (flips >> sensor & 1).mean() == pytest.approx(chance, rel=0.15)
    assert not world.state["longest_blind"].any()


BODY = """
    wheel_base_mm = 100
    top_speed_mm_s = 200
    [motors]
    left = { servo = 9 }
    right = { servo = 10, invert = true }
    [sensors]
    pins = ["A0", "A1", "A2"]
    spacing_mm = 20
    distance_mm = 50
    dark = "high"
"""


def test_a_body_file_beside_the_robot_is_used(robot, write):
    write("bot.toml", BODY)
    bot = robot("""
        motors_microseconds = 2500, 500
        def loop(self): print(*[self.analog_read(pin) for pin in ("A0", "A1", "A2")])
    """)
    run = run_once(bot, duration=0.6)
    assert (run.output[:9], run.distance_mm) == ("0 1023 0\n", 120)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("spacing_mm", "spacing", "sensors.spacing is not a known key. Did you mean 'spacing_mm'"),
        ("servo = 9", "servo = 10", "pin 10 is used twice"),
        ("A2", "A7", "no pin 'A7'"),
        ("= 100", "= 0", "wheel_base_mm must be more than 0"),
    ],
)
def test_a_bad_body_is_refused(write, old, new, message):
    with pytest.raises(InputError, match=message):
        load_body(str(write("body.toml", BODY.replace(old, new))))
