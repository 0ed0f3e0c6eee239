"""The command that rates a side's options at one turn of a log."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import click

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("analyze")
@click.argument("log", type=_FILE)
@click.option("--side", type=click.Choice(["p1", "p2"]), help="By default the first whose requests the log has, or p1.")
@click.option("--turn", type=int, help="By default the last.")
@click.option("--playouts", type=int, default=1000, show_default=True, help="Battles played out for each option.")
@click.option("--opponent-team", type=_FILE, help="A prediction of some or all of the foe's sets.")
@click.option("--team", type=_FILE, help="The side's own sets, for a log that has no requests.")
@click.option("--format", help="For a log that has no |tier| line.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same estimates.")
@click.option("--threads", type=int, help="One for each processor by default. The results do not depend on it.")
@click.option("--json", "as_json", is_flag=True, help="Print the estimates as one JSON object.")
def analyze(log: Path, as_json: bool, **options: Any) -> None:
    """Estimate each option's win rate for one side at one turn, from what that side knew.

    LOG is an input log, a player's protocol log, or a replay's log.
    """
    from vecbattle import search

    analysis = search.analyze(log, **options)
    click.echo(json.dumps(dataclasses.asdict(analysis)) if as_json else str(analysis).encode())
