"""Deciding which shade the line is, and what the sensors make of colours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from trundle.errors import InputError
from trundle.sim.kernel.layout import LIGHT_FROM
from trundle.sim.track.image import is_coloured, read_floor

RAW_PHOTO = "The track looks like a photo. --corners and --real-size straighten one, and even out its light."
_MOSTLY, _SOME = 0.6, 0.003


class Shades(NamedTuple):
    floor: NDArray[np.uint8]
    preview: Image.Image
    light_line: bool
    colours: str
    """As what they are read: grey, light or dark."""


def read_shades(image: Image.Image, line: str, colours: str) -> Shades:
    """Either may be "auto". Colours are then grey, unless that would hide the line."""
    read_as = "grey" if colours == "auto" else colours
    floor, preview = read_floor(image, read_as)
    if colours == "auto" and (read_as := _best_colours(floor, preview, line)) != "grey":
        floor, _ = read_floor(image, read_as)
    if floor.min() >= LIGHT_FROM:
        raise InputError("the image is blank: no pixel is dark enough to be a line.")
    if floor.max() < LIGHT_FROM:
        raise InputError("the image is blank: it is dark all over.")
    dark = _sample(floor) < LIGHT_FROM
    return Shades(floor, preview, line == "light" or (line == "auto" and _is_mostly(dark)), read_as)


def looks_like_a_photo(floor: NDArray[np.uint8]) -> bool:
    """A drawing has a few flat shades. A floor in a photo has many greys."""
    shares = np.bincount((sample := _sample(floor)).ravel() // 16, minlength=16) / sample.size
    return bool(shares.max() <= _MOSTLY and shares[3:13].sum() >= 0.25)


def _sample(floor: NDArray[np.uint8]) -> NDArray[np.uint8]:
    stride = max(floor.shape) // 500 + 1
    return floor[::stride, ::stride]


def _mat(dark: NDArray[np.bool_]) -> tuple[slice, ...]:
    """The image less a light margin round a dark mat."""
    rows, columns = (np.flatnonzero(dark.any(axis=axis)) for axis in (1, 0))
    if not len(rows) or (np.ptp(rows) + 1) * (np.ptp(columns) + 1) < 0.4 * dark.size:
        return (slice(None),)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _is_mostly(dark: NDArray[np.bool_]) -> bool:
    return bool(dark.mean() > _MOSTLY or _MOSTLY < dark[_mat(dark)].mean() < 1 - _SOME)


def _best_colours(floor: NDArray[np.uint8], preview: Image.Image, line: str) -> str:
    dark = _sample(floor) < LIGHT_FROM
    coloured = is_coloured(preview.resize(dark.shape[::-1], Image.Resampling.NEAREST))[::-1]
    if floor.min() >= LIGHT_FROM:  # a yellow line on white, or a white one on yellow
        return "dark" if coloured.any() and not coloured.all() else "grey"
    dark, coloured = dark[_mat(dark)], coloured[_mat(dark)]
    black, light = (dark & ~coloured).mean(), (~dark).mean()
    if (dark & coloured).mean() > 0.5 and line != "light" and black > max(_SOME, light * (line == "auto")):
        return "light"  # a black line on a green mat
    return "light" if floor.max() < LIGHT_FROM else "grey"
