"""What a view plugin extends."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from trundle.viewer.kit.menu import Menus
from trundle.viewer.kit.paint import Painter

if TYPE_CHECKING:
    from trundle.viewer.app import App


class View:
    """Fills the window below the menu bar. Every method is optional."""

    title = ""
    gestures: tuple[tuple[str, str], ...] = ()
    """For Help: what the mouse, and keys that are in no menu, do."""

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def animating(self) -> bool:
        """While this is false, the window is drawn less often."""
        return False

    def menus(self) -> Menus:
        """Commands by menu. The window adds its own to the first, and to View and Help."""
        return {}

    def layout(self, area: pygame.Rect) -> None:
        """Make the widgets in `app.widgets`. Those of the last layout are gone."""

    def handle(self, event: pygame.Event) -> None:
        """Gets what no dialog, menu or widget took, and every release of a key or a mouse button."""

    def open_file(self, path: Path) -> None:
        """A file was dropped on the window."""

    def update(self) -> None:
        """Called before each frame is drawn."""

    def draw(self, paint: Painter) -> None:
        """Draw what lies under the widgets."""

    def leave(self, go: Callable[[], object]) -> None:
        """The user wants to exit or to see something else. Call `go`, perhaps after asking about unsaved work."""
        go()

    def close(self) -> None:
        """End its threads and processes."""
