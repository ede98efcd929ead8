"""Scrolling something painted, and dragging along a bar."""

import pygame

from trundle.viewer.kit import theme
from trundle.viewer.kit.paint import Painter


class Drag:
    """Follows a drag that begins in a rectangle."""

    def __init__(self) -> None:
        self._held = False

    def moved(self, event: pygame.Event, rect: pygame.Rect) -> bool:
        """Whether the event is part of one: the press, or a motion after it."""
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._held = rect.collidepoint(event.pos)
        elif event.type != pygame.MOUSEMOTION:
            self._held &= event.type not in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST)
            return False
        return self._held


class Slider(Drag):
    def share(self, event: pygame.Event, rect: pygame.Rect) -> float | None:
        """How far along the bar in `rect` the event drags to, from 0 to 1, if it does."""
        if not self.moved(event, rect.inflate(16, 0)):
            return None
        return float(min(max((event.pos[0] - rect.left) / rect.width, 0), 1))


class Scroll:
    def __init__(self) -> None:
        self.offset = 0
        self.rect = pygame.Rect(0, 0, 0, 0)
        self._height = 0
        self._dragging = False

    @property
    def most(self) -> int:
        return max(self._height - self.rect.height, 0)

    def fit(self, rect: pygame.Rect, content_height: int) -> None:
        self.rect, self._height = rect, content_height
        self.move_to(self.offset)

    def move_to(self, offset: float) -> None:
        self.offset = round(min(max(offset, 0), self.most))

    def reveal(self, top: int, bottom: int) -> None:
        """`top` and `bottom` are measured from the top of the content."""
        self.move_to(min(max(self.offset, bottom - self.rect.height), top))

    def handle(self, event: pygame.Event, pointer: tuple[int, int], step: int) -> bool:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(pointer):
            self.move_to(self.offset - event.y * step)
            return True
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._dragging = bool(self.most) and self.rect.collidepoint(pointer) and pointer[0] >= self.rect.right - 12
        elif event.type == pygame.MOUSEMOTION:
            self._dragging &= bool(event.buttons[0])
        else:
            return False
        if self._dragging:
            self.move_to((pointer[1] - self.rect.top) / self.rect.height * self._height - self.rect.height / 2)
        return self._dragging

    def draw(self, paint: Painter) -> None:
        if self.most:
            length = max(self.rect.height**2 // self._height, paint.px(20))
            top = self.rect.top + (self.rect.height - length) * self.offset // self.most
            paint.box(pygame.Rect(self.rect.right - paint.px(7), top, paint.px(5), length), theme.EDGE, radius=2)

    def draw_lines(self, paint: Painter, lines: list[str], rect: pygame.Rect, font: str, *, follow: bool) -> None:
        """Text in `rect`. With `follow`, a reader at the end stays at the end as it grows."""
        height, at_end = paint.line_height(font), self.offset >= self.most
        self.fit(rect, len(lines) * height)
        if follow and at_end:
            self.move_to(self.most)
        with paint.clipped(rect):
            for index in range(self.offset // height, min((self.offset + rect.height) // height + 1, len(lines))):
                paint.text(lines[index], (rect.left, rect.top + index * height - self.offset), font=font)
        self.draw(paint)
