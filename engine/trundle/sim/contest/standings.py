"""What a comparison comes to."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from trundle import __version__
from trundle.files import FORMAT
from trundle.sim.results import Outcome, Result, RunResult, Summary, badness

Status = Literal["ran", "load_error", "unsupported"]
_CHANCE = 0.05


def lap_of(run: RunResult) -> float | None:
    """The mean lap of an ok run. Its laps are not independent of each other, but runs are."""
    return statistics.fmean(run.laps_s) if run.outcome == Outcome.OK and run.laps_s else None


def _tail(at_most: int, tosses: int) -> float:
    """The chance of so few heads."""
    from scipy.special import bdtr

    return float(bdtr(at_most, tosses, 0.5))


def median_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """At least 95%, from the order of the values alone. It takes six of them."""
    ordered, count = sorted(values), len(values)
    rank = max(int(count / 2 - 0.98 * math.sqrt(count)) + 1, 0)
    while rank >= 0 and 2 * _tail(rank, count) > _CHANCE:
        rank -= 1
    return (round(ordered[rank], 3), round(ordered[-1 - rank], 3)) if rank >= 0 else None


def sign_test(wins: int, losses: int) -> float:
    """Two-sided and exact. On pairs of outcomes, it is McNemar's."""
    return min(2 * _tail(min(wins, losses), wins + losses), 1.0) if wins + losses else 1.0


class Lead(NamedTuple):
    """Of an entry over the next, on the same seeds."""

    by: Literal["stability", "speed"] | None
    """None: it may be chance."""
    p: float

    @property
    def text(self) -> str:
        p = "p < 0.001" if self.p < 0.001 else f"p = {self.p:.2g}"
        return {"stability": "more stable", "speed": "quicker", None: "may be chance"}[self.by] + f" ({p})"


@dataclass
class Entry:
    robot: str
    path: str
    status: Status = "ran"
    error: str | None = None
    sha256: str | None = None
    results: list[Result] = field(default_factory=list, repr=False)
    """For each track."""
    progress: list[float] = field(default_factory=list, repr=False)
    """For each of `runs`, the share of the track that it covered before any failure."""
    pictures: list[bytes] = field(default_factory=list, repr=False)
    rank: int | None = None
    lead: Lead | None = None

    @cached_property
    def runs(self) -> list[RunResult]:
        return [run for result in self.results for run in result.runs]

    @cached_property
    def summary(self) -> Summary | None:
        """Over all the tracks."""
        return Summary.of(self.runs) if self.runs else None

    @cached_property
    def laps(self) -> list[list[float]]:
        """For each track on which laps are measured, of each run that has any."""
        measured = (result for result in self.results if not result.why_no_laps)
        return [[lap for run in result.runs if (lap := lap_of(run))] for result in measured]

    @property
    def lap_s(self) -> float | None:
        """The median, added up over the tracks."""
        return round(sum(map(statistics.median, self.laps)), 3) if self.laps and all(self.laps) else None

    @property
    def lap_interval(self) -> tuple[float, float] | None:
        ends = [interval for laps in self.laps if laps and (interval := median_interval(laps))]
        if not ends or len(ends) < len(self.laps):
            return None
        return round(sum(low for low, _ in ends), 3), round(sum(high for _, high in ends), 3)

    @property
    def mean_progress(self) -> float:
        return round(statistics.fmean(self.progress or [0]), 4)

    @property
    def credit(self) -> float:
        """The mean over its runs of 1 for one that is ok, and else half its progress."""
        pairs = zip(self.runs, self.progress, strict=True)
        return round(
            statistics.fmean([run.moved if run.outcome == Outcome.OK else share / 2 for run, share in pairs] or [0]), 4
        )

    @property
    def worst(self) -> tuple[Result, RunResult]:
        return min(((result, run) for result in self.results for run in result.runs), key=lambda pair: badness(pair[1]))

    @property
    def likely_cause(self) -> str:
        """Of most of its failures."""
        if self.error or not self.summary or self.summary.ok == self.summary.runs:
            return self.error or ""
        failed = [run for run in self.runs if run.outcome != Outcome.OK]
        kind = statistics.mode(run.cause.kind if run.cause else run.outcome for run in failed)
        run = min((run for run in failed if (run.cause.kind if run.cause else run.outcome) == kind), key=badness)
        return run.cause.text if run.cause else f"{run.outcome.label}: {run.detail}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "robot": self.robot,
            "path": self.path,
            "status": self.status,
            "error": self.error,
            "sha256": self.sha256,
            "rank": self.rank,
            "summary": self.summary.to_dict() if self.summary else None,
            "lap_s": self.lap_s,
            "lap_interval": list(self.lap_interval) if self.lap_interval else None,
            "progress": self.mean_progress,
            "credit": self.credit,
            "lead": self.lead._asdict() if self.lead else None,
            "likely_cause": self.likely_cause or None,
            "tracks": [
                {
                    "track": result.settings["track"],
                    "sandbox": result.sandbox,
                    "inputs": result.inputs,
                    "warnings": list(result.warnings),
                    "summary": result.summary.to_dict(),
                }
                for result in self.results
            ],
        }


def ranked(entries: Sequence[Entry]) -> list[Entry]:
    """By share of ok runs, then lap time, then progress. Those that did not run come last."""

    def merit(entry: Entry) -> tuple[float, ...]:
        return (-entry.summary.share_ok, entry.lap_s or math.inf, -entry.mean_progress) if entry.summary else (1,)

    ordered = sorted(entries, key=lambda entry: (merit(entry), entry.status != "unsupported", entry.robot))
    ran = [entry for entry in ordered if entry.summary]
    for place, entry in enumerate(ran):
        entry.rank = ran[place - 1].rank if place and merit(ran[place - 1]) == merit(entry) else place + 1
        entry.lead = _lead(entry, ran[place + 1]) if place + 1 < len(ran) else None
    return ordered


def _lead(entry: Entry, behind: Entry) -> Lead:
    pairs = list(zip(entry.runs, behind.runs, strict=True))
    oks = [(one.outcome == Outcome.OK) - (other.outcome == Outcome.OK) for one, other in pairs]
    if (p := sign_test(oks.count(1), oks.count(-1))) < _CHANCE:
        return Lead("stability", p)
    gains = [theirs - ours for one, other in pairs if (ours := lap_of(one)) and (theirs := lap_of(other))]
    wins, losses = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    if wins > losses and (p := sign_test(wins, losses)) < _CHANCE:
        return Lead("speed", p)
    return Lead(None, p)


@dataclass(frozen=True)
class Comparison:
    seed: int
    entries: list[Entry]
    """The best first."""
    tracks: list[dict[str, str]]
    """The name and hash of each."""
    versions: dict[str, str]
    command: list[str] = field(repr=False)
    """That gives the same again."""
    folder: Path | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": __version__,
            "seed": self.seed,
            "tracks": self.tracks,
            "versions": self.versions,
            "entries": [entry.to_dict() for entry in self.entries],
        }
