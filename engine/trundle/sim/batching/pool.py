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
from trundle.sim.batching.executor import Task
from trundle.sim.batching.parcel import Parcel, pack, unpack
from trundle.sim.job import Job

_REPORT_EVERY_S = 0.1


class Pool:
    """An `Executor`."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._processes: dict[Any, Any] = {}
        self._has: dict[Any, set[str]] = {}  # the parts of jobs that each worker was sent
        self._last: tuple[Job, Parcel] | None = None
        context = multiprocessing.get_context("spawn")
        try:
            for core in cores.deal(workers):
                ours, theirs = context.Pipe()
                with theirs, _clean_start():
                    process = context.Process(target=_work, args=[theirs, core], daemon=True)
                    process.start()
                    self._processes[ours], self._has[ours] = process, set()
        except BaseException:
            self.close()
            raise

    def run(self, tasks: Iterator[Task], report: Callable[[float], None]) -> Generator[tuple[Task, ChunkResult]]:
        busy: dict[Any, Task] = {}
        progress: dict[Any, float] = {}

        def feed(connection: Any) -> None:
            if task := next(tasks, None):
                busy[connection] = task
                self._send(connection, task)

        try:
            for connection in self._processes:
                feed(connection)
            while busy:
                ready: list[Any] = wait(list(busy), _REPORT_EVERY_S)
                for connection in ready:
                    match connection.recv():
                        case ChunkResult() as result:
                            progress.pop(connection, None)
                            task = busy.pop(connection)
                            if not result.timeouts:  # it need not wait while this is looked at
                                feed(connection)
                            yield task, result
                            if result.timeouts:
                                feed(connection)
                        case Exception() as error:
                            raise error
                        case done:
                            progress[connection] = done
                report(sum(progress.values()))
        except (EOFError, ConnectionError):
            raise InputError("A worker process died. If memory is short, use fewer --workers.") from None

    def close(self) -> None:
        for connection, process in self._processes.items():
            connection.close()
            process.terminate()
        for process in self._processes.values():
            process.join(2)
            process.kill()
            process.join()

    def _send(self, connection: Any, task: Task) -> None:
        if not self._last or self._last[0] is not task.job:
            self._last = task.job, pack(task.job)
        (rest, parts), has = self._last[1], self._has[connection]
        connection.send((rest, {name: part for name, part in parts.items() if name not in has}, task.runs))
        has.update(parts)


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
        parts: dict[str, Any] = {}
        while True:
            rest, new_parts, runs = connection.recv()
            parts |= new_parts
            try:
                connection.send(run_chunk(unpack(rest, parts), runs, report))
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
