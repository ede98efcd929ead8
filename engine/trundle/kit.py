"""The public API for the window: views of your own, and boards for puzzles. It imports pygame."""

from trundle.viewer.app import App
from trundle.viewer.kit import theme
from trundle.viewer.kit.dialogs import Message
from trundle.viewer.kit.menu import Command, Menus
from trundle.viewer.kit.paint import Painter
from trundle.viewer.kit.scroll import Drag, Scroll, Slider
from trundle.viewer.puzzles.board import Board, ShapeBoard
from trundle.viewer.puzzles.picture import Picture
from trundle.viewer.puzzles.play import Play
from trundle.viewer.view import View

__all__ = [
    "App", "Board", "Command", "Drag", "Menus", "Message", "Painter", "Picture", "Play", "Scroll", "ShapeBoard",
    "Slider", "View", "theme",
]  # fmt: skip
