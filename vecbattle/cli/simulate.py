"""The drop-in for Showdown's `simulate-battle`."""

import sys

import click


@click.command("simulate-battle")
@click.option("--debug", "-D", is_flag=True, help="End each update with the state of the random generator.")
@click.option("--replay", "-R", is_flag=True, help="Print only the battle's log, with exact HP.")
@click.option("--spectate", "-S", is_flag=True, help="Print only the battle's log, as a spectator sees it.")
@click.option("--skip-build", is_flag=True, hidden=True, expose_value=False)  # scripts written for Showdown pass it
def simulate_battle(debug: bool, replay: bool, spectate: bool) -> None:
    """Read Showdown's simulator input and answer each line as Showdown does.

    A new >start drops the battle in hand. A malformed line is reported on standard error and skipped, and the exit
    status is then 1.
    """
    from vecbattle.protocol.piping import run_pipe
    from vecbattle.protocol.simulator import Simulator, Viewer

    viewer: Viewer | None = "spectator" if spectate else "omniscient" if replay else None
    simulator = Simulator(viewer=viewer, debug=debug, timestamps=True)
    if run_pipe(simulator, sys.stdin.buffer, sys.stdout.buffer, lambda text: click.echo(f"Error: {text}", err=True)):
        sys.exit(1)
