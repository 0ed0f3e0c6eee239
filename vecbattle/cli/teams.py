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


def _print(text: str) -> None:
    # As bytes, since a nickname may not fit the terminal's encoding, and Showdown reads UTF-8.
    click.echo(text.encode())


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


@click.command("validate-team")
@click.argument("format_id", metavar="FORMAT")
@_file
def validate_team(format_id: str, file: str) -> None:
    """Ask Showdown's validator about the teams in FILE, a folder or standard input. Needs Node.js.

    Prints nothing if all are legal in FORMAT. Otherwise prints the problems and exits with status 1.
    """
    from vecbattle.compat.node import NodeError
    from vecbattle.compat.validation import team_problems

    try:
        verdicts = team_problems(format_id, _read(file, None))
    except NodeError as error:
        raise click.ClickException(str(error)) from None
    for number, problems in enumerate(verdicts, 1):
        for problem in problems:
            click.echo(f"team {number}: {problem}" if len(verdicts) > 1 else problem, err=True)
    if any(verdicts):
        sys.exit(1)
