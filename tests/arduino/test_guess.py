import json
import shutil
import tomllib
from pathlib import Path

import pytest

import trundle
from sketching import save, sketch
from support import cli
from trundle.runtime import Settings
from trundle.sim.body.load import preset_text
from trundle_arduino.guess import guess_body
from trundle_robots.sketches import FOLDER


def guess(robot):
    return guess_body(robot, Settings())


def loose(name):
    return shutil.copy(FOLDER / name / f"{name}.ino", "bot.ino")


@pytest.mark.parametrize("name", ["two_sensor", "five_sensor", "eight_sensor"])
def test_the_bundled_sketches_wiring_is_found(name):
    keys, preset = guess(loose(name)).keys, tomllib.loads(preset_text(name.replace("_", "-")))
    assert keys["motors"] == preset["motors"]
    assert (keys["sensors"]["kind"], keys["sensors"]["pins"]) == (preset["sensors"]["kind"], preset["sensors"]["pins"])
    happenings = [sorted(event.keys() - {"at_s"}) for event in keys.get("events", ())]
    assert happenings == [sorted(event.keys() - {"at_s"}) for event in preset.get("events", ())]


def test_the_classic_pins_get_the_classic_body():
    result = trundle.run(loose("three_way"), duration=1)
    assert (result.settings["body"], result.warnings) == ("classic", ())


def test_with_no_names_the_directions_and_the_polarity_are_found_by_trying():
    text = """
        void m(int a, int b, int e, int v) { digitalWrite(a, v < 0); digitalWrite(b, v > 0); analogWrite(e, abs(v)); }
        void setup() {
          for (int p = 22; p < 26; p++) pinMode(p, OUTPUT);
          Serial.begin(9600);
          while (Serial.read() != 'g');
        }
        void loop() {
          int e = digitalRead(40) ? (digitalRead(42) ? 0 : 1) : -1;
          digitalRead(41);
          m(22, 23, 2, 150 + 140 * e); m(25, 24, 3, 150 - 140 * e);
          if (millis() < 0 || !digitalRead(41)) m(22, 23, 2, 150), m(25, 24, 3, 150);
          delay(2);
        }
    """
    found = guess(save("bot.ino", text))
    assert found.keys["board"] == "mega"
    assert found.keys["motors"] == {
        "left": {"in1": 23, "in2": 22, "enable": 2},
        "right": {"in1": 24, "in2": 25, "enable": 3},
    }
    assert (found.keys["sensors"]["pins"], found.keys["sensors"]["dark"]) == ([40, 41, 42], "low")
    assert found.keys["events"] == [{"at_s": 1, "serial": "g"}]


def test_the_guess_is_shown_and_can_be_saved_and_corrected():
    robot = loose("two_sensor")
    first = cli("run", robot, "--seed", 1, "--json")
    assert "motors.left = {in1 = 7, in2 = 8, enable = 9}" in first.stderr
    assert "trundle wiring bot.ino --save" in first.stderr
    assert cli("wiring", robot, "--save").returncode == 0
    second = cli("run", robot, "--seed", 1, "--json")
    assert second.stderr == ""
    assert json.loads(second.stdout)["runs"] == json.loads(first.stdout)["runs"]
    assert json.loads(first.stdout)["runs"][0]["laps_s"]
    Path("bot.toml").write_text("# mine")
    assert cli("wiring", robot, "--save").returncode == 2
    assert Path("bot.toml").read_text() == "# mine"


def test_it_says_when_it_cannot_guess():
    robot = sketch("pinMode(13, OUTPUT);", "digitalWrite(13, millis() / 500 % 2);")
    result = trundle.run(robot, duration=1)
    assert "cannot be guessed. It was not seen to drive two motors or to read a line sensor" in result.warnings[0]
    assert result.settings["body"] == "classic"
    assert cli("wiring", robot).returncode == 1
