"""The errors that are the user's to mend."""


class InputError(Exception):
    """Bad input. The message names the file or setting, the cause and, where there is one, the cure."""


class RobotLoadError(InputError):
    """The robot's code does not load: a syntax error, a failed import, no robot class or several."""
