"""Each robot here is a sound one that is broken in just one way."""

import math
import re
from pathlib import Path

import pytest

import trundle
from support import cli, draw_track, run_once
from trundle_robots import five_sensor

TRACK = "random:3"


@pytest.fixture
def failing(write):
    def failing(body="", robot="five-sensor", track=TRACK, preset="five-sensor", **options):
        body = write("body.toml", f"preset = '{preset}'\n{body}")
        run = run_once(robot, track, body=body, **{"duration": 20} | options)
        assert run.outcome != "ok"
        return run.cause

    return failing


@pytest.fixture
def changed(write):
    """The five-sensor robot with more methods."""
    folder = Path(five_sensor.__file__).parent
    write("bridge.py", (folder / "bridge.py").read_text(encoding="utf-8"))
    write("sound.py", (folder / "five_sensor.py").read_text(encoding="utf-8").replace("trundle_robots.", ""))
    return lambda methods: write("bot.py", f"from sound import FiveSensor\nclass Bot(FiveSensor):\n {methods}")


@pytest.fixture
def stadium(write):
    stretches = '"straight 1500", "left 150 180", "straight 1500", "left 150 180"'
    return write("t.toml", f"path = [{stretches}]\nstart = [400, 119, 0]")


def place_in(cause):
    return tuple(map(int, re.search(r"\((\d+), (\d+)\)", cause.text).groups()))


def test_a_robot_that_waits_for_a_button_is_told_which(failing, changed):
    cause = failing(robot=changed("def loop(self): self.digital_read(11) and super().loop()"))
    assert (cause.kind, cause.text[:41]) == ("waiting", "it never moved, and keeps reading pin 11.")


LEFT = "left = {in1 = 8, in2 = 7, enable = 9}\n"
RIGHT = "right = {in1 = 4, in2 = 5, enable = 10, invert = true}\n"


@pytest.mark.parametrize("track", [TRACK, "rescue"])
@pytest.mark.parametrize("kit", ["five-sensor", "two-sensor"])
@pytest.mark.parametrize(
    ("motors", "text"),
    [(LEFT, "one motor looks reversed: the left"), (RIGHT, "reversed: the right"), (LEFT + RIGHT, "both motors")],
    ids=["left", "right", "both"],
)
def test_a_reversed_motor_is_named(failing, kit, track, motors, text):
    assert text in failing(f"[motors]\n{motors}", kit, track, kit, duration=35).text


@pytest.mark.parametrize("kit", ["five-sensor", "two-sensor"])
def test_inverted_sensors_are_named(failing, kit):
    assert failing("[sensors]\ndark = 'low'", kit, preset=kit).kind == "polarity"


def test_swapped_sensors_are_named(failing):
    assert failing("[sensors]\npins = ['A4', 'A3', 'A2', 'A1', 'A0']").kind == "swapped"


def test_a_start_off_the_line_is_named(failing):
    assert failing(track="oval", start=(400, 260, 90), set={"cruise": 50}).text.startswith("it started off the line")


def test_a_slide_is_placed_in_its_bend(failing, stadium):
    assert run_once("five-sensor", stadium, duration=10).outcome == "ok"
    cause = failing("grip = 0.03", track=stadium)
    assert cause.kind == "slid"
    assert math.dist(place_in(cause), (1769, 119)) < 120


@pytest.mark.parametrize(
    ("body", "kind", "text"),
    [
        ("dead_band = 0.7", "dead_band", "they need over 70%"),
        ("[motors]\nstandby = 12", "motors_off", "standby, pin 12, is low"),
        ("[motors]\nleft = {servo = 2}\nright = {servo = 3}", "motors_off", "the body's motors are on pins 2 and 3"),
        ("[motors]\nleft = {in1 = 2, in2 = 3}", "motors_off", "left motor was never told to turn"),
    ],
)
def test_motors_that_do_not_turn_are_explained(failing, body, kind, text):
    cause = failing(body)
    assert (cause.kind, text in cause.text) == (kind, True), cause


def test_a_duty_on_a_pin_without_pwm_is_named(failing, changed):
    bot = changed("motors = (7, 8, 12), (4, 5, 10)")
    cause = failing("[motors]\nleft = {in1 = 7, in2 = 8, enable = 12}", bot, set={"cruise": 60, "kp": 10, "kd": 0})
    assert cause.text.startswith("pin 12 has no PWM")


def test_a_robot_that_stops_is_not_said_never_to_have_moved(failing, changed):
    cause = failing(robot=changed("def loop(self): super().loop() if self.millis() < 3000 else self.drive(0, 0)"))
    assert cause.text.startswith("it stopped its motors at")


def test_too_little_steering_is_the_bends_fault(failing):
    assert failing(set={"kp": 8, "kd": 0}).kind == "bend"


def test_an_undamped_robot_is_told_of_the_d_term(failing, stadium):
    body = "top_speed_mm_s = 1200\ngrip = 9\nmotor_lag_ms = 150"
    assert failing(body, track=stadium, set={"cruise": 200, "kd": 0}).kind == "weaving"


def test_laps_of_a_small_ring_are_not_taken_for_circling(write):
    run = run_once("five-sensor", write("t.toml", "path = ['left 110 360']"), duration=25)
    assert (run.outcome, len(run.laps_s) > 5) == ("ok", True)


def test_a_step_that_jumps_the_line_is_named(failing):
    assert failing(dt=150).kind == "long_step"


def test_the_end_of_the_line_is_named(failing, tmp_path):
    cause = failing(track=draw_track(tmp_path / "t.png", [(50, 300), (600, 300)]), set={"kp": 20, "kd": 0})
    assert (cause.kind, place_in(cause)) == ("line_ended", pytest.approx((600, 300), abs=12))


def test_a_batch_counts_its_causes_and_a_replay_has_the_same(write):
    body = write("b.toml", f"preset = 'five-sensor'\n[motors]\n{LEFT}")
    options = {"body": body, "seed": 1, "duration": 35}
    result = trundle.batch("five-sensor", TRACK, runs=5, **options)
    assert result.summary.causes == {"motor_reversed": 5}
    assert run_once("five-sensor", TRACK, run=3, **options) == result.runs[3]
    assert "5 runs: one motor looks reversed" in cli("batch", *result.replay_arguments, "--runs", 5).stdout


def test_a_robot_that_fails_now_and_then_is_not_told_to_rewire():
    result = trundle.batch("pid", "hairpins", seed=1, runs=30)
    assert [bool(run.cause) for run in result.runs] == [run.outcome != "ok" for run in result.runs]
    assert not result.summary.causes.keys() & {"motor_reversed", "polarity", "swapped", "waiting"}
