"""A serial port that never waits without limit, and whose every failure is a message with a cure."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

import serial
from serial.tools import list_ports

from trundle import InputError
from trundle.runtime import one_line

_GLANCE_S, _WRITING_S = 0.002, 1.0
_MOST_A_READ = 4096
_BOARDS = {0x2341: "Arduino", 0x2A03: "Arduino", 0x1A86: "CH340", 0x0403: "FTDI", 0x10C4: "CP210x"}


class PortError(InputError):
    """The port, the cable or the board's firmware is at fault."""


class Listed(NamedTuple):
    port: str
    description: str
    chip: str
    """The maker of its USB side, if Arduinos and their copies use that one."""


def listed() -> list[Listed]:
    """Those that are likely to be boards come first."""
    found = [
        Listed(one.device, one_line(one.description or "").removeprefix("n/a"), _BOARDS.get(one.vid or 0, ""))
        for one in list_ports.comports()
    ]
    return sorted(found, key=lambda one: (not one.chip, one.port))


def check_exists(name: str) -> None:
    """As far as can be told without opening it, which resets an Uno."""
    if not name or (sys.platform != "win32" and "://" not in name and not os.path.exists(name)):
        raise PortError(_missing(name))


class Port:
    def __init__(self, name: str, baud: int) -> None:
        """`name` may be one of pyserial's URLs."""
        self.name, self.baud = name, baud
        self._heard = bytearray()
        check_exists(name)
        try:
            self._port = serial.serial_for_url(name, baud, timeout=_GLANCE_S, exclusive=True, do_not_open=True)
            if not name.lower().startswith("rfc2217:"):  # which has none
                self._port.write_timeout = _WRITING_S
            self._port.open()
        except Exception as error:  # pyserial lets out those of termios, of sockets and of its URLs' parsers
            raise PortError(_why_not(name, baud, error)) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def read(self, *, wait: bool = True) -> bytes:
        """What has come. If nothing has, it may wait a moment for it."""
        with self._watching():
            data: bytes = self._port.read(1) if wait else b""
            while (waiting := self._port.in_waiting) and len(data) < _MOST_A_READ:
                if not (more := self._port.read(waiting)):
                    break
                data += more
        self._heard += data[: _MOST_A_READ - len(self._heard)]
        return data

    def listen(self, seconds: float) -> Iterator[bytes]:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            yield self.read()

    def write(self, data: bytes) -> None:
        with self._watching():
            self._port.write(data)

    def close(self) -> None:
        with suppress(Exception):
            self._port.reset_output_buffer()  # or closing would wait for it, on a line that is stuck
        with suppress(Exception):
            self._port.close()

    @property
    def heard(self) -> bytes:
        """The first bytes that came."""
        return bytes(self._heard)

    def change_rate(self, baud: int) -> None:
        with self._watching(), suppress(ValueError):
            self._port.baudrate = self.baud = baud

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException:
            raise PortError(
                f"{self.name}: the port takes no more data. Unplug the board and plug it in again."
            ) from None
        except OSError:
            raise PortError(
                f"{self.name}: the connection was lost. Was the cable pulled, or did another program take the port? "
                "Plug it in and try again."
            ) from None


def _missing(name: str) -> str:
    ports = ", ".join(one.port for one in listed()[:6])
    cure = f"There are: {ports}." if ports else "There is none: plug the board in, with a cable that carries data."
    return f"{name or 'serial:'}: no such port. {cure}"


def _why_not(name: str, baud: int, error: Exception) -> str:
    number, text = getattr(error, "errno", None), str(error)
    if "://" in name and number is None:
        why = one_line(text.rpartition(f"{name}: ")[2])
        return f"{name}: cannot open it: {why}. Check the address, and that it is served."
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:  # Windows gives only words
        return f"{name}: the port is busy. Close the Serial Monitor, or whatever else has it open."
    if number == errno.EACCES:
        return f"{name}: no permission to open it. {_permission_cure(name)}"
    if number in (errno.ENOENT, errno.ENXIO, errno.ENODEV) or "FileNotFoundError" in text:
        return _missing(name)
    if "baud" in text.lower():
        return f"{name}: it cannot do {baud} baud. Give the rate that the board's firmware uses."
    return f"{name}: this is not a serial port that can be opened: {one_line(text)}. See `trundle ports`."


def _permission_cure(name: str) -> str:
    group = "dialout"
    if sys.platform != "win32":
        import grp

        with suppress(OSError, KeyError):
            group = grp.getgrgid(os.stat(name).st_gid).gr_name
    return f"Join its group, with `sudo usermod -aG {'dialout' if group == 'root' else group} $USER`, and log in again."
