"""The `vecbattle` command. Each subcommand only parses its arguments and prints."""

import sys
from typing import Any

import click

from vecbattle.cli import (
    analyze,
    calc,
    cards,
    dataset,
    evaluate,
    formats,
    matchups,
    play,
    red,
    replay,
    rollout,
    serve,
    simulate,
    soak,
    teams,
    verify,
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except (ValueError, OSError, MemoryError, ImportError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="vecbattle")
def main() -> None:
    """Thousands of Pokémon battles a call, identical to Showdown's."""
    sys.path.append("")  # the current folder, for players named as module:attribute


for _command in (
    rollout.rollout,
    evaluate.evaluate,
    matchups.matchups,
    replay.replay,
    play.play,
    calc.calc,
    dataset.dataset,
    analyze.analyze,
    simulate.simulate_battle,
    serve.serve,
    verify.verify,
    soak.soak,
    formats.formats,
    cards.cards,
    red.red,
    teams.pack_team,
    teams.export_team,
    teams.generate_team,
    teams.validate_team,
):
    main.add_command(_command)
