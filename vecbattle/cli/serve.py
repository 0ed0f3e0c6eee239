"""The stand-in for Showdown's server."""

import contextlib
import signal
import time

import click

from vecbattle.compat.server.limits import IDLE_SECONDS


@click.command()
@click.option("--port", default=8000, show_default=True, help="The port on 127.0.0.1; 0 picks a free one.")
@click.option("--seed", type=int, help="Makes the n-th battle always have the same teams and luck.")
@click.option("--log-folder", type=click.Path(file_okay=False), help="Write each battle's input log here.")
@click.option("--idle-seconds", default=IDLE_SECONDS, show_default=True, help="Taking longer over a choice loses.")
@click.option("--validate-teams", is_flag=True, help="Refuse teams that are not legal in their format.")
@click.option("--no-security", is_flag=True, hidden=True, expose_value=False)  # scripts written for Showdown pass it
def serve(port: int, seed: int | None, log_folder: str | None, idle_seconds: float, validate_teams: bool) -> None:
    """Stand in for `pokemon-showdown start --no-security`, until Ctrl-C."""
    from vecbattle.compat.server import running

    with running.serve(
        port, seed=seed, log_folder=log_folder, idle_seconds=idle_seconds, validate_teams=validate_teams
    ) as server:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with contextlib.suppress(KeyboardInterrupt):
            click.echo(f"Listening on {server.url}")
            while True:
                time.sleep(60)
