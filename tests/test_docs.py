"""The manual's examples work."""

import re

from support import ROOT, run_once
from trundle.sim.body import load_body
from trundle.sim.settings import Settings, read_settings


def example(page, language, containing):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    return next(block for block in blocks if containing in block)


def test_the_readmes_robot_laps(write):
    run = run_once(write("follower.py", example("README.md", "python", "RobotBase")), duration=40)
    assert (run.outcome, len(run.laps_s)) == ("ok", 1)


def test_the_python_example_runs(tmp_path):
    exec(example("docs/batches.md", "python", "trundle.batch"), {})
    assert (tmp_path / "results/report.html").exists()


def test_the_example_files_load(write):
    assert read_settings({}, write("s.toml", example("docs/batches.md", "toml", "noise"))).set == {"kp": 90}
    assert load_body(str(write("b.toml", example("docs/tracks.md", "toml", "[motors]")))).sensors.offsets == (
        20,
        0,
        -20,
    )


def test_every_setting_is_in_the_manual():
    manual = (ROOT / "docs/batches.md").read_text(encoding="utf-8")
    assert [key for key in Settings.model_fields if f"`{key}`" not in manual] == []
