"""Files in and out of the simulator's window: tracks, robots, set-ups and pictures."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from trundle.files import check_writable, read_own_toml
from trundle.sim.body import is_body_file
from trundle.sim.settings import read_settings, save_settings
from trundle.viewer.kit.files import FileDialog
from trundle.viewer.kit.paint import write_png
from trundle.viewer.simulator import export
from trundle.viewer.simulator.bench import Bench
from trundle.viewer.simulator.canvas import Canvas

if TYPE_CHECKING:
    from trundle.viewer.app import App

_ROBOTS = (".py", ".whl", ".zip")


class Documents:
    def __init__(self, app: "App", bench: Bench, canvas: Canvas, tell: Callable[[str], None]) -> None:
        """`tell` shows a passing note."""
        self._app, self._bench, self._canvas, self._tell = app, bench, canvas, tell
        self._folder = Path()
        self._filming: Iterator[str] | None = None

    @property
    def busy(self) -> bool:
        return self._filming is not None

    def open_file(self, path: Path) -> None:
        """Whatever it is."""
        bench, suffix = self._bench, path.suffix.lower()
        keys = read_own_toml(path) if suffix == ".toml" else {}
        if "image" in keys or (suffix in Image.registered_extensions() and not path.is_dir()):
            bench.load_track(_short(path))
        elif keys and is_body_file(path):
            bench.change(body=_short(path), size=None, speed=None, sensor_distance=None)
        elif suffix == ".toml":
            bench.load_settings(read_settings({}, _short(path)))
        else:
            bench.load_robot(_short(path))

    def open_track(self) -> None:
        self._ask(
            "Open a track", {".toml", *Image.registered_extensions()}, lambda path: self._bench.load_track(_short(path))
        )

    def open_robot(self) -> None:
        self._ask("Open a robot", _ROBOTS, lambda path: self._bench.load_robot(_short(path)), folders_too=True)

    def open_settings(self) -> None:
        self._ask("Open a set-up", [".toml"], self.open_file)

    def save_settings(self) -> None:
        self._ask("Save the set-up", [".toml"], self._write_settings, save_as="set-up.toml")

    def export_png(self) -> None:
        self._ask("Export a picture", [".png"], self._write_png, save_as="trundle.png")

    def export_gif(self) -> None:
        self._ask("Export an animation", [".gif"], self._start_gif, save_as="trundle.gif")

    def update(self) -> None:
        if filming := self._filming:
            self._filming = None  # and it stays so, if this raises
            if news := next(filming, None):
                self._filming = filming
                self._tell(news)

    def _ask(
        self,
        title: str,
        suffixes: Collection[str],
        use: Callable[[Path], None],
        save_as: str = "",
        folders_too: bool = False,
    ) -> None:
        def pick(path: Path) -> None:
            use(path)
            self._folder = path.parent

        self._app.open(FileDialog(title, suffixes, pick, folder=self._folder, save_as=save_as, folders_too=folders_too))

    def _write_settings(self, path: Path) -> None:
        rig = self._bench.rig
        typed = {name: rig.program.parameters.get(name, value) for name, value in rig.given.set.items()}
        save_settings(rig.given.but(start=rig.job.scene.settings.start, set=typed or None), path)
        self._tell(f"Saved. Use it as: trundle batch --settings {_short(path)}")

    def _write_png(self, path: Path) -> None:
        write_png(export.still(self._canvas, self._bench.live), path)
        self._tell(f"Saved {path.name}")

    def _start_gif(self, path: Path) -> None:
        check_writable(path.parent)
        self._filming = export.film(self._canvas, self._bench.live, path)


def _short(path: Path) -> str:
    """Relative, if it lies under the working folder, but never so that it reads as an installed name."""
    if not path.absolute().is_relative_to(Path.cwd()):
        return str(path)
    relative = path.absolute().relative_to(Path.cwd())
    return str(relative) if relative.suffix or len(relative.parts) != 1 else f".{os.sep}{relative}"
