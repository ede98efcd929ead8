"""Where the compiled step is kept."""

import logging
from functools import cache
from pathlib import Path

from trundle.compiling import kernel_folder
from trundle.robot import signals


def step_folder() -> Path:
    return kernel_folder(Path(__file__).parent, Path(signals.__file__))


def is_compiled() -> bool:
    return any(step_folder().glob("*/*.nbc"))


@cache
def announce_compiling() -> None:
    if not is_compiled():
        logging.getLogger("trundle").info("Compiling the simulator. This takes some seconds, the first time only.")
