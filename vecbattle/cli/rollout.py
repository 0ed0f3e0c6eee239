"""The command that plays whole battles."""

import dataclasses
import json
from typing import Literal

import click


@click.command("rollout")
@click.option("--format", "format_id", default="gen9randombattle", show_default=True, help="See `vecbattle formats`.")
@click.option("--battles", type=int, default=100_000, show_default=True, help="How many to play.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same battles.")
@click.option("--p1", default="random", show_default=True, help="A name, as `evaluate` takes, or module:attribute.")
@click.option("--p2", default="random", show_default=True, help="As --p1. They also play any p3 and p4.")
@click.option("--threads", type=int, help="One for each processor by default. The results do not depend on it.")
@click.option("--teams", type=click.Path(), help="A file or folder of teams, in place of the format's pool.")
@click.option("--team-preview", type=click.Choice(["choose", "auto"]), default="choose", help="auto keeps team order.")
@click.option("--open-team-sheets", is_flag=True, help="Both players see each other's sets.")
@click.option("--json", "as_json", is_flag=True, help="Print the totals as one JSON object.")
@click.option("--log", type=click.IntRange(0), metavar="K", help="Print only battle K, counted from 0.")
@click.option("--input-log", type=click.IntRange(0), metavar="K", help="Print only battle K, as simulate-battle input.")
def rollout(
    format_id: str,
    battles: int,
    seed: int,
    p1: str,
    p2: str,
    threads: int | None,
    teams: str | None,
    team_preview: Literal["choose", "auto"],
    open_team_sheets: bool,
    as_json: bool,
    log: int | None,
    input_log: int | None,
) -> None:
    """Play whole battles between two players, and print the totals."""
    from vecbattle.batch.sampling import with_sheets
    from vecbattle.dex.formats import find_format
    from vecbattle.players import rollouts

    if (log is not None) + (input_log is not None) + as_json > 1:
        raise click.UsageError("--json, --log and --input-log do not go together")
    format_id = with_sheets(format_id, open_team_sheets)
    if (index := input_log if log is None else log) is not None:
        battle = rollouts.rollout_battle(format_id, index, seed, p1, p2, teams=teams, team_preview=team_preview)
        click.echo((battle.input_log(0) if log is None else battle.log(0)).encode())
        return
    result = rollouts.rollout(
        format_id, battles, seed, p1=p1, p2=p2, threads=threads, teams=teams, team_preview=team_preview, progress=True
    )
    totals = dataclasses.asdict(result)
    if find_format(format_id, any_shape=True).game_type != "freeforall":
        del totals["p3_wins"], totals["p4_wins"]
    click.echo(json.dumps(totals) if as_json else result)
