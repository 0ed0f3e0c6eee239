"""Finds a player's options.

Everything here reads only what the player's request carries: `side.request`, the order of `side.party`, who has
fainted, each Pokémon's own moves, and who is commanding or reviving. `side.choice` says whether the player has
answered, and holds its picks at team preview.
"""

from vecbattle.actions.numbering import (
    DOUBLES_MOVE,
    GIMMICK_RUN,
    KINDS_BIT,
    ONLY_PASS,
    SINGLES_MOVE,
    TARGET_COUNT,
    Options,
    move_action,
    switch_action,
)
from vecbattle.dex.ids import Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.field.targets import is_chosen_target, is_valid_loc, valid_locs
from vecbattle.engine.state.battle import Battle, Gimmick, Mon, Phase, Side, SlotRequest, mon_at
from vecbattle.engine.state.groups import in_slot, is_doubles, members, size_of, slot_count
from vecbattle.engine.state.queries import is_reviving, slot_index
from vecbattle.engine.turn.choices import (
    picked_size,
    sits_out,
)
from vecbattle.jit import (
    compiled,
    inlined,
    lowest_bit,
    popcount,
)
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE


@inlined
def is_asked(battle: Battle, side: Side) -> bool:
    """Whether the battle is waiting for this player."""
    phase = side.request.phase
    if phase == Phase.TEAM_PREVIEW:
        return size_of(side.choice.chosen_mons) < picked_size(battle, side)
    if phase == Phase.WAIT or side.choice.count >= slot_count(battle):
        return False
    if phase == Phase.MOVE and is_doubles(battle) and sits_out(battle, side, in_slot(battle, side, 0)):
        return not sits_out(battle, side, in_slot(battle, side, 1))
    return True


@inlined
def party_options(battle: Battle, side: Side, start: int, fainted: bool) -> int:
    options, first = 0, side.index * TEAM_SIZE + 1
    if side.size == TEAM_SIZE:  # all of the team plays, so there is no need to look each one up
        for place in range(TEAM_SIZE):
            options |= int(mon_at(battle, first + place).fainted == fainted) << place
        for position in range(SHAPE.slots):
            options &= ~(int(position < start) << side.party[position] - first)
    else:
        for position in range(start, side.size):
            options |= int(mon_at(battle, side.party[position]).fainted == fainted) << side.party[position] - first
    return options << int(is_doubles(battle))


@compiled
def locs_in_reach(battle: Battle, mon: Mon, kind: int, width: int) -> int:
    """Bit `loc + width` for each target that may be chosen, on a field that is so wide."""
    locs = 0
    for loc in range(-width, width + 1):
        locs |= int(loc != 0 and is_valid_loc(battle, mon, loc, kind)) << loc + width
    return locs


@inlined
def _aims(battle: Battle, mon: Mon, kind: int) -> int:
    """In doubles: the options for a move with this kind of target, if it were in the first move slot."""
    locs = locs_in_reach(battle, mon, kind, 2) if SHAPE.sides > 2 else valid_locs(mon, kind)
    chosen = int(is_chosen_target(kind))  # as a number, because a branch on it is mispredicted
    return chosen * locs << DOUBLES_MOVE | 1 - chosen << move_action(battle, 0)


@inlined
def _aimed_moves(battle: Battle, mon: Mon, offer: SlotRequest, usable: int, powered: bool) -> int:
    """The options for the `usable` move slots, as if with no gimmick. Z-Moves and Max Moves have their own targets."""
    if not is_doubles(battle):
        return usable << SINGLES_MOVE
    options = 0
    for index in range(MOVE_SLOTS):
        kind = DEX.moves[offer.powered_moves[index]].target if powered else offer.targets[index]
        options |= _aims(battle, mon, kind) * (usable >> index & 1) << TARGET_COUNT * index
    return options


@inlined
def _with_gimmick(battle: Battle, moves: int, gimmick: int) -> int:
    return moves << GIMMICK_RUN if is_doubles(battle) else moves << MOVE_SLOTS * gimmick


