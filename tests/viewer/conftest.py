import pytest

from driving import Window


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
