"""Where compiled kernels are kept, and a clock that stands still while they are got ready."""

import hashlib
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path

from trundle.files import cache_folder


@cache
def kernel_folder(source: Path, *also: Path) -> Path:
    """For the kernels of the folder `source`, which also call into the files `also`.

    numba notices a change only in the file of the function that it cached, not in those that it calls,
    so the folder is named after all of them. It is the user's, so a read-only installation works too.
    """
    files = [*sorted(source.glob("*.py")), *also, Path(__file__).with_name("jit.py")]
    setting = f"{source} {sys.version} {metadata.version('numba')}".encode(errors="replace")
    digest = hashlib.sha256(setting + b"".join(path.read_bytes() for path in files))
    return cache_folder() / "kernels" / digest.hexdigest()[:16]


class _Clock:
    """Time limits are for searching. They would otherwise give another answer the first time."""

    def __init__(self) -> None:
        self._lost = 0.0
        self._stopped_at: float | None = None

    def now(self) -> float:
        return (self._stopped_at or time.monotonic()) - self._lost

    @contextmanager
    def stopped(self) -> Iterator[None]:
        if self._stopped_at:
            yield
            return
        self._stopped_at = since = time.monotonic()
        try:
            yield
        finally:
            self._lost, self._stopped_at = self._lost + time.monotonic() - since, None


clock = _Clock()
