"""The command that compares vecbattle with the real Showdown."""

import re
import secrets
import sys
from pathlib import Path

import click
from click.core import ParameterSource


def _sweep(pattern: str, battles: int | None, seed: int | None, threads: int | None, save: Path) -> object:
    from concurrent.futures import BrokenExecutor

    from vecbattle.compat.verify.sweep import PROGRESS_FILE, verify_all
    from vecbattle.dex.formats import format_ids

    try:
        formats = sorted(filter(re.compile(pattern).search, format_ids(any_shape=True)))
    except re.error as error:
        raise click.UsageError(f"with --all, --format is a regular expression: {error}") from None
    if not formats:
        raise click.UsageError(f"no format matches {pattern!r}; see `vecbattle formats`")
    try:
        return verify_all(formats, battles, seed=seed, threads=threads, save=save, progress=True)
    except (KeyboardInterrupt, BrokenExecutor) as error:
        why = "a worker process died" if isinstance(error, BrokenExecutor) else "stopped"
        raise click.ClickException(f"{why}; the same command goes on from {save / PROGRESS_FILE}") from None


@click.command("verify")
@click.argument("input_log", required=False)
@click.option("--format", "format_id", default="gen9randombattle", show_default=True, help="See `vecbattle formats`.")
@click.option("--battles", default=100, show_default=True, help="How many to play.")
@click.option("--seed", type=int, help="Repeats a run. By default each run has a new one.")
@click.option("--teams", metavar="wild|PATH", help="Any mix of the generation's sets, or a file or folder.")
@click.option("--threads", type=int, help="For the batch. By default, one for each processor.")
@click.option("--judge", default=0, metavar="N", help="At N sampled decisions, try every choice on Showdown too.")
@click.option("--save", default=".", metavar="FOLDER", help="Where to write the file that reproduces a difference.")
@click.option("--damage", type=int, metavar="N", help="Instead of battles, compare the calculator on N match-ups.")
@click.option("--verdicts", type=int, metavar="N", help="Likewise its chances of a knock-out, with playouts.")
@click.option("--lines", type=int, metavar="N", help="Likewise its lines, with those of @smogon/calc.")
@click.option("--observations", is_flag=True, help="Instead of logs, compare observations with those of its text.")
@click.option("--all", "every_format", is_flag=True, help="Every format, or those that --format matches as a pattern.")
@click.pass_context
def verify(
    context: click.Context,
    input_log: str | None,
    format_id: str,
    battles: int,
    seed: int | None,
    teams: str | None,
    threads: int | None,
    judge: int,
    save: str,
    damage: int | None,
    verdicts: int | None,
    lines: int | None,
    observations: bool,
    every_format: bool,
) -> None:
    """Play random battles, or those of the file INPUT_LOG, here and on the real Showdown. Needs Node.js.

    Compares logs, requests, masks and the random generator's state at every step. Prints the first difference, if
    there is one, and then exits with status 1.

    With --all, the battles are shared among the formats, 20 each by default, and half have wild teams. Stop it with
    Ctrl-C, and the same command goes on from there.
    """
    from vecbattle.compat.node import NodeError
    from vecbattle.compat.verify.battles import verify as compare
    from vecbattle.protocol.piping import text_stream

    given = [context.get_parameter_source(name) != ParameterSource.DEFAULT for name in ("format_id", "battles")]
    if input_log is not None and any(given):
        raise click.UsageError("an input log has its own format and battles")
    others = [name for name in context.params if context.get_parameter_source(name) != ParameterSource.DEFAULT]
    if observations and (input_log or set(others) - {"observations", "format_id", "battles", "seed", "teams"}):
        raise click.UsageError("--observations goes only with --format, --battles, --seed and --teams")
    if damage is not None and set(others) - {"damage", "format_id", "seed", "threads"}:
        raise click.UsageError("--damage goes only with --format, --seed and --threads")
    for name in {"verdicts", "lines"} & set(others):
        if set(others) - {name, "format_id", "seed"}:
            raise click.UsageError(f"--{name} goes only with --format and --seed")
    if every_format and {"input_log", "teams", "judge"} & set(others):
        raise click.UsageError("--all goes only with --format, --battles, --seed, --threads and --save")
    source = text_stream(sys.stdin.buffer).read().split("\n") if input_log == "-" else input_log
    report: object
    try:
        if damage is not None:
            from vecbattle.compat.verify.damage import verify_damage

            report = verify_damage(damage, gen=format_id, seed=seed, threads=threads, progress=True)
        elif verdicts is not None:
            from vecbattle.compat.verify.verdicts import verify_verdicts

            report = verify_verdicts(verdicts, format_id, seed)
        elif lines is not None:
            from vecbattle.compat.verify.verdicts import compare_lines

            report = compare_lines(lines, format_id, seed)
        elif observations:
            from vecbattle.compat.verify.observations import verify_observations

            report = verify_observations(format_id, battles, secrets.randbits(32) if seed is None else seed, teams)
        elif every_format:
            report = _sweep(format_id if given[0] else "", battles if given[1] else None, seed, threads, Path(save))
        else:
            report = compare(
                format_id,
                battles,
                seed=seed,
                teams=teams,
                threads=threads,
                judge=judge,
                input_log=source,
                save=save,
                progress=True,
            )
    except NodeError as error:
        raise click.ClickException(str(error)) from None
    click.echo(str(report).encode(errors="backslashreplace"))
    sys.exit(0 if report else 1)
