"""Makes the bundled levels again: python -m trundle_pipes.pack"""

import json
from pathlib import Path

from trundle.puzzle import Budget, generate, replacing
from trundle_pipes.model import Pipes

_FIELDS = ("rows", "cols", "moves", "once", "turning", "locked", "moving_ends")
_RECIPES = (  # each special tile is first met alone
    "3 3 1", "3 3 2", "3 4 2", "3 3 3", "4 4 3", "3 4 3 1", "4 4 3 0 1", "4 4 3 0 0 1", "4 4 4", "4 4 4 2",
    "4 5 4 0 2", "4 4 4 0 0 2", "3 4 4 0 0 0 1", "5 5 5", "4 4 5 1 1", "5 5 5 0 1 1", "4 4 5 1 0 0 1", "4 5 6",
    "4 4 6 1 0 1", "5 5 6 0 2", "5 5 6 1 1 1", "4 4 7", "5 5 7 2 0 1", "6 6 7 0 1 2", "4 4 8 0 1", "5 5 8 1 1 1",
    "4 4 9 1 0 1", "6 6 9 0 2 1", "5 5 10 1 1 1", "5 5 12",
)  # fmt: skip


def main() -> None:
    lines = []
    for number, recipe in enumerate(_RECIPES, 1):
        params = dict(zip(_FIELDS, recipe.split(), strict=False))
        level = generate(Pipes, number, budget=Budget(600), **params)
        lines.append(f'"level-{number:02}": {json.dumps(level.model_dump())}')
    with replacing(Path(__file__).with_name("pack.json")) as file:
        file.write("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
