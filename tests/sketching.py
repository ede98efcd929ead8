"""What the tests of sketches share."""

import textwrap
from pathlib import Path

import tomlkit

import trundle

BRIDGE = {"left": {"in1": 7, "in2": 8, "enable": 9}, "right": {"in1": 4, "in2": 5, "enable": 10}}
OUTPUTS = "for (int pin = 4; pin <= 10; pin++) pinMode(pin, OUTPUT);"


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return name


def sketch(setup="", loop="", top="", name="bot.ino"):
    """`top` is line 1, `setup` line 3 and `loop` line 5, if each is one line."""
    return save(name, f"{top}//\nvoid setup() {{ Serial.begin(115200);\n{setup}\n}} void loop() {{\n{loop}\n}}\n")


def body(name="body.toml", **keys):
    """With no lag: 255 mm/s at full drive, so that a duty is a speed."""
    sensors = {"pins": ["A0"], "distance_mm": 50}
    plain = {"wheel_base_mm": 100, "top_speed_mm_s": 255, "motors": BRIDGE, "sensors": sensors}
    return save(name, tomlkit.dumps(plain | keys))


def run(robot, **options):
    usual = {"duration": 1, "seed": 1, "body": options.pop("body", None) or body()}
    return trundle.run(robot, **usual | options).runs[0]


def run_one_of(cases, chosen, top=""):
    """Each case is a set-up and a loop. They share one build, and the level of a pin says which is to run."""
    setups, loops = (
        "switch (chosen) {" + "".join(f"case {index}: {{ {code} }} break;" for index, code in enumerate(codes)) + "}"
        for codes in zip(*cases, strict=True)
    )
    robot = sketch(f"chosen = analogRead(A5); {setups}", loops, f"{top}int chosen;")
    return run(robot, body=body(events=[{"pin": "A5", "level": cases.index(chosen)}]))


def printed(robot, **options):
    result = run(robot, **options)
    assert result.outcome not in ("crashed", "timeout"), result.detail
    return result.output.split()


def numbers(robot, **options):
    return [float(word) for word in printed(robot, **options)]
