import os
import shutil
import subprocess

import pytest

from driving import Window
from trundle.viewer.puzzles.view import PlayView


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
