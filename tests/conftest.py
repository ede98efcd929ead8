import os
import shutil
import subprocess
import textwrap

import pytest
from hypothesis import settings

import toys
from driving import Window
from support import ROOT, fake_package
from trundle import registry
from trundle.puzzle import catalog
from trundle.viewer.puzzles.view import PlayView

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a plugin of one module, for this process and those that it starts."""

    def forget():
        registry.installed.cache_clear()
        catalog._names.clear()

    def install(name, source):
        fake_package(tmp_path / "site", name, f"[trundle.plugins]\n{name} = {name}", {f"{name}.py": source})
        monkeypatch.syspath_prepend(tmp_path / "site")
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "site"), str(ROOT / "tests")]))
        forget()

    yield install
    forget()


@pytest.fixture
def with_toys(install):
    install("toy_hooks", toys.hooks())


@pytest.fixture
def robot(write):
    """Writes bot.py. The first line of the class's body is line 4; `top` must be one line."""

    def robot(body, top="", name="bot.py"):
        body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        return write(name, f"from trundle import PinMode, RobotBase, Servo\n{top}\nclass Bot(RobotBase):\n{body}\n")

    return robot


@pytest.fixture
def open_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    opened = []

    def open_window(robot=None, track=None, *, home=False, **options):
        opened.append(Window(None if home else {"robot": robot, "track": track, **options}))
        return opened[-1]

    yield open_window
    for window in opened:
        window.view.close()


@pytest.fixture
def open_puzzle(open_window):
    def open_puzzle(opened, **how):
        """A level, or the class of a puzzle."""
        window = open_window(home=True)
        puzzle, level = (opened, None) if isinstance(opened, type) else (type(opened), opened)
        window.app.show(lambda app: PlayView(app, puzzle, level, **how))
        window.settle()
        return window

    return open_puzzle


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        assert not os.environ.get("CI"), "CI must install Xvfb and xdotool"
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
