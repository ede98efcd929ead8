"""Making a bundle of a robot's file, folder or archive.

Tracks and other people's robots may lie beside a robot, so of loose files only the Python modules
that it imports are taken. A package is taken whole, with its data.
"""

import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from configparser import ConfigParser
from configparser import Error as ConfigError
from dataclasses import replace
from email.parser import BytesParser
from pathlib import Path, PurePosixPath, PureWindowsPath

from trundle.errors import RobotLoadError
from trundle.files import decode, read_bytes, read_toml
from trundle.sandbox import scan
from trundle.sandbox.bundle import MAX_BYTES, Bundle, check_size

_NOT_THE_ROBOTS = {"__pycache__", "__MACOSX", "site-packages", "node_modules"}
_NOT_SEARCHED = {"build", "dist", "tests", "test", "venv", "env"}


def from_file(path: Path, class_name: str | None = None, *, alone: bool = False) -> Bundle:
    home = path.absolute().parent
    entry = path.name if path.suffix == ".py" else f"{path.stem}.py"
    source = _source(path)
    files = _with_imports(
        entry, source, lambda name: _source(home / name) if not alone and _is_file(home / name) else None
    )
    return Bundle(files, entry, _module_name(entry), class_name, home=home)


def from_folder(folder: Path, class_name: str | None = None) -> Bundle:
    folder = folder.resolve()
    if (folder / "pyproject.toml").is_file() and (bundle := _from_project(folder, class_name)):
        return bundle
    # A folder that is itself a package is imported from the folder above.
    is_package = (folder / "__init__.py").is_file()
    home = folder.parent if is_package else folder
    paths = [path for path in walk(folder) if path.suffix == ".py"]
    check_size(folder, len(paths), sum(path.stat().st_size for path in paths))
    sources = {path.relative_to(home).as_posix(): _source(path) for path in paths}
    return _from_sources(folder, sources, class_name, home)


def from_archive(path: Path, class_name: str | None = None) -> Bundle:
    """A wheel, or a zip of a robot's folder."""
    files = read_archive(path)
    listing = next((name for name in files if name.endswith(".dist-info/METADATA")), None)
    if listing is None:
        return _from_sources(path, {name: files[name] for name in files if name.endswith(".py")}, class_name)
    points = ConfigParser(delimiters=["="], interpolation=None, strict=False)
    try:
        points.read_string(decode(files.get(listing.replace("METADATA", "entry_points.txt"), b"")))
    except ConfigError as error:
        raise RobotLoadError(f"{path}: its entry_points.txt is malformed: {error}") from None
    requirements = tuple(map(str, BytesParser().parsebytes(files[listing]).get_all("Requires-Dist", [])))
    if points.has_section("trundle.robots") and points["trundle.robots"]:
        return from_package(path, files, _one_target(path, points["trundle.robots"], class_name), requirements)
    sources = {name: files[name] for name in files if name.endswith(".py")}
    return replace(_from_sources(path, sources, class_name), files=files, requirements=requirements)


def from_package(
    source: object,
    files: dict[str, bytes],
    target: str,
    requirements: tuple[str, ...],
    home: Path | None = None,
) -> Bundle:
    """`target` is an entry point's `module:Class`."""
    module, _, class_name = (part.strip() for part in target.partition("[")[0].partition(":"))
    stem = module.replace(".", "/")
    entry = next((name for name in (f"{stem}/__init__.py", f"{stem}.py") if name in files), None)
    if entry is None:
        raise RobotLoadError(f"{source}: its entry point names the module {module}, which it does not have.")
    return Bundle(files, entry, module, class_name or None, requirements, home)


