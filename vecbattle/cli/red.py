"""The commands for Pokémon Red."""

import warnings
from pathlib import Path

import click

_FRAMES = click.IntRange(1, 600)


@click.group("red")
def red() -> None:
    """Let an agent play your own copy of Pokémon Red."""


@red.command()
@click.option("--rom", type=click.Path(dir_okay=False), default="Pokemon_Red.gb", show_default=True, help="Your ROM.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Anyone who can reach it can play.")
@click.option(
    "--sessions",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default="gameplay_sessions",
    show_default=True,
    help="Each session gets a folder in here.",
)
@click.option("--hold-frames", type=_FRAMES, default=10, show_default=True, help="How long a key is held.")
@click.option("--release-frames", type=_FRAMES, default=120, show_default=True, help="The pause after each key.")
@click.option("--time-limit", type=click.IntRange(1), help="End a session this many seconds after /initialize.")
@click.option("--reload", is_flag=True, help="Restart when the server's code changes.")
def serve(
    rom: str,
    port: int,
    host: str,
    sessions: Path,
    hold_frames: int,
    release_frames: int,
    time_limit: int | None,
    reload: bool,
) -> None:
    """Serve the game over HTTP, until Ctrl-C."""
    from vecbattle.red.extra import require_extra

    require_extra()
    from vecbattle.red import server
    from vecbattle.red.console import KeyTiming
    from vecbattle.red.host import Settings
    from vecbattle.red.rom import read_rom

    with warnings.catch_warnings(record=True, action="always") as doubts:
        settings = Settings(read_rom(rom), sessions, KeyTiming(hold_frames, release_frames), time_limit)
    for doubt in doubts:
        click.echo(f"Warning: {doubt.message}", err=True)
    server.serve(settings, host, port, reload, lambda url: click.echo(f"Listening on {url} (the routes are at /docs)"))


@red.command()
@click.argument("session", type=click.Path(exists=True, file_okay=False))
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="By default report.html in SESSION.")
@click.option(
    "--screenshots",
    type=click.IntRange(2),
    default=1000,
    show_default=True,
    help="A longer session shows this many steps, evenly spaced, and every step that scored.",
)
def report(session: str, output: str | None, screenshots: int) -> None:
    """Write one offline page with the screenshots and the score over time. SESSION is a session's folder."""
    from vecbattle.red import write_report

    click.echo(write_report(session, output, screenshots=screenshots))
