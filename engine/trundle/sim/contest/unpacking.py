"""A whole class as one zip. It is unpacked for good, so that the commands that replay its runs go on working."""

import hashlib
import logging
import lzma
import tempfile
import zipfile
import zlib
from pathlib import Path

from trundle.errors import InputError
from trundle.files import MB, check_writable
from trundle.sim.report.folder import RESULTS

MOST_FILES, MOST_BYTES = 100_000, 2000 * MB


def unpacked(path: Path) -> Path:
    """A folder that is named after the zip and its contents, so that a newer download never meets an older one."""
    check_writable(RESULTS)
    try:
        with path.open("rb") as file:
            folder = RESULTS / f"{path.stem[:40]}-{hashlib.file_digest(file, 'sha256').hexdigest()[:10]}"
        if not folder.exists():
            with _opened(path) as archive:
                _extract(archive, folder)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{path}: cannot unpack it: {error}.") from None
    logging.getLogger("trundle").info(f"{path} is unpacked in {folder}.")
    return folder


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")  # macOS writes that without saying so
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _extract(archive: zipfile.ZipFile, folder: Path) -> None:
    """`zipfile` makes no links, keeps every name inside the folder, and reads no more than a member declares."""
    members = archive.infolist()
    if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
        raise ValueError(f"it is past the limit of {MOST_FILES:,} files or {MOST_BYTES // MB:,} MB. Give its folder")
    RESULTS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=RESULTS, prefix=".") as scratch:
        (draft := Path(scratch, "class")).mkdir()
        for member in members:
            member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
            archive.extract(member, draft)
        draft.rename(folder)