@compiled
def _older_gimmicks(battle: Battle, mon: Mon, offer: SlotRequest, moves: int) -> int:
    """The options that go with any gimmick but Terastallization, if the generation has numbers for it."""
    offered = lowest_bit(offer.gimmicks)
    gimmick = Gimmick.MEGA if offered == Gimmick.ULTRA else offered
    if gimmick > MECHANICS.numbered_gimmicks:
        return 0
    if gimmick != Gimmick.MEGA:
        usable = 0
        for index in range(offer.count):
            # Showdown offers other Z-Moves for a Hidden Power that Transform copied, and refuses them.
            is_false = (
                gimmick == Gimmick.Z_MOVE
                and offer.moves[index] == Move.HIDDEN_POWER
                and offer.powered_moves[index] != Move.BREAKNECK_BLITZ
            )
            usable |= int(offer.powered_moves[index] != 0 and not is_false) << index
        moves = _aimed_moves(battle, mon, offer, usable & ~offer.max_moves_disabled, True)
    kinds = 1 << gimmick | 1 << offered | int(offer.can_tera) << Gimmick.TERA
    return _with_gimmick(battle, moves, gimmick) | (kinds << KINDS_BIT if moves and is_doubles(battle) else 0)


@inlined
def _move_options(battle: Battle, mon: Mon, offer: SlotRequest) -> int:
    if offer.locked:
        return 1 << move_action(battle, max(0, slot_index(mon, offer.moves[0])))
    usable = 0
    for index in range(MOVE_SLOTS):
        usable |= int(not offer.disabled[index]) << index
    dynamaxed = MECHANICS.dynamax and offer.has_max_moves and not offer.gimmicks
    # With every move shown as disabled, any of them is taken as Struggle.
    moves = _aimed_moves(battle, mon, offer, usable & (1 << offer.count) - 1 or 1, dynamaxed)
    options = moves | _with_gimmick(battle, moves * int(offer.can_tera), Gimmick.TERA)
    return options | _older_gimmicks(battle, mon, offer, moves) if offer.gimmicks else options


@compiled
def _replacement_options(battle: Battle, side: Side, slot: int) -> int:
    offers = side.request.slots
    if not offers[slot].must_switch:
        return ONLY_PASS
    options = party_options(battle, side, slot_count(battle), False)
    may_pass = is_doubles(battle) and popcount(options) < int(offers[0].must_switch) + int(offers[1].must_switch)
    if is_reviving(battle, in_slot(battle, side, slot)):
        options = party_options(battle, side, 0, True)
    return options | int(may_pass)


@inlined
def picks_left(battle: Battle, side: Side, picks: int) -> int:
    """Where the whole team plays, only the leads are picked."""
    return (picked_size(battle, side) if battle.rules.picked_size else slot_count(battle)) - size_of(picks)


@compiled(cold=True)
def pick_options(battle: Battle, side: Side, slot: int) -> int:
    if slot >= picks_left(battle, side, side.choice.chosen_mons):
        return ONLY_PASS
    options = party_options(battle, side, 0, False)
    for mon in members(battle, side.choice.chosen_mons):
        options &= ~(1 << switch_action(battle, mon.id))
    return options


@inlined
def _slot_options(battle: Battle, side: Side, slot: int) -> int:
    if side.request.phase == Phase.SWITCH:
        return _replacement_options(battle, side, slot)
    if side.request.phase == Phase.TEAM_PREVIEW:
        return pick_options(battle, side, slot)
    mon, offer = in_slot(battle, side, slot), side.request.slots[slot]
    if is_doubles(battle) and sits_out(battle, side, mon):
        return ONLY_PASS
    switches = 0 if offer.trapped else party_options(battle, side, slot_count(battle), False)
    return switches | _move_options(battle, mon, offer)


@inlined
def find_options(battle: Battle, side: Side, options: Options) -> None:
    """Every option of one slot goes with at least one option of the other."""
    options.slots[0], options.slots[1] = 0, 0
    if is_asked(battle, side):
        options.slots[0] = _slot_options(battle, side, 0)
        if SHAPE.sides == 2 and is_doubles(battle):
            options.slots[1] = _slot_options(battle, side, 1)
