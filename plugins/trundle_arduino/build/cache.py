"""Keeping what was worked out for a sketch, by a hash of all that it depends on."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from trundle import InputError, __version__
from trundle.runtime import replacing
from trundle_arduino.build import toolchain

_MOST_KEPT = 400


def kept(key: object, make: Callable[[], tuple[Any, bytes]]) -> tuple[Any, bytes]:
    """`make` gives something that JSON can hold, and some bytes."""
    name = hashlib.sha256(repr((__version__, toolchain.version(), key)).encode()).hexdigest()[:32]
    path = toolchain.store() / "builds" / name
    with suppress(OSError, ValueError):
        check, text, data = path.read_bytes().split(b"\n", 2)
        if check == _check(text, data):
            path.touch()
            return json.loads(text), data
    facts, data = make()
    text = json.dumps(facts).encode()
    with suppress(InputError, OSError):
        with replacing(path, binary=True) as file:
            file.write(b"\n".join([_check(text, data), text, data]))
        for old in sorted(path.parent.iterdir(), key=lambda one: one.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()
    return json.loads(text), data


def _check(text: bytes, data: bytes) -> bytes:
    return hashlib.sha256(text + data).hexdigest().encode()
