"""The command that looks for crashes, hangs, overflows and leaks."""

import dataclasses
import json

import click


@click.command("soak")
@click.option("--battles", type=int, default=10_000_000, show_default=True, help="Shared among the formats.")
@click.option("--format", "formats", multiple=True, help="May be given several times. By default, six of Gen 9.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same battles.")
@click.option("--threads", type=int, help="Processes to play in; one for each processor by default.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@click.option("--input-log", type=click.IntRange(0), metavar="K", help="Print only battle K, as simulate-battle input.")
def soak(
    battles: int, formats: tuple[str, ...], seed: int, threads: int | None, as_json: bool, input_log: int | None
) -> None:
    """Play wild teams with bounds checks on. Fails on a crash, a hang, an overflow or growth in memory."""
    from vecbattle.batch.soak import running
    from vecbattle.batch.soak.battles import FORMATS, input_lines

    if input_log is None:
        result = running.soak(battles, seed, formats=formats or FORMATS, threads=threads, progress=True)
        click.echo(json.dumps(dataclasses.asdict(result)) if as_json else result)
        raise SystemExit(not result.passed)
    if as_json:
        raise click.UsageError("--json and --input-log do not go together")
    for line in input_lines(seed, input_log, formats or FORMATS):
        click.echo(line.encode())
