"""The command that writes replays."""

import sys
from pathlib import Path
from typing import Literal

import click

_SUFFIXES = {"page": ".html", "showdown": ".showdown.html", "log": ".showdown.log"}


@click.command("replay")
@click.argument("log", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Where to write; - is standard output. By default beside LOG.",
)
@click.option(
    "--form",
    type=click.Choice(list(_SUFFIXES)),
    default="page",
    show_default=True,
    help="page works offline; showdown is a page for Showdown's own viewer, and log is the protocol that it loads.",
)
def replay(log: str, output: str | None, form: Literal["page", "showdown", "log"]) -> None:
    """Write a battle's replay as one HTML page. LOG is a protocol log or an input log, or - for standard input."""
    from vecbattle.protocol.logs import read_stream
    from vecbattle.replay import render, save

    source = [read_stream(sys.stdin.buffer)] if log == "-" else Path(log)
    if output == "-" or (output is None and log == "-"):
        click.echo(render(source, form).encode(), nl=False)
    else:
        click.echo(save(source, output or Path(log).with_suffix(_SUFFIXES[form]), form))
