"""Whole battles between two players. Random play loads nothing of the views, so the rest is imported as needed."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import INDEX_LIMIT, PLAYERS, checked_seed, whole_number
from vecbattle.batch.progress import battle_bar, reporter
from vecbattle.batch.rollouts import STEP_LIMIT, RolloutResult, RolloutTotals, play_all, play_random_battles, result_of
from vecbattle.batch.rows import Batch
from vecbattle.batch.sampling import TeamPreview, TeamSampler, with_sheets
from vecbattle.batch.threads import thread_count
from vecbattle.dex.formats import Format
from vecbattle.players.lineups import Baseline, Lineup, lineup_of
from vecbattle.protocol.simulator import BattleFaultError

_BATCH_SIZE = 2048

Report = Callable[[int], object]


def _play_in_batches(
    lineups: tuple[Lineup, Lineup], sampler: TeamSampler, seed: int, indexes: range, threads: int, report: Report
) -> RolloutResult:
    from vecbattle.players.kernels import count_rows
    from vecbattle.players.matches import BatchMatches

    totals, teams = RolloutTotals(), dict(zip(PLAYERS, sampler.sources, strict=True))
    batch_of = partial(Battles, sampler.format.id, threads=threads, teams=teams, team_preview=sampler.team_preview)
    count_rows(Batch(variant=sampler.format.variant.number), totals, 0)  # builds the kernels before the clock starts
    started = time.perf_counter()
    for start in range(0, len(indexes), _BATCH_SIZE):
        battles = batch_of(min(_BATCH_SIZE, len(indexes) - start), seed % 2**64, first_index=indexes[start])
        for playing in BatchMatches(battles, lineups).steps():
            totals.steps += playing
            report(start + len(battles) - playing)
        count_rows(store_of(battles).batch, totals, len(battles))
    return result_of([totals], time.perf_counter() - started)


def _wide_kinds(battle_format: Format, lineups: tuple[Lineup, Lineup]) -> int:
    first, second = (lineup.only_baseline for lineup in lineups)
    if first is None or second is None or Baseline.HEURISTIC in (first, second):
        raise ValueError(
            f"{battle_format.id} is a {battle_format.game_type} format, in which a rollout's players are random and "
            "max_base_power; a policy can play in `make_vec`"
        )
    return first | second << 8


def play_pair(
    lineups: tuple[Lineup, Lineup], sampler: TeamSampler, seed: int, indexes: range, threads: int, report: Report
) -> RolloutResult:
    """Takes only checked arguments. `report` is told how many battles have ended so far."""
    first, second = (lineup.only_baseline for lineup in lineups)
    if first == second == Baseline.RANDOM:
        return play_all(play_random_battles, sampler, seed, indexes, threads, report)
    if sampler.format.variant.shape.is_wide:
        from vecbattle.players.wide import play_wide_battles

        play = partial(play_wide_battles, _wide_kinds(sampler.format, lineups))
        return play_all(play, sampler, seed, indexes, threads, report)
    if first is None or second is None:
        return _play_in_batches(lineups, sampler, seed, indexes, threads, report)
    from vecbattle.players.kernels import play_battles

    return play_all(partial(play_battles, first, second), sampler, seed, indexes, threads, report)


def rollout(
    format: str = "gen9randombattle",
    battles: int = 100_000,
    seed: int = 0,
    *,
    p1: Any = "random",
    p2: Any = "random",
    threads: int | None = None,
    teams: Any = None,
    team_preview: TeamPreview = "choose",
    open_team_sheets: bool = False,
    first_index: int = 0,
    progress: bool = False,
) -> RolloutResult:
    """Plays `battles` battles between two players. All but `seconds` is the same at any thread count.

    Battle k starts as `Battles(format, 1, seed, first_index=k)` does, and `random` plays its `random_actions()`.
    """

    battles, seed = whole_number("the number of battles", battles, 1, INDEX_LIMIT), checked_seed(seed)
    first_index = whole_number("first_index", first_index, 0, INDEX_LIMIT - battles)
    format = with_sheets(format, open_team_sheets)
    threads, sampler = thread_count(threads), TeamSampler(format, teams, team_preview, any_shape=True)
    lineups, indexes = (lineup_of(p1), lineup_of(p2)), range(first_index, first_index + battles)
    with battle_bar(battles, progress) as bar:
        return play_pair(lineups, sampler, seed, indexes, threads, reporter(bar))


def rollout_battle(
    format: str, index: int, seed: int, p1: Any = "random", p2: Any = "random", **options: Any
) -> Battles:
    """One battle of a rollout, as a finished batch of one."""
    from vecbattle.players.matches import BatchMatches
    from vecbattle.players.wide import decide_wide_row

    battles, lineups = Battles(format, 1, seed, first_index=index, **options), (lineup_of(p1), lineup_of(p2))
    store = store_of(battles, any_shape=True)
    with suppress(BattleFaultError):  # the log up to the fault is what is wanted
        if store.sampler.format.variant.shape.is_wide:
            kinds, actions = _wide_kinds(store.sampler.format, lineups), battles.random_actions()
            for _ in takewhile(lambda _: not battles.done[0], range(STEP_LIMIT)):
                decide_wide_row(store.batch, kinds, 0, actions)
                battles.step(actions)
        else:
            for _ in BatchMatches(battles, lineups).steps():
                pass
    return battles
