"""From a TRACK argument to a track."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from trundle import registry
from trundle.errors import InputError
from trundle.files import MB, read_bytes, read_own_toml
from trundle.sim.settings import TrackSettings
from trundle.sim.track import image
from trundle.sim.track.centreline import Centreline, centreline_of
from trundle.text import suggest
from trundle.validation import validate

MAX_DOWNLOAD_BYTES = 100 * MB


class _TrackFile(TrackSettings):
    image: str


@dataclass(frozen=True)
class Track:
    name: str
    sha256: str
    """Of the image file."""
    floor: NDArray[np.uint8]
    """Each pixel's brightness; row 0 is at the bottom."""
    preview: Image.Image
    line: Centreline
    settings: dict[str, Any]
    """What its TOML file sets."""

    def extent_mm(self, track_size: float) -> tuple[float, float]:
        rows, columns = self.floor.shape
        return columns * track_size / max(rows, columns), rows * track_size / max(rows, columns)


def load_track(name: str) -> Track:
    """`name` is an installed track's, or an image, a URL or a TOML file."""
    source, settings = name, {}
    if not is_url(name):
        path = _find(name)
        source = str(path)
        if path.suffix.lower() == ".toml":
            described = validate(_TrackFile, read_own_toml(path), lambda key: f"{path}: {key}")
            settings = described.model_dump(exclude_unset=True, exclude={"image"})
            source = described.image
            if not is_url(source):
                source = str(path.parent / source.replace("\\", "/"))
    if is_url(source):
        from trundle.sim.track.download import download  # urllib is slow to import

        data = download(source, MAX_DOWNLOAD_BYTES)
    else:
        data = read_bytes(Path(source), image.MAX_BYTES)
    floor, preview = image.read_floor(data, source)
    sha256 = hashlib.sha256(data).hexdigest()
    return Track(name, sha256, floor, preview, centreline_of(floor, sha256), settings)


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _find(name: str) -> Path:
    tracks = registry.installed().tracks
    if name in tracks:
        return Path(tracks[name].path)
    if "://" in name:
        raise InputError(f"{name}: a track's address must start with http:// or https://.")
    if not Path(name).suffix and not os.path.exists(name):
        raise InputError(f"{name}: no such track or file. {suggest(name, tracks, 'installed tracks')}")
    return Path(name)
