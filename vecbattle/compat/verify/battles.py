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
from vecbattle.compat.verify.any_shape import random_input_log
from vecbattle.compat.verify.batches import random_batches
from vecbattle.compat.verify.input_logs import InputLog, read_input_logs
from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.compat.verify.reports import Report, counted_in
from vecbattle.compat.verify.rows import RowCheck, RowState, play_out
from vecbattle.dex.formats import find_format
from vecbattle.teams import pack_team
from vecbattle.teams.convert import is_large
from vecbattle.teams.pools import bundled_pool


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


def _verify_simulator(oracle: Oracle, format_id: str, count: int, seed: int, teams: Any, progress: bool) -> Report:
    report, sides = Report(seed), find_format(format_id, any_shape=True).variant.shape.sides
    given = [] if teams in (None, "wild") else list(map(pack_team, teams_in(format_id, teams)))
    with battle_bar(count, progress) as bar:
        for index in range(count):
            name, rng = f"{format_id}-{seed}-{index}", random.Random(f"{seed}/{index}")
            if teams is None:
                playing = [pack_team(bundled_pool(format_id).draw(f"{name}/{side}")) for side in range(sides)]
            else:
                playing = rng.choices(given, k=sides) if given else oracle.wild_teams(format_id, name, sides)
            with counted_in(report, name):
                Lockstep(oracle, name).write(random_input_log(format_id, playing, rng))
            bar.update()
    return report


def _has_large_team(format_id: str, teams: Any) -> bool:
    is_written = isinstance(teams, str | bytes | os.PathLike | list | tuple) and teams != "wild"
    takes_one = find_format(format_id, any_shape=True).takes_large_teams
    return takes_one and is_written and any(map(is_large, teams_in(format_id, teams)))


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
    if _has_large_team(format_id, teams):
        if judge:
            raise ValueError("a team of over 6 Pokémon or 4 moves has no masks to judge")
        return _verify_simulator(oracle, format_id, count, seed, teams, progress)
    if (game_type := find_format(format_id, any_shape=True).game_type) not in ("singles", "doubles"):
        if judge:
            raise ValueError(f"masks are judged only in singles and doubles, and {format_id} is a {game_type} format")
        return _verify_simulator(oracle, format_id, count, seed, teams, progress)
    report, sampler = Report(seed), random.Random(seed)
    with battle_bar(count, progress) as bar:
        for batch, names in random_batches(oracle, format_id, count, seed, teams, threads):
            for row, states in enumerate(play_out(batch)):
                share = -((report.judged - judge) // (count - report.battles - len(report.left_out)))
                with counted_in(report, names[row]):
                    RowCheck(Lockstep(oracle, names[row]), report, find_format(format_id).gen).run(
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
