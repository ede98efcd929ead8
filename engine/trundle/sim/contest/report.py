"""A comparison as a table, as marks for a spreadsheet, and as a page."""

import base64
import csv
import json
import re
from collections.abc import Mapping
from pathlib import Path

from trundle.files import replacing
from trundle.sim.contest.standings import Comparison, Entry, Lead
from trundle.sim.report import verdict
from trundle.sim.report.folder import REPORT, RESULT
from trundle.sim.report.tables import as_text
from trundle.text import one_line, printable, sentence

MARKS = "marks.csv"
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
        verdict.percent(entry.credit or 0),
        _lead_text(entry.lead) if entry.lead else "",
    ]


def _lead_text(lead: Lead) -> str:
    p = "p < 0.001" if lead.p < 0.001 else f"p = {lead.p:.2g}"
    return {"stability": "more stable", "speed": "quicker", None: "may be chance"}[lead.by] + f" ({p})"


def short_cause(entry: Entry) -> str:
    """For a row that begins with its name, so without the path at which an error begins."""
    text = entry.likely_cause or ""
    return one_line(re.sub(rf"^{re.escape(entry.path)}(: | does not load: | (?=has |holds ))", "", text), 160)


def write_marks(path: Path, comparison: Comparison) -> None:
    with replacing(path) as file:
        file.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
        writer = csv.writer(file)
        writer.writerow([
            "rank", "robot", "status", "credit", "progress", "runs", "ok", "share_ok", "share_low", "share_high",
            "lap_s", "lap_low_s", "lap_high_s", "likely_cause", "replay", "sha256",
        ])  # fmt: skip
        for entry in comparison.entries:
            summary = entry.summary
            shares = (
                [summary.runs, summary.ok, round(summary.share_ok, 6), *summary.interval] if summary else [None] * 5
            )
            texts = as_text(one_line(entry.likely_cause or "", 1000)), printable(entry.replay or "")
            writer.writerow([
                entry.rank, as_text(entry.robot), entry.status, entry.credit, entry.progress, *shares,
                entry.lap_s, *(entry.lap_interval or [None] * 2), *texts, entry.sha256,
            ])  # fmt: skip


def write_folder(folder: Path, comparison: Comparison, pictures: Mapping[str, list[bytes]]) -> None:
    """`pictures` has one for each track, by the path of the entry."""
    from trundle.sim.report.page import render  # imports jinja2

    write_marks(folder / MARKS, comparison)
    with replacing(folder / RESULT) as file:
        json.dump(comparison.to_dict(), file, indent=2)
    page = render(
        "comparison.html",
        comparison=comparison,
        headings=HEADINGS,
        cells=cells,
        sentence=sentence,
        pictures=pictures,
        encoded=lambda picture: base64.b64encode(picture).decode(),
    )
    with replacing(folder / REPORT) as file:
        file.write(page)
