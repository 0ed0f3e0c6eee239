"""Asks Showdown's own validator whether teams are legal."""

import json
from collections.abc import Iterable

from vecbattle.compat.node import run_script
from vecbattle.dex.files import table
from vecbattle.dex.names import quoted, suggestion
from vecbattle.teams import Team, pack_team


def team_problems(format_id: str, teams: Iterable[Team]) -> list[list[str]]:
    """For each team, the reasons that the format refuses it, in Showdown's words. Takes any format Showdown has."""
    packed = "\n".join(map(pack_team, teams))
    problems: list[list[str]] | None = json.loads(run_script("validate-teams.js", format_id, input=packed))
    if problems is None:
        raise ValueError(f"Showdown has no format {quoted(format_id)}{suggestion(format_id, table('formats'))}")
    return problems
