"""A battle's durable form: its origin, then a 32-bit word for each step.

A step holds p1's decision in its low half and p2's in its high half. A word whose low byte is no action starts another
kind of event. These numbers are stored in saved batches, so they never change.
"""

from typing import Annotated

from vecbattle.actions.numbering import action_in, is_legal
from vecbattle.batch.play import LegalActions, Origin, advance, has_stopped, must_act, seed_battle
from vecbattle.engine.state.battle import Battle, is_over
from vecbattle.jit import I32, I64, U32, Array, Struct, compiled, copy, inlined

RESEED = 128  # followed by the seed's low word and its high word
LONGEST_EVENT = 3
WORD_LIMIT = 256  # Python moves a longer battle's earlier words elsewhere


class History(Struct):
    length: I32
    action_seed: I64
    episode: I64
    origin: Origin
    pools: Annotated[Array[I64], 2]  # each side's key in `Store.pools`
    archive: I64  # the key of its earlier words in `Store.archives`, or 0
    words: Annotated[Array[U32], WORD_LIMIT]


@inlined
def is_full(history: History) -> bool:
    return history.length > WORD_LIMIT - LONGEST_EVENT


@inlined
def _append(history: History, word: int) -> None:
    history.words[history.length] = word & 0xFFFFFFFF
    history.length += 1


@inlined
def record_step(history: History, first: int, second: int) -> None:
    _append(history, first | second << 16)


@inlined
def record_reseed(history: History, seed: int) -> None:
    _append(history, RESEED)
    _append(history, seed)
    _append(history, seed >> 32)


@inlined
def decision_in(word: int, player: int) -> int:
    return word >> 16 * player & 0xFFFF


@inlined
def seed_after(words: Array[U32], place: int) -> int:
    return words[place + 1] | ((words[place + 2] ^ 1 << 31) - (1 << 31)) << 32


@inlined
def copy_history(target: History, source: History) -> None:
    """The target keeps its own action seed and its count of episodes, which belong to the row."""
    target.length, target.archive = source.length, source.archive
    copy(target.pools, source.pools)
    copy(target.origin, source.origin)
    for place in range(source.length):
        target.words[place] = source.words[place]


@inlined
def _fits(battle: Battle, legal: LegalActions, player: int, decision: int) -> bool:
    if not must_act(legal, player):
        return decision == 0
    first, second = action_in(decision, 0), action_in(decision, 1)
    return (battle.rules.slots > 1 or second == 0) and is_legal(legal.players[player], first, second)


@compiled
def replay_event(battle: Battle, legal: LegalActions, words: Array[U32], place: int, end: int) -> int:
    """Trusts nothing about the words. Returns the next event's place, or -1 if this one cannot have happened."""
    word = words[place]
    if word == RESEED:
        if is_over(battle) or place + LONGEST_EVENT > end:
            return -1
        seed_battle(battle, seed_after(words, place))
        return place + LONGEST_EVENT
    first, second = decision_in(word, 0), decision_in(word, 1)
    if has_stopped(battle) or not _fits(battle, legal, 0, first) or not _fits(battle, legal, 1, second):
        return -1
    advance(battle, legal, first, second)
    return place + 1
