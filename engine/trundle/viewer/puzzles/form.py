"""The rows of a form that is made from a puzzle's `Params`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pygame

from trundle.errors import InputError
from trundle.puzzle.fields import Setting, read_options, settings_of
from trundle.puzzle.levels import draw_seed
from trundle.puzzle.model import Options
from trundle.viewer.kit.column import RIGHT, ROW, Column, with_point
from trundle.viewer.kit.menu import Command


class Form:
    def __init__(self, params: type[Options], typed: Mapping[str, Any]) -> None:
        self._params, self._settings = params, settings_of(params)
        self.typed = {name: value for name, value in typed.items() if name in params.model_fields}
        """What was filled in. The rest is left to the puzzle, whose defaults may depend on it."""
        self.seed: int | None = None
        """For the next level only."""

    def read(self) -> Options:
        return read_options(self._params, self.typed, lambda name: name.replace("_", " ").capitalize())

    def take_seed(self) -> int:
        seed, self.seed = self.seed, None
        return draw_seed() if seed is None else seed

    def layout(self, column: Column) -> None:
        self._column = column
        for setting in self._settings:
            if setting.kind is not bool and not setting.choices:
                column.row(setting.name, setting.label, "", partial(self._type, setting), RIGHT[1])
                continue
            if setting.choices:
                column.label(setting.label)
                column.button(setting.name, RIGHT, "", partial(self._offer, setting), icon="down")
            else:
                column.label(setting.label)
                column.button(setting.name, (RIGHT[0], 28), "", partial(self._toggle, setting))
            column.buttons[setting.name].tip = setting.description
            column.y += ROW
        column.row("the seed", "Seed", "", self._type_seed, RIGHT[1]).hint = "random"

    def update(self) -> None:
        column = self._column
        for setting in self._settings:
            value = self.typed.get(setting.name, setting.default)
            if field := column.fields.get(setting.name):
                field.show_value("" if value is None else str(value))
                field.hint, field.tip = "automatic" * (setting.default is None), setting.description
            elif setting.choices:
                column.buttons[setting.name].label = "any" if value is None else str(value)
            else:
                column.buttons[setting.name].icon = "tick" * bool(value)
        column.fields["the seed"].show_value("" if self.seed is None else str(self.seed))

    def _type(self, setting: Setting, text: str) -> None:
        """A value that is wrong is kept, since another field may be about to make it right."""
        self.typed.pop(setting.name, None)
        if text:
            self.typed[setting.name] = with_point(text) if setting.kind is float else text
        self.update()
        self.read()
        for field in self._column.fields.values():
            field.flag("")

    def _type_seed(self, text: str) -> None:
        if text and not (text.isdecimal() and len(text) < 30):
            raise InputError("This must be a whole number, or be left empty.")
        self.seed = int(text) if text else None

    def _toggle(self, setting: Setting) -> None:
        self.typed[setting.name] = not self.typed.get(setting.name, setting.default)

    def _offer(self, setting: Setting) -> None:
        button = self._column.buttons[setting.name]
        commands = [
            Command(
                text, partial(self.typed.__setitem__, setting.name, text), checked=partial(text.__eq__, button.label)
            )
            for text in setting.choices
        ]
        self._column.app.pop_up(commands, pygame.Rect(button.rect))
