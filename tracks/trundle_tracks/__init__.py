"""The tracks that come with Trundle, from easy to hard. `python -m trundle_tracks.draw` draws them."""

from pathlib import Path

from trundle import TrackEntry, hookimpl

FOLDER = Path(__file__).parent
TRACKS = {
    "oval": "Two straights and two wide bends.",
    "bean": "Gentle bends both ways, and no straight.",
    "eight": "A figure of eight: go straight over the crossing.",
    "circuit": "A race track with a chicane and a tight bend.",
    "corners": "Sharp right angles, both ways.",
    "hairpins": "Tight turns, with the next stretch close beside.",
    "star": "Corners sharper than a right angle.",
}
WRITTEN = {
    "raceway": "Three metres of fast bends, timed at a gate.",
    "rescue": "An open course with gaps, a crossing and a finish.",
}


@hookimpl
def trundle_tracks() -> list[TrackEntry]:
    kinds = (TRACKS, "png"), (WRITTEN, "toml")
    return [
        TrackEntry(name, FOLDER / f"{name}.{suffix}", text) for some, suffix in kinds for name, text in some.items()
    ]
