"""`verify`: random battles or input logs, played here and on the real Showdown."""

import os
import random
import secrets
import shlex
from pathlib import Path
from typing import Any

from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.progress import battle_bar
from vecbattle.batch.sampling import teams_in
from vecbattle.compat.verify.batches import random_batches
from vecbattle.compat.verify.input_logs import InputLog, read_input_logs
from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.compat.verify.random_logs import random_input_log
from vecbattle.compat.verify.reports import Report, counted_in
from vecbattle.compat.verify.rows import RowCheck, RowState, play_out
from vecbattle.dex.formats import find_format
from vecbattle.teams import pack_team
from vecbattle.teams.convert import is_large


def verify(
    format: str = "gen9randombattle",
    battles: int = 100,
    *,
    seed: int | None = None,
    teams: Any = None,
    threads: int | None = None,
    judge: int = 0,
    input_log: InputLog | None = None,
    save: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Report:
    """Plays random battles through `Battles`, and compares them with the real Showdown at every step. Needs Node.js.

    `teams` is "wild" or anything that `Battles` takes. At `judge` sampled decisions, every choice is also tried on
    Showdown and the masks are held against its answers. With an `input_log`, which is a file or its lines, those
    battles are compared instead. The first difference is written to a file in the folder `save`, if one is given.
    """
    notes = ["Replay this file with `vecbattle verify FILE`."]
    if input_log is not None:
        if teams is not None or judge or seed is not None:
            raise ValueError("an input log has its own teams, seed and choices, so it takes no teams, seed or judge")
        report = _verify_logs(input_log, progress)
    else:
        format, battles = (
            find_format(format, any_shape=True).id,
            whole_number("the number of battles", battles, 1, INDEX_LIMIT),
        )
        judge = whole_number("the number of decisions to judge", judge, 0, INDEX_LIMIT)
        seed = secrets.randbelow(10**9) if seed is None else checked_seed(seed) % 2**64
        with Oracle() as oracle:
            report = compare_random_battles(oracle, format, battles, seed, teams, threads, judge, progress)
        options = f"--format {format} --battles {battles} --seed {seed} --judge {judge}"
        options += f" --teams {shlex.quote(os.fspath(teams))}" if isinstance(teams, str | os.PathLike) else ""
        notes.append(f"Masks and the batch's own state need the whole run: `vecbattle verify {options}`.")
    if save is not None and report.differences:
        report.file = report.differences[0].save(Path(save), notes)
    return report


def _verify_logs(source: InputLog, progress: bool) -> Report:
    report = Report()
    with Oracle() as oracle:
        logs = read_input_logs(source, oracle)
        with battle_bar(len(logs), progress) as bar:
            for name, lines in logs:
                with counted_in(report, name):
                    Lockstep(oracle, name).write(lines)
                bar.update()
    return report


def _large_teams(format_id: str, teams: Any) -> list[str]:
    """All the given teams, packed, if one of them is too large for a batch."""
    is_written = isinstance(teams, str | bytes | os.PathLike | list | tuple) and teams != "wild"
    given = (
        teams_in(format_id, teams) if is_written and find_format(format_id, any_shape=True).takes_large_teams else []
    )
    return list(map(pack_team, given)) if any(map(is_large, given)) else []


def _verify_simulator(
    oracle: Oracle, format_id: str, count: int, seed: int, teams: list[str], progress: bool
) -> Report:
    report = Report(seed)
    with battle_bar(count, progress) as bar:
        for index in range(count):
            name, rng = f"{format_id}-{seed}-{index}", random.Random(f"{seed}/{index}")
            with counted_in(report, name):
                Lockstep(oracle, name).write(random_input_log(format_id, rng.choices(teams, k=2), rng))
            bar.update()
    return report


def compare_random_battles(
    oracle: Oracle,
    format_id: str,
    count: int,
    seed: int,
    teams: Any,
    threads: int | None,
    judge: int = 0,
    progress: bool = False,
) -> Report:
    if large := _large_teams(format_id, teams):
        if judge:
            raise ValueError("a team of over 6 Pokémon or 4 moves has no masks to judge")
        return _verify_simulator(oracle, format_id, count, seed, large, progress)
    report, sampler = Report(seed), random.Random(seed)
    with battle_bar(count, progress) as bar:
        for batch, names in random_batches(oracle, format_id, count, seed, teams, threads):
            for row, states in enumerate(play_out(batch)):
                share = -((report.judged - judge) // (count - report.battles - len(report.left_out)))
                with counted_in(report, names[row]):
                    RowCheck(Lockstep(oracle, names[row]), report, find_format(format_id, any_shape=True)).run(
                        batch, row, states, _sampled(states, share, sampler)
                    )
                bar.update()
    return report


def _sampled(states: list[RowState], count: int, sampler: random.Random) -> set[tuple[int, int]]:
    """Up to `count` of a battle's decisions after team preview, as (step, side)."""
    decisions = [
        (step, side)
        for step, state in enumerate(states)
        for side, player in enumerate(state.players)
        if player.to_act and state.turn
    ]
    return set(sampler.sample(decisions, min(count, len(decisions))))
