"""The command that plays players against each other."""

import json
from typing import Literal

import click


@click.command("evaluate")
@click.argument("players", nargs=-1)
@click.option("--format", "format_id", default="gen9randombattle", show_default=True, help="See `vecbattle formats`.")
@click.option("--battles", type=int, default=1000, show_default=True, help="How many each pair plays.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same battles.")
@click.option("--threads", type=int, help="One for each processor by default. The results do not depend on it.")
@click.option("--teams", type=click.Path(), help="A file or folder of teams, in place of the format's pool.")
@click.option("--team-preview", type=click.Choice(["choose", "auto"]), default="choose", help="auto keeps team order.")
@click.option("--open-team-sheets", is_flag=True, help="Both players see each other's sets.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as one JSON object.")
def evaluate(
    players: tuple[str, ...],
    format_id: str,
    battles: int,
    seed: int,
    threads: int | None,
    teams: str | None,
    team_preview: Literal["choose", "auto"],
    open_team_sheets: bool,
    as_json: bool,
) -> None:
    """Print each player's win rate against each other, and its strength.

    PLAYERS are two or more of random, max_base_power, heuristic, mcts and your own as module:attribute. By default
    they are the first three.
    """
    from vecbattle.players.evaluation import cross_evaluate
    from vecbattle.players.lineups import BASELINES

    evaluation = cross_evaluate(
        players or BASELINES,
        format_id,
        battles,
        seed,
        threads=threads,
        teams=teams,
        team_preview=team_preview,
        open_team_sheets=open_team_sheets,
        progress=True,
    )
    click.echo(json.dumps(evaluation.as_dict()) if as_json else str(evaluation).encode())
