"""A pool of worker processes that reports progress, needs no `__main__` guard and leaves nothing behind.

The standard pools import the caller's script again in every worker, and cannot say how far a task is.
"""

import multiprocessing
import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any

from trundle.errors import InputError
from trundle.sim.batching import cores
from trundle.sim.batching.chunk import ChunkResult, run_chunk
from trundle.sim.job import Job

_REPORT_EVERY_S = 0.1


def run_in_pool(
    job: Job, chunks: Iterator[range], workers: int, report: Callable[[dict[range, float]], None]
) -> Generator[tuple[range, ChunkResult]]:
    """Yield the chunks as they end. `report` is told often how far each unfinished one is."""
    context = multiprocessing.get_context("spawn")
    processes: dict[Any, Any] = {}
    try:
        for core in cores.deal(workers):
            ours, theirs = context.Pipe()
            with theirs, _clean_start():
                process = context.Process(target=_work, args=[theirs, core], daemon=True)
                process.start()
                processes[ours] = process
        busy: dict[Any, range] = {}
        progress: dict[range, float] = {}

        def feed(connection: Any) -> None:
            if chunk := next(chunks, None):
                busy[connection] = chunk
                connection.send(chunk)

        for connection in processes:
            connection.send(job)
            feed(connection)
        while busy:
            ready: list[Any] = wait(list(busy), _REPORT_EVERY_S)
            for connection in ready:
                match connection.recv():
                    case ChunkResult() as result:
                        progress.pop(busy[connection], None)
                        yield busy.pop(connection), result
                        feed(connection)
                    case Exception() as error:
                        raise error
                    case done:
                        progress[busy[connection]] = done
            report(progress)
    except (EOFError, ConnectionError):
        raise InputError("A worker process died. If memory is short, use fewer --workers.") from None
    finally:
        for connection, process in processes.items():
            connection.close()
            process.terminate()
        for process in processes.values():
            process.join(2)
            process.kill()
            process.join()


@contextmanager
def _clean_start() -> Iterator[None]:
    """A process started in here knows nothing of the caller's script, and is deaf to Ctrl-C from birth."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    if sys.platform != "win32":
        multiprocessing.resource_tracker.ensure_running()  # it would undo the mask
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _work(connection: Any, core: int | None) -> None:
    cores.keep_to(core)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwind, so that the sandbox is cleared away
    threading.Thread(target=_end_with_parent, daemon=True).start()
    reported = 0.0

    def report(done: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _REPORT_EVERY_S:
            reported = time.monotonic()
            connection.send(done)

    with suppress(EOFError, ConnectionError, SystemExit):
        job = connection.recv()
        while True:
            chunk = connection.recv()
            try:
                connection.send(run_chunk(job, chunk, report))
            except Exception as error:
                connection.send(error)
    os._exit(0)  # unloading numba takes long, and does nothing for anyone


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(1)
    os._exit(1)
