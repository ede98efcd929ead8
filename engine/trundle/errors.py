"""The errors that are the user's to mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Bad input. The message names the file or setting, the cause and, where there is one, the cure."""


class RobotLoadError(InputError):
    """The robot's code does not load: a syntax error, a failed import, no robot class or several."""


class UnsupportedError(RobotLoadError):
    """The robot needs something that Trundle does not model. That is no fault of its author's."""


class UnconfinedError(InputError):
    """`--sandbox require` cannot be met."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"--sandbox require: robots cannot be confined here: {self.reason}."


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put a file's name before what is wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
