"""Everything that a run needs, loaded and checked before any long work starts."""

import hashlib
import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from trundle import registry
from trundle.errors import InputError
from trundle.files import read_own_toml
from trundle.hookspecs import RuntimeEntry
from trundle.sandbox.packages import module_paths
from trundle.sim.body import numbers
from trundle.sim.body.load import DEFAULT_BODY, describes_a_body, load_body, presets, read_body
from trundle.sim.body.model import Body
from trundle.sim.body.rewiring import rewired
from trundle.sim.guesses import guess_summary, guess_text
from trundle.sim.program import Guess, Program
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
    guess: Guess | None = None
    """If the robot came with no body, and its runtime looked for one."""


def load_program(settings: Settings, body: Body) -> Program:
    runtime, robot = _runtime_of(settings)
    own = {name: value for name, value in settings.set.items() if not name.startswith(numbers.PREFIX)}
    return runtime.load(robot, settings.but(set=own or None), body)


def choose_body(settings: Settings) -> tuple[Body, Guess | None]:
    """The body that is named; or else that which the robot's runtime guesses, or the default."""
    guess = None if settings.body or settings.wiring else guess_body(settings)
    guess = None if guess and guess.keys == {"preset": DEFAULT_BODY} else guess
    body = read_body(guess.keys, "the guessed body") if guess and guess.keys else load_body(settings.body)
    if settings.wiring:
        body = rewired(body, settings.wiring, settings.duration)
    return numbers.with_numbers(body, settings.set), guess


def guess_body(settings: Settings) -> Guess | None:
    """From the robot as it is written: a body that changed with its parameters would hide what they do."""
    runtime, robot = _runtime_of(settings)
    return runtime.guess(robot, settings.but(set=None)) if runtime.guess else None


def _runtime_of(settings: Settings) -> tuple[RuntimeEntry, str]:
    entry = registry.installed().robots.get(settings.robot)
    robot = entry.target if entry and entry.is_file else settings.robot
    for runtime in registry.installed().runtimes.values():
        if runtime.accepts(robot):
            return runtime, robot
    raise InputError(f"{settings.robot}: no installed plugin runs this kind of robot. See `trundle plugins`.")


def with_own_body(settings: Settings) -> Settings:
    """With no body given, NAME.toml beside the robot is its body, unless it is some other kind of file."""
    for beside in () if settings.body or settings.wiring else places_of_body(settings.robot):
        if os.path.isfile(beside) and describes_a_body(keys := read_own_toml(Path(beside))):
            is_preset = keys.keys() == {"preset"} and str(keys["preset"]) in presets()
            return settings.but(body=keys["preset"] if is_preset else beside)
    return settings


def places_of_body(robot: str) -> list[str]:
    if entry := registry.installed().robots.get(robot):
        return (
            places_of_body(entry.target) if entry.is_file else [f"{path}.toml" for path in module_paths(entry.target)]
        )
    if os.path.isdir(robot):
        return [
            os.path.join(robot, f"{os.path.basename(os.path.abspath(robot))}.toml"),
            f"{os.path.normpath(robot)}.toml",
        ]
    stem, extension = os.path.splitext(robot)
    return [f"{stem}.toml"] if extension else []


def make_job(settings: Settings, track: Track, body: Body, program: Program, guess: Guess | None = None) -> Job:
    return Job(build_scene(track, body, settings), program, with_seed(settings).seed or 0, guess)


def with_seed(settings: Settings) -> Settings:
    return settings.but(seed=secrets.randbelow(1_000_000)) if settings.seed is None else settings


def warnings_of(job: Job, *, at_length: bool = True) -> list[str]:
    warnings = list(job.program.warnings)
    if job.guess:
        warnings.append(guess_text(job.guess, job.scene.settings.robot) if at_length else guess_summary(job.guess))
    if job.program.confinement.level == "process":
        warnings.append(f"The robot is NOT confined: {job.program.confinement.reason}. It can do all that you can.")
    if job.scene.model[0]["light_line"] and job.scene.settings.line == "auto":
        warnings.append("The track is mostly dark, so its line is taken to be light. --line says which it is.")
    if late := [event.at_s for event in job.scene.body.events if event.at_s >= job.scene.settings.duration]:
        warnings.append(f"The run ends before the body's event at {min(late):g} s. Raise --duration.")
    if not job.scene.starts_on_line:
        warnings.append("There is no line under the sensors at the start.")
    return warnings


def result_of(
    job: Job, track: Track, given: Settings, runs: list[RunResult], sandbox: str, folder: Path | None = None
) -> Result:
    used = job.scene.settings.model_dump(mode="json", exclude={*OF_THE_BATCH, "seed"})
    used["set"] = {name: job.program.parameters.get(name, value) for name, value in given.set.items()}
    used["body"] = body_name(given, job.guess)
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
        job.seed,
        sandbox,
        runs,
        used,
        inputs,
        [given.robot, given.track, *option_words(given), "--seed", str(job.seed)],
        job.scene.why_no_laps,
        given.require,
        folder,
        tuple(warnings_of(job)),
    )


def body_name(given: Settings, guess: Guess | None) -> str:
    return given.body or ("guessed" if guess and guess.keys else DEFAULT_BODY)


def option_words(given: Settings) -> list[str]:
    """The options that give these settings, but for the robot, the track, the seed and those of the batch."""
    words = []
    for key, value in given.given().items():
        if key == "set":
            words += [word for name in value for word in ("--set", f"{name}={value[name]}")]
        elif key == "alone":
            words += ["--alone"] * value
        elif key not in {"robot", "track", "seed", *OF_THE_BATCH}:
            parts = [part for item in value for part in item] if key == "checkpoints" else value
            parts = parts if isinstance(parts, tuple | list) else [parts]
            texts = (str(part).removesuffix(".0") if isinstance(part, float) else str(part) for part in parts)
            words += [option_name(key), ",".join(texts) or "none"]
    return words
