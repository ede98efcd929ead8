"""The middle of a track's line, in the image's pixels. Finding it is slow, so it is kept on disk."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from trundle.errors import InputError
from trundle.files import cache_folder, replacing

Points = NDArray[np.float64]


@dataclass(frozen=True)
class Centreline:
    points: Points
    """(n, 2): the strokes of the line one after another, each in even steps."""
    tangents: Points
    """(n, 2), of length 1."""
    strokes: NDArray[np.int64]
    """Where each stroke begins in `points`, and then n."""
    clearance: NDArray[np.float64]
    """(n,): how far it is from each point to another part of the line, or to anything else dark."""
    nearest: NDArray[np.int32]
    """For each cell of a grid over the image, the index of the nearest point."""
    kinds: NDArray[np.uint8]
    """For each of those cells: 0, a MARK that is no part of the line, or a GAP in it."""
    cell: int
    """The side of those cells."""
    width: float
    length: float
    closed: bool
    """Whether it is one closed line. If so, it is one stroke, and runs anticlockwise on the whole."""
    ends: Points
    junctions: Points
    """Forks and crossings."""
    flaw: str
    """If it is not closed, why not."""
    flaw_at: Points


def centreline_of(identity: str, look: Callable[[], tuple[NDArray[np.uint8], NDArray[np.bool_]]]) -> Centreline:
    """`look` gives a floor on which the line is dark, and where it is coloured. `identity` stands for those."""
    method = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    key = hashlib.sha256(identity.encode() + method).hexdigest()[:32]
    path = cache_folder() / "centrelines" / f"{key}.npz"
    unusable = (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)
    with suppress(*unusable), path.open("rb") as file, np.load(file) as saved:
        return Centreline(**{name: array if array.ndim else array.item() for name, array in saved.items()})

    from trundle.sim.track.tracing import trace  # imports scipy and scikit-image

    line = trace(*look())
    with suppress(InputError), replacing(path, binary=True) as new:
        np.savez_compressed(new, **vars(line))
    return line
