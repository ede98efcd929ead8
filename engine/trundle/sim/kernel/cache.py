"""Where the compiled kernels are kept.

numba notices a change only in the file of the function that it cached, not in those that it calls,
so the folder is named after all of them. It is the user's, so a read-only installation works too.
"""

import hashlib
import logging
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from trundle.files import cache_folder
from trundle.robot import signals


@cache
def kernel_folder() -> Path:
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(signals.__file__)]
    setting = f"{__file__} {sys.version} {metadata.version('numba')}".encode(errors="replace")
    digest = hashlib.sha256(setting + b"".join(path.read_bytes() for path in sources))
    return cache_folder() / "kernels" / digest.hexdigest()[:16]


def is_compiled() -> bool:
    return any(kernel_folder().glob("*/*.nbc"))


@cache
def announce_compiling() -> None:
    if not is_compiled():
        logging.getLogger("trundle").info("Compiling the simulator. This takes some seconds, the first time only.")
