"""The commands that convert, draw and validate teams."""

import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from vecbattle.teams import Team

_file = click.argument("file", default="-")
_gen = click.option("--gen", metavar="N", help="Fill in what export text of this generation or format leaves unsaid.")


def _read(file: str, gen: str | None) -> "list[Team]":
    from vecbattle.teams.reading import read_teams, teams_from_stream

    return teams_from_stream(sys.stdin.buffer, gen) if file == "-" else read_teams(file, gen=gen)


def _print(text: str, err: bool = False) -> None:
    # As bytes, since a nickname may not fit the terminal's encoding, and Showdown reads UTF-8.
    click.echo(text.encode(), err=err)


@click.command("pack-team")
@_file
@_gen
def pack_team(file: str, gen: str | None) -> None:
    """Print the teams in FILE, a folder or standard input in packed form, one a line."""
    from vecbattle import teams

    _print("\n".join(map(teams.pack_team, _read(file, gen))))


@click.command("export-team")
@_file
@_gen
def export_team(file: str, gen: str | None) -> None:
    """Print the teams in FILE, a folder or standard input as Showdown's export text."""
    from vecbattle.teams.exporting import export_teams

    _print(export_teams(_read(file, gen)))


@click.command("generate-team")
@click.argument("format_id", metavar="[FORMAT]", default="gen9randombattle")
@click.argument("seed", required=False)
def generate_team(format_id: str, seed: str | None) -> None:
    """Print a packed team from FORMAT's bundled pool. The same SEED, which is any text, gives the same team."""
    from vecbattle import teams
    from vecbattle.teams.pools import bundled_pool

    _print(teams.pack_team(bundled_pool(format_id).draw(seed)))


def _verdicts(format_id: str, file: str, showdown: bool) -> list[list[str]]:
    from vecbattle.compat.node import NodeError, node_available
    from vecbattle.compat.validation import team_problems
    from vecbattle.dex.formats import find_format
    from vecbattle.teams import validate

    try:
        gen = find_format(format_id, any_shape=True).id
    except ValueError:
        if not (showdown or node_available()):
            raise
        gen = None  # Showdown has more formats and rules than are played here
    teams = _read(file, gen)
    if gen and not showdown:
        return [validate(team, format_id) for team in teams]
    try:
        return team_problems(format_id, teams)
    except NodeError as error:
        raise click.ClickException(str(error)) from None


@click.command("validate-team")
@click.argument("format_id", metavar="FORMAT")
@_file
@click.option("--showdown", is_flag=True, help="Ask Showdown's own validator, which needs Node.js.")
def validate_team(format_id: str, file: str, showdown: bool) -> None:
    """Check that the teams in FILE, a folder or standard input are legal in FORMAT.

    Prints nothing if they all are. Otherwise prints the problems and exits with status 1. A format that vecbattle does
    not have goes to Showdown's validator, if Node.js is installed.
    """
    verdicts = _verdicts(format_id, file, showdown)
    for number, problems in enumerate(verdicts, 1):
        for problem in problems:
            _print(f"team {number}: {problem}" if len(verdicts) > 1 else problem, err=True)
    if any(verdicts):
        sys.exit(1)
