"""A comparison as a table, as marks for a spreadsheet, and as a page."""

import base64
import csv
import json
from pathlib import Path

from trundle.files import replacing
from trundle.sim.contest.standings import Comparison, Entry
from trundle.sim.report import verdict
from trundle.sim.report.tables import as_text
from trundle.text import command_line, one_line, printable, sentence

MARKS, REPORT, RESULT = "marks.csv", "report.html", "result.json"
HEADINGS = "Rank", "Robot", "Ok", "95% interval", "Lap, s", "95% interval", "Credit", "Lead over the next"
_NOT_RUN = {"load_error": "does not load", "unsupported": "unsupported: not its author's fault"}


def cells(entry: Entry) -> list[str]:
    """Under HEADINGS."""
    if not (summary := entry.summary):
        return ["", entry.robot, "", "", "", "", "", _NOT_RUN[entry.status]]
    return [
        str(entry.rank),
        entry.robot,
        verdict.percent(summary.share_ok),
        " to ".join(map(verdict.percent, summary.interval)),
        f"{entry.lap_s:.2f}" if entry.lap_s else "",
        " to ".join(f"{end:.2f}" for end in entry.lap_interval or ()),
        verdict.percent(entry.credit),
        entry.lead.text if entry.lead else "",
    ]


def replay_of(entry: Entry) -> str:
    """Its worst run."""
    return verdict.replay_command(entry.worst[0], entry.worst[1].run) if entry.runs else ""


def write_marks(path: Path, comparison: Comparison) -> None:
    """An entry that is unsupported gets no credit at all, not 0: its mark is the teacher's to give."""
    with replacing(path) as file:
        file.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
        writer = csv.writer(file)
        writer.writerow([
            "rank", "robot", "status", "credit", "progress", "runs", "ok", "share_ok", "share_low", "share_high",
            "lap_s", "lap_low_s", "lap_high_s", "likely_cause", "replay", "sha256",
        ])  # fmt: skip
        for entry in comparison.entries:
            marks = [None, None] if entry.status == "unsupported" else [entry.credit, entry.mean_progress]
            summary = entry.summary
            shares = (
                [summary.runs, summary.ok, round(summary.share_ok, 6), *summary.interval] if summary else [None] * 5
            )
            texts = as_text(one_line(entry.likely_cause, 1000)), printable(replay_of(entry))
            writer.writerow([
                entry.rank, as_text(entry.robot), entry.status, *marks, *shares,
                entry.lap_s, *(entry.lap_interval or [None] * 2), *texts, entry.sha256,
            ])  # fmt: skip


def write_folder(folder: Path, comparison: Comparison) -> None:
    from trundle.sim.report.page import render  # imports jinja2

    write_marks(folder / MARKS, comparison)
    with replacing(folder / RESULT) as file:
        json.dump(comparison.to_dict(), file, indent=2)
    page = render(
        "comparison.html",
        comparison=comparison,
        headings=HEADINGS,
        cells=cells,
        replay_of=replay_of,
        sentence=sentence,
        command=command_line(comparison.command),
        encoded=lambda picture: base64.b64encode(picture).decode(),
    )
    with replacing(folder / REPORT) as file:
        file.write(page)
