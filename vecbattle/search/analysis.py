"""Each option's win rate at one turn of a log, estimated by playing the battle out many times."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from vecbattle.actions.numbering import paired
from vecbattle.batch.checks import PLAYERS, checked_seed, checked_side, whole_number
from vecbattle.batch.play import hashed, seed_battle
from vecbattle.batch.replaying import ObservedBattle, attach_with_log
from vecbattle.batch.threads import in_shares, thread_count
from vecbattle.dex.formats import Format
from vecbattle.engine.state.battle import Battle, Workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import I8, I64, Array, kernel, scratch
from vecbattle.players.baselines import decide
from vecbattle.players.kernels import play_out
from vecbattle.players.lineups import Baseline
from vecbattle.players.ratings import wilson_interval
from vecbattle.protocol.logs import protocol_lines
from vecbattle.protocol.reading import Observer
from vecbattle.search.positions import advance_as, copy_position
from vecbattle.search.roots.building import build_root
from vecbattle.search.roots.knowledge import Knowledge, gather
from vecbattle.search.roots.predictions import predict
from vecbattle.search.roots.sampler import RootSampler, format_in, knowledge_of, public_knowledge
from vecbattle.search.roots.sets import SampledTeams, SetIndex, complete_sets, match_sets
from vecbattle.search.text import Action, option_texts
from vecbattle.tracking.tracker import track_log

_MOST_PLAYOUTS = 10**7


@dataclass(frozen=True)
class Estimate:
    """A tie counts as half a win. `low` and `high` are Wilson's 95% interval."""

    action: Action
    option: str
    win_rate: float
    low: float
    high: float


@dataclass(frozen=True)
class Analysis:
    side: str
    turn: int
    playouts: int  # for each option
    own_team_guessed: bool  # the log has no requests, so the side's own sets were sampled too
    estimates: tuple[Estimate, ...]  # best first

    def __str__(self) -> str:
        width = max(len(each.option) for each in self.estimates)
        lines = [f"{self.side}, turn {self.turn}: {self.playouts:,} playouts an option, by heuristic on both sides"]
        if self.own_team_guessed:
            lines.append(f"The log has no requests, so {self.side}'s own sets are a guess that fits the whole log.")
        lines.append(f"{'option':{width}}  win rate  95% interval")
        lines += [
            f"{each.option:{width}}  {each.win_rate:8.1%}  {each.low:5.1%} to {each.high:.1%}"
            for each in self.estimates
        ]
        return "\n".join(lines)


@kernel
def _play_options(
    knowledge: Knowledge,
    sampled: SampledTeams,
    set_index: SetIndex,
    decisions: Array[I64],
    count: int,
    winners: Array[I8],
    seed: int,
    start: int,
    stop: int,
) -> None:
    """Every option meets the same roots and the same luck, which makes their differences sharper."""
    root, work, workspace, log = scratch(ObservedBattle), scratch(ObservedBattle), scratch(Workspace), scratch(Log)
    player, foe = knowledge.player, 1 - knowledge.player
    for index in range(start, stop):
        key = hashed(seed, index)
        build_root(root, knowledge, sampled, set_index, key)
        reply = decide(Baseline.HEURISTIC, root.views.public, root.battle, foe, root.legal.players[foe], hashed(key, 2))
        for option in range(count):
            copy_position(work, root)
            attach_with_log(work.battle, workspace, log)
            advance_as(work, player, decisions[option], reply)
            track_log(work.views, work.battle, log)
            play_out(work.views, work.battle, log, Baseline.HEURISTIC, Baseline.HEURISTIC, hashed(key, 3))
            winners[index * count + option] = work.battle.winner


def _until(lines: list[str], turn: int | None, side: str) -> list[str]:
    """Up to the side's request at the start of the turn. Older servers send a request before its turn's lines."""
    starts = {line[6:]: place for place, line in enumerate(lines) if line.startswith("|turn|")}
    if not starts:
        raise ValueError("the log has no |turn| line; give a battle's protocol log or its input log")
    if turn is not None and str(turn) not in starts:
        raise ValueError(f"the log has turns {next(iter(starts))} to {next(reversed(starts))}, not {turn}")
    end = (max(starts.values()) if turn is None else starts[str(turn)]) + 1
    for line in lines[end:]:
        if line.startswith("|request|") and f'"id":"{side}"' in line.replace(" ", ""):
            return [*lines[:end], line]
        if line.startswith(("|move|", "|switch|", "|cant|", "|turn|", "|win|", "|tie")):
            break
    return lines[:end]


