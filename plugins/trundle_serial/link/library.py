"""The Arduino library, as the IDE wants it."""

import zipfile
from pathlib import Path

from trundle import __version__
from trundle.runtime import replacing

_FOLDER = Path(__file__).with_name("TrundleLink")
_PROPERTIES = f"""\
name=TrundleLink
version={__version__}
author=Trundle
maintainer=Trundle
sentence=Runs a sketch on its board against a track that Trundle simulates.
paragraph=Pin and time calls go over the serial port. Take the include out to drive a real robot again.
category=Other
url=
architectures=avr
includes=TrundleLink.h
"""


def write_zip(path: Path) -> None:
    sources = sorted(one for one in _FOLDER.rglob("*") if one.suffix in (".h", ".cpp", ".ino"))
    files = {"library.properties": _PROPERTIES.encode()} | {
        one.relative_to(_FOLDER).as_posix(): one.read_bytes() for one in sources
    }
    with replacing(path, binary=True) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(f"{_FOLDER.name}/{name}", data)
