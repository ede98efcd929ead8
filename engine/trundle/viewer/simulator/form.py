"""The panel on the left: track, robot, start and parameters."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import pygame

from trundle import registry
from trundle.errors import InputError
from trundle.sim.python_runtime.find import summary
from trundle.sim.settings import Pose, Settings, option_name
from trundle.viewer.kit import theme
from trundle.viewer.kit.menu import Command
from trundle.viewer.kit.paint import Painter
from trundle.viewer.kit.scroll import Scroll
from trundle.viewer.kit.widgets import Button, Field
from trundle.viewer.simulator.bench import Bench
from trundle.viewer.simulator.camera import MAX_ZOOM, MIN_ZOOM
from trundle.viewer.simulator.canvas import Canvas, tidy
from trundle.viewer.simulator.documents import Documents

if TYPE_CHECKING:
    from trundle.viewer.app import App

WIDTH = 260
_POSE = {"x": "X", "y": "Y", "rotation": "Rotation"}
_ROW = 32


def show_number(value: float | None) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else f"{value:.10g}"


def with_point(text: str) -> str:
    """A decimal comma as a point. "1,000" may mean a thousand, so that is left to be refused."""
    return text.replace(",", ".") if re.fullmatch(r"-?(\d+,(\d{1,2}|\d{4,})|0,\d+)", text) else text


def _number(text: str, least: float, most: float) -> float:
    try:
        value = float(with_point(text))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise InputError(f"This must be a number from {least:,.10g} to {most:,.10g}.")
    return value


def setting_field(bench: Bench, field: Field, key: str) -> None:
    """Make a field change a setting. Left empty, it brings the default back."""

    def commit(text: str) -> None:
        try:
            bench.change(field.flag, **{key: with_point(text) or None})
        except InputError as error:
            raise InputError(str(error).replace(option_name(key), "This")) from None

    field.on_commit = commit


class Form:
    def __init__(self, app: "App", bench: Bench, canvas: Canvas, documents: Documents) -> None:
        self._app, self._bench, self._canvas, self._documents = app, bench, canvas, documents
        self._scroll = Scroll()
        self._pose: Pose = (0, 0, 0)
        self._focused: Field | None = None
        self.fields: dict[str, Field] = {}
        self.buttons: dict[str, Button] = {}

    def layout(self, rect: pygame.Rect) -> None:
        bench = self._bench
        self._rect, self._y = rect, 0
        self._box = self._app.widgets.container(rect)
        self._labels: list[tuple[int, str, str, str]] = []  # y, text, unit, font
        self._places: list[tuple[Field | Button, pygame.Rect]] = []
        self.fields, self.buttons = {}, {}
        self._parameters = list(bench.rig.program.parameters)

        self._source("Track", "track", bench.load_track, self._list_tracks, self._documents.open_track)
        self._setting("track_size", "Size", "mm")
        self._row("zoom", "Zoom", "%", self._set_zoom)
        self._source("Robot", "robot", bench.load_robot, self._list_robots, self._documents.open_robot)
        self.fields["robot"].hint = "no robot"
        self._setting("size", "Size", "\N{MULTIPLICATION SIGN}")
        self._setting("sensor_distance", "Sensor distance", "mm")
        self._setting("speed", "Speed", "\N{MULTIPLICATION SIGN}")
        self._heading("Start")
        for key, label in _POSE.items():
            self._row(key, label, "°" if key == "rotation" else "mm", partial(self._set_start, key))
        self._button("here", (14, 113), "Start here", self.start_here, tip="Make the pose in these fields the start")
        self._button("auto", (133, 113), "Automatic", self.start_anywhere, tip="Start on the straightest stretch")
        self._y += _ROW + 4
        self._setting("duration", "Pause after", "s")
        if self._parameters:
            self._heading("Parameters")
        for name in self._parameters:
            self._row(f"set {name}", name, "", partial(self._set_parameter, name))
        self._scroll.fit(rect, self._app.paint.px(self._y + 10))
        self._move_widgets()

    def start_here(self) -> None:
        self._bench.change(start=self._pose)

    def start_anywhere(self) -> None:
        self._bench.change(start=None)

    def handle(self, event: pygame.Event) -> None:
        if self._scroll.handle(event, self._app.pointer, self._app.paint.px(2 * _ROW)):
            self._move_widgets()

    def update(self) -> None:
        bench, canvas = self._bench, self._canvas
        if list(bench.rig.program.parameters) != self._parameters:
            self._app.relayout()
            return
        if not bench.live.playing:
            self._pose = tidy(canvas.pose)
        elif canvas.proposed:
            self._pose = canvas.proposed
        used = bench.rig.job.scene.settings
        values = {
            key: show_number(getattr(used, key))
            for key in self.fields.keys() & Settings.model_fields.keys() - {"robot", "track"}
        }
        values |= {"track": bench.rig.given.track, "robot": bench.robot_name}
        values |= {"zoom": f"{100 * canvas.camera.zoom:.{0 if canvas.camera.zoom > 0.1 else 1}f}"}
        values |= dict(zip(_POSE, map(show_number, self._pose), strict=True))
        values |= {f"set {name}": show_number(value) for name, value in bench.rig.program.parameters.items()}
        for key, text in values.items():
            self.fields[key].show_value(text, settled=not bench.loading)
        self.buttons["here"].show_state(enabled=used.start is None or self._pose != tidy(used.start))
        self.buttons["auto"].show_state(enabled=bench.rig.given.start is not None)
        self._reveal_focus()

    def draw(self, paint: Painter) -> None:
        px, rect = paint.px, self._rect
        paint.box(rect, theme.PANEL)
        paint.rule((rect.right - 1, rect.top), (rect.right - 1, rect.bottom))
        with paint.clipped(rect):
            for y, text, unit, font in self._labels:
                middle = rect.top + px(y + 14) - self._scroll.offset
                ink = theme.MUTED if font == "heading" else theme.INK
                paint.text(text, (rect.left + px(14), middle), ink, font, "midleft", px(WIDTH - 28))
                if text == "START" and self.buttons["here"].is_enabled:
                    paint.text(
                        "shown, but not yet used", (rect.right - px(14), middle), theme.MUTED, "small", "midright"
                    )
                paint.text(unit, (rect.left + px(222), middle), theme.MUTED, "small", "midleft")
        self._scroll.draw(paint)

    def _heading(self, text: str) -> None:
        self._labels.append((self._y + 8, text.upper(), "", "heading"))
        self._y += 36

    def _place(self, left: int, width: int) -> pygame.Rect:
        px = self._app.paint.px
        return pygame.Rect(px(left), px(self._y), px(width), px(28))

    def _field(self, key: str, place: pygame.Rect, commit: Callable[[str], object]) -> Field:
        field = self.fields[key] = self._app.widgets.field(place, commit, self._box)
        self._places.append((field, place.copy()))
        return field

    def _button(self, key: str, span: tuple[int, int], text: str, action: Callable[[], object], **look: str) -> None:
        place = self._place(*span)
        self.buttons[key] = self._app.widgets.button(
            place, text, action, icon=look.get("icon", ""), tip=look["tip"], inside=self._box
        )
        self._places.append((self.buttons[key], place.copy()))

    def _row(self, key: str, label: str, unit: str, commit: Callable[[str], object]) -> Field:
        self._labels.append((self._y, label, unit, "body"))
        if self._app.paint.width(label) > self._app.paint.px(118):  # it gets a line of its own
            self._y += 26
        field = self._field(key, self._place(133, 84), commit)
        self._y += _ROW
        return field

    def _setting(self, key: str, label: str, unit: str) -> None:
        setting_field(self._bench, self._row(key, label, unit, str), key)

    def _source(
        self,
        title: str,
        key: str,
        load: Callable[[str, Callable[[str], None]], None],
        choices: Callable[[], list[Command]],
        browse: Callable[[], None],
    ) -> None:
        """A field for a name, path or URL, with a list of what is installed and a file dialog."""
        self._heading(title)
        field = self._field(key, self._place(14, 168), lambda text: load(text.strip('"'), field.flag))

        def show_list() -> None:
            self._app.pop_up(choices(), pygame.Rect(field.rect))

        self._button(f"list {key}", (186, 28), "", show_list, icon="down", tip=f"Installed {key}s")
        self._button(f"open {key}", (218, 28), "", browse, icon="folder", tip=f"Open a {key}'s file")
        self._y += _ROW + 2

    def _list_tracks(self) -> list[Command]:
        current = self._bench.rig.given.track
        return [
            Command(
                name,
                partial(self._bench.load_track, name),
                checked=partial(name.__eq__, current),
                note=str(entry.description),
            )
            for name, entry in registry.installed().tracks.items()
        ]

    def _list_robots(self) -> list[Command]:
        notes = {name: summary(entry) for name, entry in registry.installed().robots.items()}
        notes[""] = "A dummy, to place and to try the sensors with."
        current = self._bench.robot_name
        return [
            Command(
                name or "No robot",
                partial(self._bench.load_robot, name),
                checked=partial(name.__eq__, current),
                note=note,
            )
            for name, note in notes.items()
        ]

    def _set_zoom(self, text: str) -> None:
        self._canvas.set_zoom(_number(text.rstrip("% "), 100 * MIN_ZOOM, 100 * MAX_ZOOM) / 100)

    def _set_start(self, key: str, text: str) -> None:
        values = dict(zip(_POSE, self._pose, strict=True)) | {key: _number(text, -1e6, 1e6)}
        self._pose = self._canvas.held = values["x"], values["y"], values["rotation"]
        self.start_here()

    def _set_parameter(self, name: str, text: str) -> None:
        field = self.fields[f"set {name}"]
        self._bench.set_parameter(name, with_point(text), lambda problem: field.flag(problem.removeprefix("--set ")))

    def _move_widgets(self) -> None:
        for widget, place in self._places:
            widget.set_relative_position((place.left, place.top - self._scroll.offset))

    def _reveal_focus(self) -> None:
        """Tab may lead to a field that is scrolled away."""
        field = self._app.widgets.typing
        if field is not self._focused:
            self._focused = field
            for widget, place in self._places:
                if widget is field:
                    self._scroll.reveal(place.top, place.bottom)
                    self._move_widgets()