def walk(top: Path) -> Iterable[Path]:
    """The files of a folder, less hidden ones, caches, virtual environments and links that lead out."""
    if top.is_file():
        yield top
    inside = top.resolve()
    seen = 0
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(
            name for name in folders if _belongs(name) and not Path(folder, name, "pyvenv.cfg").exists()
        )
        seen += len(names) + len(folders)
        check_size(top, seen // 10, 0)  # most may be no code, but a home folder is refused at once
        for path in (Path(folder, name) for name in sorted(names) if _belongs(name)):
            if path.is_file() and path.resolve().is_relative_to(inside):
                yield path


def read_all(source: object, home: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    paths = list(paths)
    check_size(source, len(paths), sum(path.stat().st_size for path in paths))
    return {path.relative_to(home).as_posix(): read_bytes(path, MAX_BYTES) for path in paths}


def _belongs(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THE_ROBOTS


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # Path.is_file raises for a name that is too long


def _source(path: Path) -> bytes:
    return _as_python_reads(read_bytes(path, MAX_BYTES))


def _as_python_reads(source: bytes) -> bytes:
    """Notepad may save UTF-16 or the Windows code page, which Python takes only when told."""
    try:
        source.decode()
    except UnicodeDecodeError:
        if b"coding" not in b"".join(source.splitlines()[:2]):
            return decode(source).encode()
    return source


def _module_name(entry: str) -> str | None:
    parts = entry.removesuffix(".py").removesuffix("/__init__").split("/")
    taken = parts[0] in sys.stdlib_module_names or parts[0] in ("trundle", "numpy", "greenlet", "__main__")
    return None if taken or any("." in part for part in parts) else ".".join(parts)


def _with_imports(entry: str, source: bytes, read: Callable[[str], bytes | None]) -> dict[str, bytes]:
    """The entry file and every module that it leads to."""
    files = {entry: source}
    wanted = [list(PurePosixPath(entry).parent.parts), *scan.imported_modules(entry, source)]
    while wanted:
        parts = wanted.pop()
        if not all(part and not set(part) & set("/\\:\0") for part in parts):
            continue
        for stem in ("/".join(parts[:end]) for end in range(1, len(parts) + 1)):
            for name in (f"{stem}/__init__.py", f"{stem}.py"):
                if name not in files and (content := read(name)) is not None:
                    files[name] = content
                    check_size(entry, len(files), sum(map(len, files.values())))
                    wanted += scan.imported_modules(name, content)
    return files


def _from_sources(source: Path, sources: dict[str, bytes], class_name: str | None, home: Path | None = None) -> Bundle:
    """Loose modules, one of which defines the robot."""
    sources = {name: _as_python_reads(content) for name, content in sources.items()}
    searched = {name: sources[name] for name in sources if not _NOT_SEARCHED & set(name.split("/")[:-1])}
    found = scan.robot_classes(searched or sources)
    if class_name:
        found = {name: classes for name, classes in found.items() if class_name in classes}
    # With no robot in sight, the sandbox can say more about a lone or broken file than a scan can.
    candidates = list(found) or [name for name in searched if len(searched) == 1 or not scan.parse(sources[name])][:1]
    if len(candidates) > 1:
        robots = ", ".join(f"{robot} in {name}" for name, classes in found.items() for robot in classes)
        raise RobotLoadError(f"{source} holds several robots: {robots}. Give one file, or add :ClassName.")
    if not candidates:
        looked = f"Looked in: {', '.join(list(sources)[:20])}." if sources else "It has no .py file."
        wanted = f"called {class_name}" if class_name else "in it"
        raise RobotLoadError(f"{source} has no public subclass of RobotBase {wanted}. {looked}")
    # Imports start from the first folder above the robot's file that is not a package.
    root = PurePosixPath(candidates[0]).parent
    while root.parts and f"{root}/__init__.py" in sources:
        root = root.parent
    prefix = "".join(f"{part}/" for part in root.parts)
    files = {name.removeprefix(prefix): sources[name] for name in sources if name.startswith(prefix)}
    entry = candidates[0].removeprefix(prefix)
    return Bundle(files, entry, _module_name(entry), class_name, home=home and home / prefix)


def _from_project(folder: Path, class_name: str | None) -> Bundle | None:
    """A package's source tree, run as if it were installed."""
    match read_toml(folder / "pyproject.toml"):
        case {"project": {"entry-points": {"trundle.robots": dict(points)}} as project} if points:
            target = _one_target(folder, points, class_name)
        case _:
            return None
    if not isinstance(needs := project.get("dependencies", []), list):
        raise RobotLoadError(f"{folder / 'pyproject.toml'}: dependencies must be a list.")
    top = target.partition(":")[0].strip().partition(".")[0]
    for home in (folder / "src", folder):
        for path in (home / top, home / f"{top}.py"):
            if top.isidentifier() and path.exists():
                return from_package(folder, read_all(folder, home, walk(path)), target, tuple(map(str, needs)), home)
    return None


def _one_target(source: Path, points: Mapping[str, str], choice: str | None) -> str:
    offered = {name: str(target) for name, target in points.items()}
    chosen = [target for name, target in offered.items() if choice in (None, name, target.rpartition(":")[2])]
    if len(chosen) != 1:
        first = next(iter(offered))
        raise RobotLoadError(f"{source} offers {', '.join(offered)}. Choose one, as in {source}:{first}.")
    return chosen[0]


def read_archive(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            check_size(path, len(members), sum(member.file_size for member in members))
            files = {}
            for member in members:
                name = PureWindowsPath(member.filename)  # the stricter reading of the two
                if name.anchor or ".." in name.parts or ":" in member.filename or not name.parts:
                    raise RobotLoadError(f"{path}: the name {member.filename!r} leads out of the archive.")
                if all(map(_belongs, name.parts)):
                    with archive.open(member) as file:
                        files[name.as_posix()] = file.read(member.file_size)
            return files
    except FileNotFoundError:
        raise RobotLoadError(f"{path}: no such file.") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError) as error:
        raise RobotLoadError(f"{path}: cannot read this archive: {error}.") from None
