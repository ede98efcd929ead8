"""Reading files as people save them, and writing files whole or not at all."""

import codecs
import csv
import os
import re
import secrets
import stat
import tempfile
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import platformdirs

from trundle.errors import InputError, naming

FORMAT = 1
"""The version of Trundle's own JSON and TOML files."""

MB = 1_000_000


def cache_folder() -> Path:
    """Where things that can be made again are kept. It may not exist, or be writable."""
    return Path(os.environ.get("TRUNDLE_CACHE") or platformdirs.user_cache_dir("trundle", appauthor=False))


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: this is not a file.")
        if status.st_size > limit:
            raise InputError(f"{path}: the file is larger than the limit of {limit / MB:g} MB.")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{str(path)!r}: no file can have that name.") from None


def decode(data: bytes) -> str:
    """Text saved as UTF-8 or UTF-16, with or without a mark, or in the Windows code page."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return re.sub(r"\r+\n|\r", "\n", text)


def read_toml(path: Path) -> dict[str, Any]:
    return _parse_toml(read_bytes(path, MB), path)


def _parse_toml(data: bytes, path: object) -> dict[str, Any]:
    text = decode(data)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path}: not valid TOML: it is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}.{_toml_cure(text, error)}") from None


def _toml_cure(text: str, error: ValueError) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.rstrip("\n").split("\n")[-1] if place is None else text.split("\n")[int(place[1]) - 1]
    if line.startswith("```"):
        return " Take out the lines that begin with ```."
    if re.search(r"=\s*-?\d+,\d+\s*(#|$)", line):
        return " Write a decimal point, not a comma."
    if "\\" in line:
        return " Write a Windows path in 'single quotes', or with / for \\."
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return ' Write straight quotes ("), not curly ones.'
    if "\xa0" in line:
        return " That line has a no-break space: type its spaces again."
    if re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        return " Write true and false in lower case."
    if re.search(r"=\s*[^\W\d]", line):
        return ' Put text in "quotes".'
    return ""


def read_own_toml(path: Path) -> dict[str, Any]:
    """One of Trundle's own TOML files, less its `format` key."""
    return parse_own_toml(read_bytes(path, MB), path)


def parse_own_toml(data: bytes, source: object) -> dict[str, Any]:
    keys = _parse_toml(data, source)
    with naming(source):
        check_format(keys.pop("format", FORMAT))
    return keys


def check_format(version: object) -> None:
    if version not in (FORMAT, str(FORMAT)):
        cure = "Upgrade Trundle." if isinstance(version, int) and version > FORMAT else "Mend that line."
        raise InputError(f"this Trundle reads format {FORMAT}, not {version!r:.40}. {cure}")


def path_from(folder: Path, target: str | Path) -> str:
    """As a file in the folder names it: relative if it can be, and with forward slashes."""
    try:
        return Path(os.path.relpath(target, folder)).as_posix()
    except ValueError:  # it is on another drive
        return Path(target).absolute().as_posix()


def check_writable(folder: Path) -> None:
    """Fail now, and leave nothing behind, if files could not be written in the folder later."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{folder}: cannot write there: {nearest} is a file, not a folder.")
        Path(tempfile.mkdtemp(dir=nearest)).rmdir()
    except OSError as error:
        raise InputError(f"{folder}: cannot write there: {error.strerror}. Choose another folder.") from None


def check_file(path: Path) -> None:
    """The same for one file."""
    if os.path.isdir(path):
        raise InputError(f"{path}: cannot write it: this is a folder.")
    check_writable(path.parent)


@contextmanager
def replacing(path: Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a file that takes the place of `path` only once all of it is written."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".trundle-{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot write it: this is not a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") if binary else draft.open("x", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_csv(path: Path, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with replacing(path) as file:
        file.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
        writer = csv.writer(file)
        writer.writerow(headings)
        writer.writerows(rows)
