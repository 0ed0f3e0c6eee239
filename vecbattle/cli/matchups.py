"""The command that plays teams against each other."""

import json
from pathlib import Path
from typing import Literal

import click


def _checked_image(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Before the battles, so that a long run is not lost."""
    if path and path.suffix.lower() != ".svg":
        raise click.BadParameter("the heat map is an SVG image, so its name must end in .svg")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


@click.command("matchups")
@click.argument("teams", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--format", "format_id", required=True, help="See `vecbattle formats`.")
@click.option("--against", type=click.Path(path_type=Path), help="A file or folder of teams for each of TEAMS to play.")
@click.option(
    "--player", default="heuristic", show_default=True, help="Who plays both sides; any that `evaluate` takes."
)
@click.option("--battles", type=int, default=200, show_default=True, help="How many each pair plays.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same battles.")
@click.option("--threads", type=int, help="One for each processor by default. The results do not depend on it.")
@click.option("--team-preview", type=click.Choice(["choose", "auto"]), default="choose", help="auto keeps team order.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every score as CSV.")
@click.option("--json", "as_json", is_flag=True, help="Print every score as one JSON object.")
@click.option(
    "--heat-map",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_checked_image,
    metavar="FILE.svg",
    help="Also draw the win rates in this file.",
)
def matchups(
    teams: tuple[Path, ...],
    format_id: str,
    against: Path | None,
    player: str,
    battles: int,
    seed: int,
    threads: int | None,
    team_preview: Literal["choose", "auto"],
    as_csv: bool,
    as_json: bool,
    heat_map: Path | None,
) -> None:
    """Play every team in TEAMS, which are files or folders, against every other.

    Prints a ranking, each team's hardest opponents, and its best leads or picks at team preview.
    """
    if as_csv and as_json:
        raise click.UsageError("--csv and --json do not go together")
    from vecbattle.tournaments import playing

    result = playing.matchups(
        teams,
        format_id,
        battles,
        seed,
        against=against,
        player=player,
        threads=threads,
        team_preview=team_preview,
        progress=True,
    )
    text = result.as_csv().rstrip() if as_csv else json.dumps(result.as_dict()) if as_json else str(result)
    click.echo(text.encode())
    if heat_map:
        heat_map.write_text(result.heat_map(), "utf-8")
