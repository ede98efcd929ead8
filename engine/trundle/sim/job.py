"""Everything that a run needs, loaded and checked before any long work starts."""

import hashlib
import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from trundle import registry
from trundle.errors import InputError
from trundle.sim.body import DEFAULT_BODY, Body, is_body_file
from trundle.sim.kernel.layout import LIGHT_FROM
from trundle.sim.program import Program
from trundle.sim.results import Result, RunResult
from trundle.sim.scene import Scene, build_scene
from trundle.sim.settings import OF_THE_BATCH, Settings, option_name
from trundle.sim.track.load import Track


@dataclass(frozen=True)
class Job:
    """What a worker gets."""

    scene: Scene
    program: Program
    seed: int


def load_program(settings: Settings) -> Program:
    for runtime in registry.installed().runtimes.values():
        if runtime.accepts(settings.robot):
            return runtime.load(settings.robot, settings)
    raise InputError(f"{settings.robot}: no installed plugin runs this kind of robot. See `trundle plugins`.")


def with_own_body(settings: Settings) -> Settings:
    """With no body given, NAME.toml beside NAME.py is the body, unless it is some other kind of file."""
    robot, extension = os.path.splitext(settings.robot)
    beside = f"{robot}.toml"
    if settings.body is None and extension and os.path.isfile(beside) and is_body_file(Path(beside)):
        return settings.but(body=beside)
    return settings


def make_job(settings: Settings, track: Track, body: Body, program: Program) -> Job:
    seed = secrets.randbelow(1_000_000) if settings.seed is None else settings.seed
    return Job(build_scene(track, body, settings), program, seed)


def warnings_of(job: Job) -> list[str]:
    warnings = []
    if job.program.confinement.level == "process":
        warnings.append(f"The robot is NOT confined: {job.program.confinement.reason}. It can do all that you can.")
    floor = job.scene.floor
    stride = max(floor.shape) // 100 + 1
    if (floor[::stride, ::stride] < LIGHT_FROM).mean() > 0.5:
        warnings.append("The track is mostly dark, and Trundle takes what is dark for the line. Invert the image.")
    if not job.scene.starts_on_line:
        warnings.append("There is no line under the sensors at the start.")
    return warnings


def result_of(
    job: Job, track: Track, given: Settings, runs: list[RunResult], sandbox: str, folder: Path | None = None
) -> Result:
    used = job.scene.settings.model_dump(mode="json", exclude={*OF_THE_BATCH, "seed"})
    used["set"] = {name: job.program.parameters[name] for name in given.set}
    used["body"] = given.body or DEFAULT_BODY
    body_sha256 = hashlib.sha256(job.scene.body.model_dump_json().encode()).hexdigest()
    inputs = {
        "robot": {
            "name": job.program.name,
            "sha256": job.program.sha256,
            "parameters": dict(job.program.parameters),
        },
        "track": {"name": track.name, "sha256": track.sha256},
        "body": {"name": used["body"], "sha256": body_sha256},
    }
    return Result(
        job.seed, sandbox, runs, used, inputs, _arguments(given, job.seed), job.scene.why_no_laps, given.require, folder
    )


def _arguments(given: Settings, seed: int) -> list[str]:
    arguments = [given.robot, given.track]
    for key, value in given.given().items():
        if key == "set":
            arguments += [word for name in value for word in ("--set", f"{name}={value[name]}")]
        elif key not in {"robot", "track", "seed", *OF_THE_BATCH}:
            parts = value if isinstance(value, tuple) else [value]
            words = (str(part).removesuffix(".0") if isinstance(part, float) else str(part) for part in parts)
            arguments += [option_name(key), ",".join(words) or "none"]
    return [*arguments, "--seed", str(seed)]
