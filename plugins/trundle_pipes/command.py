"""`trundle routes`."""

import json

import click


@click.command(short_help="List the paths that the water could take in a level of pipes.")
@click.argument("file")
@click.option("--buildable", is_flag=True, help="List only those that the level's tiles are enough for.")
@click.option("--time-limit", type=click.FloatRange(0, min_open=True), default=60.0, metavar="S", help="[60]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON alone on stdout.")
def routes(file: str, buildable: bool, time_limit: float, as_json: bool) -> int:
    """List every path from the start to the end in FILE, with the pipe that each cell needs.

    A cell that can ever move may hold any pipe. A route is buildable if the tiles that can move are enough for it.
    """
    from trundle.puzzle import Budget, GaveUp, InputError, read_level
    from trundle_pipes.model import Pipes
    from trundle_pipes.routes import find_routes
    from trundle_pipes.tiles import GLYPHS

    level = read_level(Pipes, file)
    if problems := level.problems():
        raise InputError(f"{file}: {' '.join(problems)}")
    try:
        found = find_routes(level.grid, level.start(), Budget(time_limit))
    except GaveUp as error:
        click.echo(f"Gave up: {error}.", err=True)
        return 1
    name, good = level.grid.name, [route for route in found if route.buildable]
    if as_json:
        lists = {"routes": found, "buildable": good}
        items = {
            key: [[{"cell": name(cell), "openings": openings} for cell, openings in route.steps] for route in listed]
            for key, listed in lists.items()
        }
        click.echo(json.dumps(items))
        return 0
    click.echo(f"Routes: {len(found):,}. Buildable (*): {len(good):,}.")
    for route in good if buildable else found:
        steps = " ".join(name(cell) + GLYPHS[openings] for cell, openings in route.steps)
        click.echo(f"{'*' if route.buildable else ' '} {steps}")
    return 0
