"""Turns what a log shows of a choice into actions: all those that fit it, and the one that it names."""

from vecbattle.actions.choosing import choose
from vecbattle.actions.legal import picks_left
from vecbattle.actions.numbering import (
    PASS,
    Options,
    each_action,
    gimmick_of,
    incoming,
    is_legal,
    is_move,
    move_slot_of,
    paired,
    target_of,
)
from vecbattle.datasets.points import Point, ShownChoice
from vecbattle.datasets.rows import (
    ACTION_NOT_SHOWN,
    MASK,
    NO_ACTION,
    TARGET_NOT_SHOWN,
    Row,
    RowArrays,
    Told,
    add_row,
    mask_start,
)
from vecbattle.dex.events import Event
from vecbattle.dex.ids import FIGHT, RECHARGE, Type
from vecbattle.dex.tables import DEX
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Gimmick, Mon, Phase, Side, SlotRequest
from vecbattle.engine.state.groups import in_slot, is_doubles
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.queries import family_of
from vecbattle.jit import compiled, inlined, local
from vecbattle.tracking.state import SideFacts


@inlined
def is_powered(offer: SlotRequest, gimmick: int) -> bool:
    """Whether the line names a Z-Move or a Max Move, and not the move that was chosen."""
    return gimmick in (Gimmick.Z_MOVE, Gimmick.DYNAMAX) or (offer.has_max_moves and not offer.gimmicks)


@inlined
def _may_change_type(mon: Mon, move: int) -> bool:
    by_ability = DEX.moves[move].type == Type.NORMAL and in_mask(DEX.effects[mon.ability].hears, Event.MODIFY_TYPE)
    return by_ability or in_mask(DEX.moves[move].hears, Event.MODIFY_TYPE)


@inlined
def _move_fits(battle: Battle, mon: Mon, offer: SlotRequest, choice: ShownChoice, action: int) -> bool:
    if offer.locked:  # after Gen 1's Fight or a lost recharge, a Pokémon repeats an earlier move
        return choice.move in (0, offer.moves[0]) or offer.moves[0] in (FIGHT, RECHARGE)
    index, gimmick, target = move_slot_of(battle, action), gimmick_of(battle, offer, action), target_of(battle, action)
    gimmick = Gimmick.MEGA if gimmick == Gimmick.ULTRA else gimmick
    if not choice.move:
        return not choice.stayed or gimmick == choice.gimmick or (gimmick == Gimmick.Z_MOVE and not choice.gimmick)
    is_named = offer.moves[index] == choice.move
    if is_powered(offer, gimmick) and not is_named:
        is_named = offer.powered_moves[index] == choice.move or _may_change_type(mon, offer.moves[index])
    return is_named and gimmick == choice.gimmick and (not target or choice.aims >> target + 2 & 1 != 0)


@compiled
def _fits(battle: Battle, side: Side, slot: int, choice: ShownChoice, action: int) -> bool:
    if is_move(battle, action):
        mon = in_slot(battle, side, slot)
        return not choice.family and _move_fits(battle, mon, side.request.slots[slot], choice, action)
    if action == PASS and is_doubles(battle):
        return not choice.family and not choice.move
    if choice.family:
        return family_of(incoming(battle, side, action).shown_species) == choice.family
    return side.request.phase == Phase.MOVE and not choice.stayed


@compiled
def _read_slot(out: RowArrays, row: Row, battle: Battle, slot: int, options: int, choice: ShownChoice) -> int:
    """Returns how many actions fit."""
    side, start, count, first, action_named = battle.sides[row.player], mask_start(out, battle, slot), 0, 0, NO_ACTION
    is_one_move = True
    for action in each_action(options):
        if _fits(battle, side, slot, choice, action):
            out.candidates[start + action], first, count = True, first if count else action, count + 1
            is_same = is_move(battle, first) and move_slot_of(battle, action) == move_slot_of(battle, first)
            is_one_move = is_one_move and is_same and choice.move != 0
            action_named = action if is_one_move and target_of(battle, action) == choice.target else action_named
    row.action[slot] = first if count == 1 else action_named if is_one_move else NO_ACTION
    row.flags |= MASK if not count else 0 if count == 1 else TARGET_NOT_SHOWN if is_one_move else ACTION_NOT_SHOWN
    return count


@compiled
def add_shown_row(out: RowArrays, told: Told, battle: Battle, player: int, point: Point) -> Row:
    """For a request to move or to switch."""
    options = local(Options)
    row = add_row(out, told.views, told.history, battle, player, options)
    for slot in range(battle.rules.slots):
        _read_slot(out, row, battle, slot, options.slots[slot], point.choices[player * MAX_SLOTS + slot])
    if min(row.action[0], row.action[1]) >= 0 and not is_legal(options, row.action[0], row.action[1]):
        row.flags, row.action[0], row.action[1] = row.flags | MASK, NO_ACTION, NO_ACTION
    return row


@inlined
def _has_played(ending: SideFacts, mon: Mon) -> bool:
    for seen in ending.members:
        if seen.appeared and seen.family == family_of(mon.shown_species):
            return True
    return False


@compiled
def _guess_pick(
    out: RowArrays, battle: Battle, side: Side, slot: int, options: int, ending: SideFacts, taken: int
) -> int:
    """Of a Pokémon behind the leads. The log shows who played, if all of them came in, but never their order."""
    appeared, guess, has_played, start = 0, PASS, False, mask_start(out, battle, slot)
    for seen in ending.members:
        appeared += int(seen.appeared)
    for action in each_action(options):
        played = (action == PASS and is_doubles(battle)) or _has_played(ending, incoming(battle, side, action))
        out.candidates[start + action] = played or appeared < ending.size
        if action != taken and not has_played:
            guess, has_played = action, played
    return guess


@compiled
def add_preview_rows(out: RowArrays, told: Told, battle: Battle, player: int, point: Point, ending: SideFacts) -> None:
    """One for each step of picks. `ending` is the team as the whole log shows it."""
    side, options = battle.sides[player], local(Options)
    row = add_shown_row(out, told, battle, player, point)
    first, second = row.action[0], row.action[1]
    while min(first, second) >= 0 and picks_left(battle, side, side.choice.chosen_mons) > battle.rules.slots:
        choose(battle, side, paired(first, second))
        row = add_row(out, told.views, told.history, battle, player, options)
        row.flags, row.action[0], row.action[1] = ACTION_NOT_SHOWN, NO_ACTION, NO_ACTION
        first = _guess_pick(out, battle, side, 0, options.slots[0], ending, NO_ACTION)
        second = _guess_pick(out, battle, side, 1, options.slots[1], ending, first) if is_doubles(battle) else PASS
