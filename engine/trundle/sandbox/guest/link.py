"""The process's two ways out: frames, and what robots print."""

import io
import json
import os

from trundle.sandbox import wire


class Link:
    def __init__(self, requests: int, answers: int) -> None:
        self._requests = os.fdopen(requests, "rb", 1 << 16)
        self._answers = os.fdopen(answers, "wb", 1 << 16)

    def receive(self) -> tuple[int, bytes]:
        header = self._requests.read(wire.HEADER.size)
        if len(header) < wire.HEADER.size:
            raise EOFError
        kind, length = wire.HEADER.unpack(header)
        return kind, self._requests.read(length)

    def note(self, **fields: object) -> None:
        self._send(wire.NOTE, json.dumps(fields).encode())

    def answer(self, changes: bytes = b"") -> None:
        self._send(wire.CHANGES, changes)

    def _send(self, kind: int, payload: bytes) -> None:
        self._answers.write(wire.HEADER.pack(kind, len(payload)) + payload)
        self._answers.flush()


class Printer(io.TextIOBase):
    """Stands in for stdout and stderr, and labels what is printed with the run that printed it."""

    encoding = "utf-8"

    def __init__(self, marker: memoryview, limit: int) -> None:
        self._marker, self._limit = marker, limit
        self._printed: dict[int, int] = {}

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """One run must not silence the others."""

    def write(self, text: str) -> int:
        slot = self._marker[0]
        printed = self._printed.get(slot, 0)
        if printed <= self._limit:  # one character past the limit tells Trundle that there was more
            kept = text[: self._limit + 1 - printed]
            self._printed[slot] = printed + len(kept)
            for start in range(0, len(kept), wire.MAX_PRINT_PIECE):
                piece = json.dumps(kept[start : start + wire.MAX_PRINT_PIECE])
                os.write(2, b"\n%s%d %s\n" % (wire.PRINT_MARK, slot, piece.encode()))
        return len(text)
