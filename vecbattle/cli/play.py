"""The command with which a person plays."""

import secrets
from pathlib import Path

import click


@click.command("play")
@click.argument("opponent", default="heuristic")
@click.option("--format", "format_id", default="gen9randombattle", show_default=True, help="See `vecbattle formats`.")
@click.option("--seed", type=int, help="The same seed gives the same teams and luck. By default it is a new one.")
@click.option("--team", type=click.Path(), help="A file with your team, in place of one from the format's pool.")
@click.option("--opponent-team", type=click.Path(), help="A file or folder of teams, of which the opponent gets one.")
@click.option("--open-team-sheets", is_flag=True, help="Both players see each other's sets.")
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="The replay page. By default battle-SEED.html.")
def play(
    opponent: str,
    format_id: str,
    seed: int | None,
    team: str | None,
    opponent_team: str | None,
    open_team_sheets: bool,
    output: str | None,
) -> None:
    """Battle a player in the terminal, and get the replay page at the end.

    OPPONENT is random, max_base_power, heuristic, mcts or your own as module:attribute. By default it is heuristic.
    """
    from vecbattle.terminal import person

    seed = secrets.randbelow(10**9) if seed is None else seed
    page, teams = Path(output or f"battle-{seed}.html"), {"p1": team, "p2": opponent_team}
    person.play(format_id, opponent, seed, page, input, click.echo, teams=teams, open_team_sheets=open_team_sheets)
