"""clang and wasm-ld, which come in the ziglang package, and the libraries that they build once."""

import atexit
import hashlib
import logging
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from trundle import InputError, RobotLoadError
from trundle.runtime import ToolRun, cache_folder, compile_ahead, one_line, run_tool
from trundle_arduino.build.headers import generated

CORE = Path(__file__).parents[1] / "core"
TIME_LIMIT_S = 20
LANGUAGE = [
    "-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-fno-c++-static-destructors",
    "-fintegrated-cc1", "-fwrapv", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks", "-fno-finite-loops",
    "-ffp-contract=off",
]  # fmt: skip
WASM = "--target=wasm32"
_LIBRARIES = "libc.a", "libzigc.a", "libcompiler_rt.a"
_setting_up = threading.Lock()
log = logging.getLogger("trundle")


@cache
def _zig_folder() -> Path:
    spec = find_spec("ziglang")
    assert spec
    return Path(str(spec.origin)).parent


def _zig() -> Path:
    return _zig_folder() / ("zig.exe" if os.name == "nt" else "zig")


@cache
def version() -> str:
    """Of all that a build depends on, other than the sketch."""
    digest = hashlib.sha256(repr((metadata.version("ziglang"), generated())).encode())
    for path in sorted(path for path in CORE.parent.rglob("*") if path.suffix in (".py", ".h", ".cpp")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def store() -> Path:
    """Where builds are kept."""
    folder = cache_folder() / "arduino"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        log.warning(
            f"Cannot write to {folder}, so the compiler is set up anew each time. Set TRUNDLE_CACHE to a folder."
        )
        folder = Path(tempfile.mkdtemp(prefix="trundle-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder.absolute()


def include_folders() -> list[Path]:
    headers = _made(f"headers-{version()}", lambda folder: write_files(folder, generated()))
    return [CORE / "include", CORE / "libraries", headers, _zig_folder() / "lib" / "include"]


def preprocessor_flags(*, mega: bool) -> list[str]:
    chip, board = ("2560", "MEGA2560") if mega else ("328P", "UNO")
    names = "ARDUINO=10819", "ARDUINO_ARCH_AVR", f"ARDUINO_AVR_{board}", "__AVR__", f"__AVR_ATmega{chip}__"
    return [
        *(f"-D{name}" for name in (*names, "F_CPU=16000000L", "TRUNDLE", "main=trundle_main")),
        *("-U__INT32_TYPE__", "-D__INT32_TYPE__=long", "-U__UINT32_TYPE__", "-D__UINT32_TYPE__=unsigned long"),
        "-nostdinc",
        *(word for folder in include_folders() for word in ("-isystem", str(folder))),
    ]


def write_files(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="replace"))


def run(tool: str, arguments: Sequence[str | Path], folder: Path, readable: Sequence[Path] = ()) -> ToolRun:
    """Confined, with its result on standard output."""
    done = run_tool([_zig(), tool, *arguments, "-o", "-"], folder, [*include_folders(), *readable], TIME_LIMIT_S)
    if done.code is None:
        raise RobotLoadError(f"the compiler did not finish within {TIME_LIMIT_S} s.")
    return done


def libraries() -> list[Path]:
    """Trundle's Arduino core, and then the C library."""
    with _setting_up:
        libc = _made(f"libc-{metadata.version('ziglang')}", _build_libc)
        core = _made(f"core-{version()}", _build_core)
    return [core / "core.o", *(libc / name for name in _LIBRARIES)]


def _made(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder of the store. It appears whole, though several processes may make it at once."""
    folder = store() / name
    if not folder.is_dir():
        try:
            with tempfile.TemporaryDirectory(dir=store(), prefix="making-", ignore_cleanup_errors=True) as scratch:
                (draft := Path(scratch, name)).mkdir()
                fill(draft)
                draft.rename(folder)
        except OSError as error:
            if not folder.is_dir():
                raise InputError(f"{folder}: cannot set up the Arduino compiler there: {error.strerror}.") from None
    return folder


def _build_core(folder: Path) -> None:
    """As one file, so that its functions are inlined into each other."""
    sources = sorted((CORE / "source").glob("*.cpp"))
    write_files(folder, {"core.cpp": "".join(f"#include <{source.name}>\n" for source in sources)})
    flags = [WASM, *LANGUAGE, *preprocessor_flags(mega=True), "-O2", "-fno-builtin", "-w", f"-I{CORE / 'source'}"]
    done = run("clang", [*flags, "-DTRUNDLE_CORE", "-c", "core.cpp"], folder, [CORE / "source"])
    if done.code:
        raise InputError(f"The Arduino compiler does not work here: {done.errors[:2000] or done.code}")
    (folder / "core.o").write_bytes(done.output)


def _build_libc(folder: Path) -> None:
    """zig builds it to link any program. Meanwhile the simulator is compiled, and that is most of the wait."""
    log.info("Setting up the Arduino compiler. This takes under a minute, the first time only.")
    scratch = folder.parent
    (scratch / "empty.c").write_text("int main(void) { return 0; }\n")
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(scratch / "zig"))
    command = [str(_zig()), "cc", "-target", "wasm32-wasi", "-Os", "-s", "empty.c", "-o", "empty.wasm"]
    with (
        ThreadPoolExecutor(1) as watcher,
        subprocess.Popen(command, cwd=scratch, env=os.environ | caches, stderr=subprocess.PIPE, text=True) as zig,
    ):
        try:
            waiting = watcher.submit(_wait_aloud, zig, scratch / "zig" / "o")
            compile_ahead()
            while not waiting.done():
                wait([waiting], 0.2)  # with no limit, Windows would not let Ctrl-C through
        finally:
            zig.kill()
    for name in _LIBRARIES:
        built = next(scratch.glob(f"zig/o/*/{name}"), None)
        if zig.returncode or not built:
            raise InputError(f"The Arduino compiler could not be set up: {one_line(waiting.result()) or name}")
        built.rename(folder / name)


def _wait_aloud(zig: "subprocess.Popen[str]", made: Path) -> str:
    """Returns its errors."""
    started = time.monotonic()
    while True:
        try:
            return zig.communicate(timeout=5)[1]
        except subprocess.TimeoutExpired:
            pieces = sum(1 for _ in made.glob("*"))
            log.info(f"  {time.monotonic() - started:.0f} s: {pieces} pieces of the C library are built")
