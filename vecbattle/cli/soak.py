"""The command that looks for crashes, hangs, overflows and leaks."""

import dataclasses
import json

import click


@click.command("soak")
@click.option("--battles", type=int, default=10_000_000, show_default=True, help="Half singles, half doubles.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same battles.")
@click.option("--threads", type=int, help="Processes to play in; one for each processor by default.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@click.option("--input-log", type=click.IntRange(0), metavar="K", help="Print only battle K, as simulate-battle input.")
def soak(battles: int, seed: int, threads: int | None, as_json: bool, input_log: int | None) -> None:
    """Play wild teams with bounds checks on. Fails on a crash, a hang, an overflow or growth in memory."""
    from vecbattle.batch.soak import running
    from vecbattle.batch.soak.battles import input_lines

    if input_log is None:
        result = running.soak(battles, seed, threads=threads, progress=True)
        click.echo(json.dumps(dataclasses.asdict(result)) if as_json else result)
        raise SystemExit(not result.passed)
    if as_json:
        raise click.UsageError("--json and --input-log do not go together")
    for line in input_lines(seed, input_log):
        click.echo(line.encode())