def _follow(format: Format, side: str, lines: list[str]) -> Observer:
    observer = Observer(format.id, "p1" if side == "p1" else "p2")
    observer.feed("\n".join(lines))
    return observer


def _guess_own_side(format: Format, now: Observer, end: Observer, player: int, team: Any, seed: int) -> Knowledge:
    """What the player would have known, had its sets been these."""
    sampler, at_end = RootSampler(format, public_knowledge(now, player)), public_knowledge(end, player)
    sets, scratch_battle, root, knowledge = sampler.sampled.sides[player], Battle(), ObservedBattle(), Knowledge()
    if team is not None:
        predict(at_end, player, sets, format.id, team)
    seed_battle(scratch_battle, seed)
    scratch_battle.rules = format.rules
    complete_sets(scratch_battle, at_end, sampler.library.set_index, player, sets)
    match_sets(sampler.knowledge, player, sets)
    sampler.build(root, seed)
    gather(knowledge, root.battle, root.views, player)
    return knowledge


def _estimates(sampler: RootSampler, playouts: int, seed: int, threads: int) -> Iterator[Estimate]:
    root, player = ObservedBattle(), sampler.knowledge.player
    sampler.build(root, seed)
    if not (options := option_texts(root, player)):
        raise ValueError(f"{PLAYERS[player]} is not asked for a choice at that point of the log")
    decisions = np.array([paired(*each) if isinstance(each, tuple) else paired(each) for each in options], np.int64)
    winners = np.empty((playouts, len(options)), np.int8)
    sources = sampler.knowledge, sampler.sampled, sampler.library.set_index
    in_shares(partial(_play_options, *sources, decisions, len(options), winners, seed), playouts, threads)
    scores = (winners == player).sum(axis=0) + 0.5 * ((winners != player) & (winners != 1 - player)).sum(axis=0)
    for (action, text), score in zip(options.items(), scores.tolist(), strict=True):
        yield Estimate(action, text, score / playouts, *wilson_interval(score, playouts))


def analyze(
    log: str | os.PathLike[str],
    side: str | None = None,
    turn: int | None = None,
    *,
    playouts: int = 1000,
    opponent_team: Any = None,
    team: Any = None,
    format: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Analysis:
    """Rates one side's options at the start of a turn, by default the last, from what that side knew then.

    `log` is a file or the text of an input log, a player's protocol log, or a replay's. `side` is by default the one
    whose requests come first, or p1. A replay has no requests, and then `team` gives the side's own sets.
    """
    playouts, seed = whole_number("playouts", playouts, 1, _MOST_PLAYOUTS), checked_seed(seed)
    turn = None if turn is None else whole_number("the turn", turn, 1, 1000)
    lines = protocol_lines(log)
    requests = [line.replace(" ", "") for line in lines if line.startswith("|request|{")]
    player = int(bool(requests) and '"id":"p2"' in requests[0]) if side is None else checked_side(side)
    side = PLAYERS[player]
    so_far = _until(lines, turn, side)
    found = format_in("\n".join(lines), format)
    observer, guessed = _follow(found, side, so_far), not any(f'"id":"{side}"' in line for line in requests)
    if guessed:
        knowledge = _guess_own_side(found, observer, _follow(found, side, lines), player, team, seed)
    elif team is not None:
        raise ValueError(f"the log has {side}'s requests, which give its team")
    else:
        knowledge = knowledge_of(observer)[1]
    estimates = _estimates(RootSampler(found, knowledge, opponent_team), playouts, seed, thread_count(threads))
    ranked = tuple(sorted(estimates, key=lambda each: -each.win_rate))
    return Analysis(side, observer.turn, playouts, guessed and team is None, ranked)
