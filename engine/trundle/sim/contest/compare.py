"""`trundle.compare`."""

import hashlib
import io
import logging
import os
import platform
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from trundle import __version__
from trundle.errors import InputError, UnconfinedError, UnsupportedError
from trundle.files import check_file, check_writable, read_bytes
from trundle.sandbox.bundle import MAX_BYTES
from trundle.sim.account import option_words, result_of
from trundle.sim.api import PathLike, Progress
from trundle.sim.batching import cores
from trundle.sim.batching.batch import Batch, run_batches, worker_count
from trundle.sim.batching.executor import Executor, executor_for
from trundle.sim.body.load import DEFAULT_BODY, load_body
from trundle.sim.body.rewiring import wiring_in
from trundle.sim.contest import report
from trundle.sim.contest.entries import Entrant, find_entrants
from trundle.sim.contest.progress import progress_of
from trundle.sim.contest.ranking import marked, ranked
from trundle.sim.contest.standings import Comparison, Entry
from trundle.sim.diagnosis.trial import with_wiring_checked
from trundle.sim.job import Job, make_job, with_seed
from trundle.sim.loading import choose_body, load_program, places_of_body, with_own_body
from trundle.sim.report.picture import Picture
from trundle.sim.results import Result, RunResult
from trundle.sim.scene import build_scene
from trundle.sim.settings import Settings, read_settings
from trundle.sim.track.load import Track, load_tracks
from trundle.text import command_line, count, one_line

_PICTURE_PIXELS = 760


@dataclass
class _Heat:
    """One robot on one track."""

    given: Settings
    track: Track
    job: Job
    progress: list[float] = field(default_factory=list)
    """Of each run."""
    result: Result = field(init=False)
    picture: bytes = b""


