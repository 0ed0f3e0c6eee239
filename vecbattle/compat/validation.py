"""Asks Showdown's own validator whether teams are legal."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from vecbattle.compat.node import NodeError, run_script, start_script
from vecbattle.dex.files import table
from vecbattle.dex.names import quoted, suggestion
from vecbattle.teams import Team, pack_team

Judge = Callable[[str, Iterable[Team]], list[list[str]]]


def _problems(format_id: str, answer: str) -> list[list[str]]:
    problems: list[list[str]] | None = json.loads(answer)
    if problems is None:
        raise ValueError(f"Showdown has no format {quoted(format_id)}{suggestion(format_id, table('formats'))}")
    return problems


def team_problems(format_id: str, teams: Iterable[Team]) -> list[list[str]]:
    """For each team, the reasons that the format refuses it, in Showdown's words. Takes any format Showdown has."""
    return _problems(format_id, run_script("validate-teams.js", format_id, input="\n".join(map(pack_team, teams))))


@contextmanager
def running_validator() -> Iterator[Judge]:
    """Gives a function like `team_problems` that keeps one process for all of its calls."""
    with start_script("validate-teams.js") as process:

        def judge(format_id: str, teams: Iterable[Team]) -> list[list[str]]:
            assert process.stdin and process.stdout
            process.stdin.write("\n".join([format_id, *map(pack_team, teams), "\n"]))
            if not (answer := process.stdout.readline()):
                raise NodeError(f"Showdown's validator stopped in {format_id}")
            return _problems(format_id, answer)

        yield judge
