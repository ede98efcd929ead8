"""What a worker of the cluster runs. `version` and `do_runs` keep their names and first arguments in every version."""

from typing import Any

import trundle
from trundle import InputError


def version() -> str:
    return trundle.__version__


def same(part: Any) -> Any:
    return part


def do_runs(expected_version: str, rest: bytes, runs: range, names: list[str], *parts: Any) -> Any:
    """The version is checked here too, as a worker may join later."""
    if version() != expected_version:
        raise InputError(other_version("a worker", version(), expected_version))
    from trundle.runtime import run_chunk, unpack

    try:
        job = unpack(rest, dict(zip(names, parts, strict=True)))
    except ImportError as error:
        raise InputError(
            f"A worker of the cluster lacks {error.name}. Install the same extras of Trundle there."
        ) from None
    return run_chunk(job, runs, lambda done: None)


def other_version(worker: str, theirs: str, ours: str) -> str:
    return f"--cluster: {worker} has Trundle {theirs}, and this is {ours}, so its runs could differ. Install the same."
