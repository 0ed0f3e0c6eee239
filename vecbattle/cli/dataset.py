"""The command that makes datasets."""

from pathlib import Path
from typing import Any

import click


@click.command("dataset")
@click.argument("logs", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False), help="The dataset's folder.")
@click.option("--observation", type=click.Choice(["vector", "ids"]), default="vector", show_default=True)
@click.option("--events", is_flag=True, help="Also keep the latest events, as tokens.")
@click.option("--format", help="Read every protocol log as this format. By default each names its own.")
@click.option("--teams", type=click.Path(exists=True), help="A file or folder of teams, in place of the format's pool.")
@click.option("--workers", type=int, help="How many processes convert. One for each processor by default.")
@click.option("--battles", type=int, help="Play and record this many battles, instead of reading LOGS.")
@click.option("--p1", default="heuristic", show_default=True, help="With --battles: any player of `vecbattle rollout`.")
@click.option("--p2", default="heuristic", show_default=True, help="As --p1.")
@click.option("--seed", type=int, default=0, show_default=True, help="With --battles.")
def dataset(
    logs: tuple[Path, ...],
    output: str,
    format: str | None,
    workers: int | None,
    battles: int | None,
    p1: str,
    p2: str,
    seed: int,
    **options: Any,
) -> None:
    """Turn replays into observations and actions. LOGS are files or folders of replays, players' logs or input logs.

    Run it again to go on where it stopped, or to add new files.
    """
    from vecbattle import datasets

    if bool(logs) == (battles is not None):
        raise click.UsageError("give either LOGS or --battles")
    if battles is not None:
        played = format or "gen9randombattle"
        click.echo(datasets.self_play(output, played, battles, seed, p1=p1, p2=p2, progress=True, **options))
        return
    summary = datasets.convert(logs, output, format=format, workers=workers, progress=True, **options)
    click.echo(summary)
    if not summary.battles + summary.already_there:
        raise click.ClickException("no battle could be read")
