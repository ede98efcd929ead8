"""Running a trusted program, such as a compiler, on input that is not trusted."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from trundle.sandbox.guest.limits import NOT_LINUX
from trundle.sandbox.process import bare_environment

_BOOT = "import sys; sys.path.append({path!a}); from trundle.sandbox.guest.limits import become; become(*sys.argv[1:])"
_MOST_OUTPUT = 50_000_000


class ToolRun(NamedTuple):
    code: int | None
    """None if it ran out of time."""
    output: bytes
    errors: str
    unconfined: str
    """Why the kernel could not confine it; empty if it did."""


def run_tool(command: Sequence[str | Path], folder: Path, readable: Sequence[Path], timeout_s: float) -> ToolRun:
    """Run a statically linked program in `folder`. It can read that and `readable`, and write only to its output."""
    words = list(map(str, command))
    if sys.platform == "linux":
        limits = map(str, [_MOST_OUTPUT, len(readable) + 1, folder, *readable])
        words = [sys.executable, "-I", "-S", "-c", _BOOT.format(path=str(Path(__file__).parents[2])), *limits, *words]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            code = subprocess.call(
                words,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                cwd=folder,
                env=bare_environment(),
                timeout=timeout_s,
            )
        except subprocess.TimeoutExpired:
            code = None
        output.seek(0)
        errors.seek(0)
        unconfined = NOT_LINUX
        if sys.platform == "linux":
            unconfined = errors.readline().decode(errors="replace").strip()
        return ToolRun(code, output.read(_MOST_OUTPUT), errors.read(1_000_000).decode(errors="replace"), unconfined)