def compare(
    robots: PathLike | Sequence[PathLike],
    tracks: PathLike | Sequence[PathLike] = (),
    *,
    csv: PathLike | None = None,
    out: PathLike | None = None,
    settings: PathLike | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Robots, or the submissions in a folder or a zip, on the same tracks with the same seeds.

    `csv` is a file for the marks, and `out` a folder for those and the report. A robot that does not load is an entry,
    not an error. The other arguments are as for `batch`, but `sandbox` is "require" unless it is given.
    """
    given = with_seed(read_settings(options, settings))
    given = given if "sandbox" in given.model_fields_set else given.but(sandbox="require")
    names = [os.fspath(one) for one in ([robots] if isinstance(robots, str | os.PathLike) else robots)]
    (entrants, skipped), courses = find_entrants(names), load_tracks(tracks, given)
    for track in courses.values():  # what is wrong here is not the robots' fault
        build_scene(track, load_body(given.body), given)
    if out:
        check_writable(Path(out))
    if csv:
        check_file(Path(csv))

    with executor_for(given, worker_count(given)) as executor:
        with ThreadPoolExecutor(2 * cores.count()) as loader:
            try:
                loaded = list(loader.map(partial(_load, given, courses), entrants))
            finally:
                loader.shutdown(cancel_futures=True)
        _run([heat for _, heats in loaded for heat in heats], executor, progress, pictures=bool(out))

    assert given.seed is not None
    words = [word for name in courses for word in ("--track", name)]
    words += ["--runs", str(given.runs), *option_words(given), "--seed", str(given.seed)]
    comparison = Comparison(
        given.seed,
        ranked(_marked(entry, heats) if heats else entry for entry, heats in loaded),
        skipped,
        [{"name": name, "sha256": track.sha256} for name, track in courses.items()],
        _versions(),
        command_line(["trundle", "compare", *names, *words]),
        Path(out) if out else None,
    )
    _warn(comparison, has_no_body=not given.body and any(one.is_submission for one in entrants))
    if csv:
        report.write_marks(Path(csv), comparison)
    if out:
        pictures = {entry.path: [heat.picture for heat in heats] for entry, heats in loaded}
        report.write_folder(Path(out), comparison, pictures)
    return comparison


def _load(shared: Settings, tracks: dict[str, Track], entrant: Entrant) -> tuple[Entry, list[_Heat]]:
    entry = Entry(entrant.name, entrant.robot, "ran", None)
    with suppress(InputError):
        entry = replace(entry, sha256=hashlib.sha256(read_bytes(Path(entrant.robot), MAX_BYTES)).hexdigest())
    try:
        given = _settings_of(entrant, shared)
        body, guess = choose_body(given)
        program = load_program(given, body)
        if program.is_real:
            raise UnsupportedError("A real board does one run at a time, so it cannot be compared.")
        places = ((given.but(track=name), track) for name, track in tracks.items())
        heats = [_Heat(own, track, make_job(own, track, body, program, guess)) for own, track in places]
        return replace(entry, sha256=entry.sha256 or program.sha256), heats
    except UnconfinedError as error:
        raise InputError(
            f"These are other people's robots, and they cannot be confined here: {error.reason}. "
            "To run them all the same, with all that you can do, add --sandbox auto."
        ) from None
    except InputError as error:
        text = str(error).replace(os.path.realpath(entrant.robot), entrant.robot)  # reports are handed back
        entry = replace(entry, status="unsupported", error=text, likely_cause=text)
        if not isinstance(error, UnsupportedError):
            entry = replace(entry, status="load_error", progress=0.0, credit=0.0)
        return entry, []


def _marked(entry: Entry, heats: list[_Heat]) -> Entry:
    return marked(entry, [heat.result for heat in heats], [share for heat in heats for share in heat.progress])


def _settings_of(entrant: Entrant, shared: Settings) -> Settings:
    given = shared.but(robot=entrant.robot, alone=entrant.is_submission or None)
    if not (shared.body or entrant.is_submission):
        return with_own_body(given)
    beside = [place for place in places_of_body(entrant.robot) if os.path.isfile(place)]
    if shared.body and os.path.isfile(shared.body):
        beside = [place for place in beside if not os.path.samefile(place, shared.body)]
    is_wrapped = os.path.isdir(entrant.robot) or entrant.robot.lower().endswith((".zip", ".whl"))
    wiring = next((place for place in [*beside, *[entrant.robot] * is_wrapped] if wiring_in(place)), None)
    return given.but(body=shared.body or DEFAULT_BODY, wiring=wiring)


def _run(heats: list[_Heat], executor: Executor, progress: Progress | None, *, pictures: bool) -> None:
    drawn: dict[int, Picture] = {}

    def take(index: int, run: RunResult) -> None:
        heat = heats[index]
        heat.progress.append(progress_of(heat.job.scene, run))
        if pictures:
            if index not in drawn:
                drawn[index] = Picture(heat.track, heat.job.scene)
            drawn[index].add(run)

    batches = (Batch(heat.job, on_run=partial(take, index)) for index, heat in enumerate(heats))
    total = sum(heat.given.runs for heat in heats)
    with closing(
        run_batches(batches, len(heats), executor, lambda runs: progress(runs, total) if progress else None)
    ) as ended:
        for index, batch in ended:
            heat = heats[index]
            runs = [replace(run, path=None, output="") for run in with_wiring_checked(heat.job, batch.runs)]
            heat.result = result_of(heat.job, heat.track, heat.given, runs, batch.sandbox)
            if pictures:
                image = drawn.pop(index).finish(heat.result)
                image.thumbnail((_PICTURE_PIXELS, _PICTURE_PIXELS))
                image.save(webp := io.BytesIO(), "WEBP", quality=80, method=1)
                heat.picture = webp.getvalue()


def _warn(comparison: Comparison, *, has_no_body: bool) -> None:
    log, results = logging.getLogger("trundle"), [result for entry in comparison.entries for result in entry.results]
    if skipped := comparison.skipped:
        log.warning(f"Left out {count(len(skipped), 'item')} with no robot: {one_line(', '.join(skipped), 600)}")
    if has_no_body and (unwired := sum(map(_drives_no_motor, comparison.entries))):
        log.warning(
            f"{count(unwired, 'robot')} did not turn the motors of the {DEFAULT_BODY} body. If the class has another, "
            "give it with --body. `trundle wiring SKETCH --save` guesses its file from a sketch."
        )
    if any(one.sandbox == "process" for one in results):
        log.warning("The robots were NOT confined: each only had its own process. `trundle doctor` says why.")
    lapless = (one for one in results if one.summary.ok and not one.why_no_laps and not one.summary.lap_times)
    for track in dict.fromkeys(one.settings["track"] for one in lapless):
        log.warning(f"{track}: a robot was ok but finished no lap. A longer --duration would give it a lap time.")


def _drives_no_motor(entry: Entry) -> bool:
    return any(run.cause and run.cause.kind == "motors_off" for result in entry.results for run in result.runs)


def _versions() -> dict[str, str]:
    versions = {"trundle": __version__, "python": platform.python_version(), "machine": platform.machine()}
    for name in ("numpy", "numba", "ziglang", "wasmtime"):
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
