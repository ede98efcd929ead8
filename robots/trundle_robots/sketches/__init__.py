"""Offers the bundled sketches by name. Each folder also opens in the Arduino IDE."""

from pathlib import Path

from trundle import RobotEntry, hookimpl

FOLDER = Path(__file__).absolute().parent


@hookimpl
def trundle_robots() -> list[RobotEntry]:
    sketches = (FOLDER / name / f"{name}.ino" for name in ("three_way", "two_sensor", "five_sensor", "eight_sensor"))
    return [
        RobotEntry(f"{path.stem.replace('_', '-')}-sketch", str(path), description=_first_comment(path))
        for path in sketches
    ]


def _first_comment(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].lstrip("/ ")
