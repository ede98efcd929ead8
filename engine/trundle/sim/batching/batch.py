"""Splitting a batch into chunks, and gathering their runs in order."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import takewhile

from trundle.errors import InputError
from trundle.sim.batching import cores
from trundle.sim.batching.chunk import MAX_TIMEOUTS, ChunkResult, run_chunk
from trundle.sim.diagnosis.trial import with_wiring_checked
from trundle.sim.job import Job
from trundle.sim.kernel.cache import announce_compiling
from trundle.sim.results import Outcome, RunResult

_CHUNK_RUNS = 170
"""More runs to an exchange share its cost, until their code no longer fits the processor's caches."""
_CHUNK_PATH_POINTS = 4_000_000
_STEPS_A_WORKER = 1_200_000
"""A worker takes about as long to start as this many steps take."""
_WIRED_STEP = 6
"""A step of a Python robot that works an H-bridge takes about as long as this many of one with servos."""
_KEPT_BYTES = 8_000_000
"""Of trajectories and prints. Later runs are drawn and then keep neither."""
_WEAKEST_FIRST = ("none", "process", "wasm", "kernel")


def run_batch(
    job: Job, on_run: Callable[[RunResult], None], on_progress: Callable[[float], None], workers: int | None = None
) -> tuple[list[RunResult], str]:
    """The runs, and the weakest confinement that any had.

    `on_run` sees each run whole, in order. `on_progress` is told often how many runs' worth is done;
    it may raise, to cancel. `workers` overrides the job's own choice.
    """
    if job.program.is_real:
        raise InputError("A real board does one run at a time: use run or view. For a batch, give its .ino file.")
    announce_compiling()
    total = job.scene.settings.runs
    workers = workers or _worker_count(job)
    runs: list[RunResult] = []
    early: dict[int, tuple[range, ChunkResult]] = {}
    sandboxes = {str(job.program.confinement.level)}
    finished = timeouts = kept_bytes = 0
    gave_up = False

    def take(run: RunResult) -> None:
        nonlocal kept_bytes
        on_run(run)
        kept_bytes += sys.getsizeof(run.output) + (0 if run.path is None else run.path.nbytes)
        runs.append(run if kept_bytes <= _KEPT_BYTES else replace(run, path=None, output=""))

    chunks = takewhile(lambda _: not gave_up, _chunks(job, workers or 1))
    with closing(_execute(job, chunks, workers, lambda partly: on_progress(finished + partly))) as results:
        for chunk, result in results:
            early[chunk.start] = chunk, result
            finished, timeouts = finished + len(chunk), timeouts + result.timeouts
            gave_up = gave_up or result.gave_up or timeouts >= MAX_TIMEOUTS
            sandboxes |= result.sandboxes
            while len(runs) in early:
                chunk, result = early.pop(len(runs))
                by_number = {run.run: run for run in result.runs}
                for number in chunk:
                    take(by_number.get(number) or _given_up(job, number))
    for number in range(len(runs), total):
        take(_given_up(job, number))
    on_progress(total)
    return with_wiring_checked(job, runs), min(sandboxes, key=_WEAKEST_FIRST.index)


def _worker_count(job: Job) -> int | None:
    """None: do the batch in this process."""
    settings = job.scene.settings
    if settings.workers is not None:
        return settings.workers
    if settings.sandbox == "off":  # a debugger needs this process's terminal
        return None
    is_slow = job.program.lockstep and not job.scene.body.motors.are_servos
    work = settings.runs * job.scene.steps * (_WIRED_STEP if is_slow else 1)
    worthwhile = min(cores.count(), settings.runs, work // _STEPS_A_WORKER, 60)
    return worthwhile if worthwhile > 1 else None


def _chunks(job: Job, workers: int) -> Iterator[range]:
    """Of even size, and as many as gives each worker the same."""
    total = job.scene.settings.runs
    largest = min(_CHUNK_RUNS, max(_CHUNK_PATH_POINTS // job.scene.path_points, 1))
    count = min(-(-total // (largest * workers)) * workers, total)
    return (range(index * total // count, (index + 1) * total // count) for index in range(count))


def _execute(
    job: Job, chunks: Iterator[range], workers: int | None, report: Callable[[float], None]
) -> Generator[tuple[range, ChunkResult]]:
    if workers is None:
        yield from ((chunk, run_chunk(job, chunk, report)) for chunk in chunks)
    else:
        from trundle.sim.batching.pool import run_in_pool

        yield from run_in_pool(job, chunks, workers, lambda progress: report(sum(progress.values())))


def _given_up(job: Job, number: int) -> RunResult:
    scene = job.scene
    assert scene.settings.start
    detail = "not run: the batch was given up after many time-outs"
    return RunResult(number, Outcome.TIMEOUT, detail, None if scene.why_no_laps else (), 0.0, 0, scene.settings.start)
