"""What is slow to work out of a track is kept on disk, under a hash of the code that did it."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from trundle.errors import InputError
from trundle.files import cache_folder, replacing


def kept(kind: str, identity: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Arrays, numbers and texts by name. `identity` stands for all that `make` depends on."""
    method = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    path = cache_folder() / kind / f"{hashlib.sha256(identity.encode() + method).hexdigest()[:32]}.npz"
    unusable = (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)
    with suppress(*unusable), path.open("rb") as file, np.load(file) as saved:
        return {name: array if array.ndim else array.item() for name, array in saved.items()}
    made = make()
    with suppress(InputError), replacing(path, binary=True) as new:
        np.savez_compressed(new, **made)
    return made
