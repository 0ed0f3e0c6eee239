"""A batch as compiled code sees it, and what can be done to one of its rows."""

from typing import Annotated

from vecbattle.actions import triples
from vecbattle.actions.any_shape import decision_of, mask_length
from vecbattle.actions.numbering import PASS, Options, action_count, write_mask
from vecbattle.batch.history import History, is_full, record_decision
from vecbattle.batch.play import (
    LegalActions,
    Setup,
    TeamPoolArrays,
    advance,
    begin,
    draw_origin,
    find_legal_actions,
    has_stopped,
    hashed,
    must_act,
    next_action_seed,
    prefetch_actives,
    prefetch_bench,
    prefetch_header,
)
from vecbattle.dex.shapes import SIDE_LIMIT
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, FourSidedBattle
from vecbattle.jit import (
    F64,
    I8,
    I32,
    I64,
    Array,
    Flag,
    Struct,
    VariantNumber,
    address_of,
    compiled,
    inlined,
    prefetch,
    size_of,
    struct_at,
)
from vecbattle.jit.structs import CACHE_LINE

BATTLE_STRIDE = -(-size_of(Battle) // CACHE_LINE) * CACHE_LINE
FOUR_SIDED_STRIDE = -(-size_of(FourSidedBattle) // CACHE_LINE) * CACHE_LINE


class Batch(Struct):
    """The addresses of arrays with an element for each row."""

    battles: I64
    histories: I64
    legal_actions: I64
    masks: I64
    to_act: I64
    done: I64
    winners: I64
    turns: I64
    first_index: I64
    slots: I64
    seed: I64
    variant: VariantNumber
    # Set for Python to see to before the next kernel runs: a history is full, or a battle has faulted.
    needs_attention: Flag
    fault: I64  # one such row, counted from 1


class Masks(Struct):
    """All the players'. Only triples uses all of it."""

    flags: Annotated[Array[Flag], 2 * triples.SLOTS * triples.TRIPLES_ACTIONS]


class _Flags(Struct):
    values: Annotated[Array[Flag], SIDE_LIMIT]


class _Winner(Struct):
    value: I8


class _Threshold(Struct):
    value: F64


class _Key(Struct):
    value: I64


class _Turn(Struct):
    value: I32


@inlined
def battle_at(batch: Batch, row: int) -> Battle:
    return struct_at(Battle, batch.battles + row * (FOUR_SIDED_STRIDE if SHAPE.sides > 2 else BATTLE_STRIDE))


@inlined
def history_at(batch: Batch, row: int) -> History:
    return struct_at(History, batch.histories + row * size_of(History))


@inlined
def legal_actions_at(batch: Batch, row: int) -> LegalActions:
    return struct_at(LegalActions, batch.legal_actions + row * SHAPE.sides * size_of(Options))


@inlined
def write_masks(legal: LegalActions, masks: Masks, slots: int) -> None:
    for player in range(SHAPE.sides):
        options = legal.players[player]
        if SHAPE.slots > 2:
            for slot in range(SHAPE.slots):
                triples.write_mask(options.slots[slot], masks.flags, (player * SHAPE.slots + slot) * mask_length(slots))
        elif slots == 1:
            write_mask(options.slots[0], masks.flags, player * mask_length(1), SHAPE.sides > 2)
        else:
            for slot in range(MAX_SLOTS):
                write_mask(options.slots[slot], masks.flags, (player * MAX_SLOTS + slot) * action_count(True), True)


@inlined
def write_outputs(batch: Batch, row: int) -> None:
    """Writes the arrays that users read, from the row's battle and its legal actions."""
    battle, legal = battle_at(batch, row), legal_actions_at(batch, row)
    width = batch.slots * mask_length(batch.slots)
    write_masks(legal, struct_at(Masks, batch.masks + SHAPE.sides * width * row), batch.slots)
    for player in range(SHAPE.sides):
        struct_at(_Flags, batch.to_act + SHAPE.sides * row).values[player] = must_act(legal, player)
    struct_at(_Flags, batch.done + row).values[0] = has_stopped(battle)
    struct_at(_Winner, batch.winners + row).value = battle.winner
    struct_at(_Turn, batch.turns + row * size_of(_Turn)).value = battle.turn


@compiled
def update_row(batch: Batch, row: int) -> None:
    """After its battle has played."""
    battle = battle_at(batch, row)
    find_legal_actions(battle, legal_actions_at(batch, row))
    write_outputs(batch, row)
    if battle.fault:
        batch.fault = row + 1
    if battle.fault or is_full(history_at(batch, row)):
        batch.needs_attention = True


@compiled(cold=True)
def _weighted_team(pool: TeamPoolArrays, noise: int) -> int:
    draw, low, high = (noise & (1 << 53) - 1) / (1 << 53), 0, pool.size - 1
    while low < high:
        middle = (low + high) >> 1
        if draw < struct_at(_Threshold, pool.thresholds + middle * size_of(_Threshold)).value:
            high = middle
        else:
            low = middle + 1
    return low


@inlined
def start_row(batch: Batch, setup: Setup, row: int, team_place: int = 0, index: int = -1) -> None:
    """Begins the row's next episode, as the row numbered `index` would if given. Its battle has a workspace."""
    history = history_at(batch, row)
    if setup.starts_over:
        batch.seed, history.episode = setup.seed, -1
    history.episode += 1
    history.length, history.archive, history.original = 0, 0, 0
    index = batch.first_index + row if index < 0 else index
    history.action_seed = draw_origin(history.origin, setup, index, history.episode)
    for player in range(SHAPE.sides):
        pool = setup.pools[player]
        if pool.thresholds:
            history.origin.teams[player] = _weighted_team(pool, hashed(history.origin.seed, SHAPE.sides + player))
        history.pools[player] = struct_at(_Key, pool.keys + (0 if pool.size else team_place) * size_of(_Key)).value
    begin(battle_at(batch, row), setup, history.origin, team_place)
    update_row(batch, row)


@inlined
def play_row(batch: Batch, row: int, first: int, second: int, third: int, fourth: int) -> None:
    """As `advance`. The battle has a workspace attached, and the history is not full. `update_row` must follow."""
    history = history_at(batch, row)
    record_decision(history, first, batch.slots)
    record_decision(history, second, batch.slots)
    if SHAPE.sides > 2:
        record_decision(history, third, batch.slots)
        record_decision(history, fourth, batch.slots)
    history.action_seed = next_action_seed(history.action_seed)
    advance(battle_at(batch, row), legal_actions_at(batch, row), first, second, third, fourth)


@inlined
def step_row(batch: Batch, row: int, first: int, second: int, third: int = 0, fourth: int = 0) -> None:
    play_row(batch, row, first, second, third, fourth)
    update_row(batch, row)


@inlined
def read_decision(legal: LegalActions, player: int, actions: Array[I64], start: int, slots: int) -> int:
    """The decision in a player's unchecked actions: 0 if it is not asked or not there, and below 0 if illegal."""
    if player >= SHAPE.sides or not must_act(legal, player):
        return 0
    second, third = actions[start + 1] if slots > 1 else PASS, actions[start + 2] if SHAPE.slots > 2 else PASS
    return decision_of(legal.players[player], actions[start], second, third)


@inlined
def prefetch_rows(batch: Batch, row: int, stop: int) -> None:
    """Asks for what the rows after this one will read."""
    if row + 2 < stop:
        prefetch_header(battle_at(batch, row + 2))
        prefetch(address_of(history_at(batch, row + 2)))
    if row + 1 < stop:
        prefetch_bench(battle_at(batch, row + 1))
        prefetch_actives(battle_at(batch, row + 1))
        history = history_at(batch, row + 1)
        prefetch(address_of(history.data) + history.length)
