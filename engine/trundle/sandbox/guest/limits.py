"""What the process does to itself before it runs a robot, on each operating system."""

import faulthandler
import os
import signal
import sys
from contextlib import suppress
from importlib.machinery import PathFinder

MEMORY_MIB = 512
NOT_LINUX = "only Linux offers the confinement that Trundle uses"

if sys.platform == "linux":
    from trundle.sandbox import linux


def inherited_pipe(handle: int) -> int:
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.open_osfhandle(handle, 0)
    return handle


def end_with_parent(parent: int, lifeline: int) -> None:
    """Never outlive Trundle, and show where the robot is when Trundle asks."""
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, 2, all_threads=False)
    if sys.platform == "linux":  # no thread here: it would escape the confinement
        linux.die_with_parent()
        if os.getppid() != parent:
            os._exit(0)
    else:
        watch_lifeline(lifeline)


def watch_lifeline(lifeline: int) -> None:
    """End this process when the other end of the pipe is closed, as it is when its owner dies."""
    import threading

    def watch() -> None:
        os.read(lifeline, 1)
        faulthandler.dump_traceback(2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _limit_resources(most_output: int) -> None:
    if sys.platform != "win32":
        import resource

        for limit, value in {
            resource.RLIMIT_DATA: MEMORY_MIB << 20,
            resource.RLIMIT_AS: 3 * MEMORY_MIB << 20,  # libraries' code and shared mappings count here
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: most_output,
        }.items():
            with suppress(ValueError, OSError):  # already lower, or not enforced by this system
                resource.setrlimit(limit, (value, value))


def become(most_output: str, readable_count: str, *words: str) -> None:
    """Turn into a confined tool. The words are the paths that it may read, and then its command."""
    if sys.platform == "linux":
        readable, command = words[: int(readable_count)], words[int(readable_count) :]
        linux.die_with_parent()
        _limit_resources(int(most_output))
        print("; ".join(linux.confine(readable, [], program=command[0])), file=sys.stderr, flush=True)
        os.execve(command[0], command, {})


def confine(readable: list[str], hidden: list[str]) -> list[str]:
    """Apply every limit that the system has. Returns the reasons why the process is not confined."""
    os.environ.pop("LD_LIBRARY_PATH", None)  # the interpreter may have needed it to start
    _limit_resources(most_output=0)
    if sys.platform == "linux":
        # The standard library's folder may hold site-packages, and then cannot be listed later.
        PathFinder.find_spec("list each folder on the path now")
        PathFinder.invalidate_caches = staticmethod(lambda: None)  # type: ignore[method-assign]
        hidden = [*hidden, *(f"{folder}/{kind}-packages" for folder in sys.path for kind in ("site", "dist"))]
        return linux.confine([*readable, *sys.path, "/dev/null", "/dev/urandom"], hidden)
    return [NOT_LINUX]
