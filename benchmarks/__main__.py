"""Every speed figure in one run, beside Showdown, poke-env and @smogon/calc: `python -m benchmarks`."""

import importlib
import os
import platform
from pathlib import Path

import click

from benchmarks.plot import save_plot

# Each is a function that yields figures, imported on use because some need extras.
GROUPS = {
    "rollouts": "engine",
    "generations": "engine",
    "batches": "engine",
    "environments": "environments",
    "damage": "damage",
    "search": "search",
    "replays": "datasets",
    "cards": "cards",
    "red": "red",
    "startup": "startup",
    "poke_env": "poke_env_routes",
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Also draw the ratios in this image.")
def main(groups: tuple[str, ...], plot: Path | None) -> None:
    """Measure GROUPS, by default all of them. Figures are for one thread unless they say otherwise."""
    click.echo(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    figures = []
    for group in groups or GROUPS:
        for figure in getattr(importlib.import_module(f"benchmarks.{GROUPS[group]}"), group)():
            click.echo(str(figure))
            figures.append(figure)
    if plot:
        save_plot(figures, plot)


if __name__ == "__main__":
    main()
