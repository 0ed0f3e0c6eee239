"""A row's history as Showdown's text."""

from collections.abc import Iterable, Iterator

import numpy as np

from vecbattle.actions.numbering import choice_text, forfeits
from vecbattle.batch.checks import PLAYERS
from vecbattle.batch.history import RESEED, decision_in, seed_after
from vecbattle.batch.kernels import begin_replay, continue_replay
from vecbattle.batch.play import LegalActions, must_act
from vecbattle.batch.sampling import builds_of
from vecbattle.batch.store import Store
from vecbattle.engine.state.battle import Battle
from vecbattle.protocol.options import to_json
from vecbattle.teams import Team, pack_team


def _seed_numbers(seed: int) -> list[int]:
    return [seed >> shift & 0xFFFF for shift in (48, 32, 16, 0)]


def opening_lines(format_id: str, seed: int, teams: Iterable[Team]) -> Iterator[str]:
    yield ">start " + to_json({"formatid": format_id, "seed": _seed_numbers(seed)})
    for player, team in enumerate(teams):
        options = {"name": f"Player {player + 1}", "team": pack_team(team)}
        yield f">player {PLAYERS[player]} {to_json(options)}"


def step_lines(battle: Battle, legal: LegalActions, word: int) -> Iterator[str]:
    if quitters := [name for player, name in enumerate(PLAYERS) if forfeits(decision_in(word, player))]:
        yield ">forcetie" if len(quitters) == 2 else f">forcelose {quitters[0]}"
        return
    for player, name in enumerate(PLAYERS):
        if must_act(legal, player) and (text := choice_text(battle, battle.sides[player], decision_in(word, player))):
            yield f">{name} {text}"


def input_lines(store: Store, row: int) -> Iterator[str]:
    """Plays the battle again, since a choice's words depend on the order that the party was in."""
    origin, teams = store.history(row).origin, [store.team_of(row, player) for player in range(2)]
    yield from opening_lines(store.sampler.format.id, origin.seed, (pool.team(index) for pool, index in teams))
    if store.sampler.skips_preview:
        yield from (f">{name} default" for name in PLAYERS)
    battle, legal = Battle(), LegalActions()
    sampled = store.sampler.with_teams(builds_of([team], 1) for team in teams)
    begin_replay(battle, legal, sampled.setup, origin, 0)
    words, place = np.frombuffer(store.words(row), np.uint32), 0
    numbers = words.tolist()
    while 0 <= place < len(numbers):
        if numbers[place] == RESEED:
            yield ">reseed " + ",".join(map(str, _seed_numbers(seed_after(numbers, place))))
        else:
            yield from step_lines(battle, legal, numbers[place])
        place = continue_replay(battle, legal, words, place, len(words))
