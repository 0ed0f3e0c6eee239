"""Questions that the state answers directly, with no event."""

from collections.abc import Iterator

from vecbattle.dex.ids import FIRST_ABILITY, FIRST_CONDITION, FIRST_ITEM, Cond
from vecbattle.dex.layout import ConditionKind, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.state.battle import Battle, ConditionList, EffectState, Mon, MoveSlot, Side
from vecbattle.engine.state.groups import foe_side, members, mon_of, place_of, side_conditions, side_of
from vecbattle.jit import compiled, inlined, lowest_bit


@inlined
def is_move(effect: int) -> bool:
    """Hitting oneself in confusion counts."""
    return 0 < effect < FIRST_ABILITY or effect == Cond.CONFUSED_HIT


@inlined
def is_ability(effect: int) -> bool:
    return FIRST_ABILITY < effect < FIRST_ITEM


@inlined
def is_item(effect: int) -> bool:
    return FIRST_ITEM < effect < FIRST_CONDITION


@inlined
def is_berry(effect: int) -> bool:
    return DEX.effects[effect].is_berry


@inlined
def is_poison(status: int) -> bool:
    return status in (Cond.POISON, Cond.TOXIC)


@inlined
def family_of(species: int) -> int:
    return DEX.species[species].family


@inlined
def move_at(battle: Battle, place: int) -> MoveData:
    return battle.workspace.moves[place]


@inlined
def active_move(battle: Battle) -> MoveData:
    return move_at(battle, battle.active_move) if battle.active_move else DEX.moves[0]


@inlined
def move_behind(battle: Battle, cause: int) -> MoveData:
    """The move in use if that is the cause, else the table's entry, which is blank for anything but a move."""
    if not 0 < cause < FIRST_ABILITY:
        return DEX.moves[0]
    current = move_at(battle, battle.current_move)
    return current if current.id == cause else DEX.moves[cause]


@inlined
def main_status(move: MoveData) -> int:
    """The status that is the point of the move, as for Thunder Wave."""
    return move.hit_effect.condition if DEX.effects[move.hit_effect.condition].kind == ConditionKind.STATUS else 0


@inlined
def aims_at_status(battle: Battle, cause: int) -> bool:
    """Whether the log should say why a status did not take."""
    return cause == Cond.SYNCHRONIZE or main_status(move_behind(battle, cause)) != 0


@inlined
def each_condition(battle: Battle, conditions: ConditionList) -> Iterator[int]:
    """Places in `battle.conditions`."""
    upcoming = conditions.first
    while upcoming:
        place = upcoming
        upcoming = battle.conditions[place].next
        yield place


@compiled
def _search(battle: Battle, conditions: ConditionList, condition: int) -> int:
    for place in each_condition(battle, conditions):
        if battle.conditions[place].effect == condition:
            return place
    return 0


@inlined
def find_condition(battle: Battle, conditions: ConditionList, condition: int) -> int:
    return _search(battle, conditions, condition) if conditions.sieve >> (condition & 31) & 1 else 0


@inlined
def has_volatile(battle: Battle, mon: Mon, condition: int) -> bool:
    return find_condition(battle, mon.volatiles, condition) != 0


@inlined
def volatile(battle: Battle, mon: Mon, condition: int) -> EffectState:
    """Its state, or a blank one that must not be written to."""
    return battle.conditions[find_condition(battle, mon.volatiles, condition)]


@inlined
def side_has(battle: Battle, side: Side, condition: int) -> bool:
    return find_condition(battle, side_conditions(battle, side), condition) != 0


@inlined
def field_has(battle: Battle, condition: int) -> bool:
    return find_condition(battle, battle.field_conditions, condition) != 0


@inlined
def slot_conditions(battle: Battle, mon: Mon) -> ConditionList:
    return side_of(battle, mon).slot_conditions[mon.position]


@inlined
def is_reviving(battle: Battle, mon: Mon) -> bool:
    return find_condition(battle, slot_conditions(battle, mon), Cond.REVIVAL_BLESSING) != 0


@inlined
def source_of(battle: Battle, state: EffectState) -> Mon:
    return mon_of(battle, state.source)


@inlined
def move_slots(mon: Mon) -> Iterator[MoveSlot]:
    for index in range(len(mon.moves)):
        if mon.moves[index].move:
            yield mon.moves[index]


@inlined
def slot_index(mon: Mon, move: int) -> int:
    """-1 if the Pokémon does not have the move."""
    found = 0
    for index in range(len(mon.moves)):
        found |= int(mon.moves[index].move == move) << index
    return lowest_bit(found) if move and found else -1


@compiled
def knows(mon: Mon, move: int) -> bool:
    return slot_index(mon, move) >= 0


@compiled
def pp_left(mon: Mon, move: int) -> int:
    index = slot_index(mon, move)
    return mon.moves[index].pp if index >= 0 else 0


@compiled
def is_semi_invulnerable(battle: Battle, mon: Mon) -> bool:
    for place in each_condition(battle, mon.volatiles):
        if battle.conditions[place].effect in (
            Cond.FLY,
            Cond.BOUNCE,
            Cond.DIVE,
            Cond.DIG,
            Cond.PHANTOM_FORCE,
            Cond.SHADOW_FORCE,
        ):
            return True
    return is_sky_dropped(battle, mon)


@inlined
def is_sky_dropped(battle: Battle, mon: Mon) -> bool:
    """Whether it is aloft with Sky Drop, carrying or carried."""
    for other in members(battle, battle.on_field):
        if place := find_condition(battle, other.volatiles, Cond.SKY_DROP):
            # With four players, Showdown looks for the carrier only on the side straight across.
            across = SHAPE.sides == 2 or other.side == foe_side(battle, mon).index
            if other == mon or (across and battle.conditions[place].source == mon.id):
                return True
    return False


@inlined
def passes_substitute(move: MoveData) -> bool:
    return MECHANICS.infiltrator_passes_substitute and move.infiltrates


@inlined
def hits_substitute(battle: Battle, move: MoveData, defender: Mon) -> bool:
    return has_volatile(battle, defender, Cond.SUBSTITUTE) and not move.bypass_sub and not passes_substitute(move)


@inlined
def was_critical(move: MoveData, defender: Mon) -> bool:
    return move.critical[place_of(defender)]


@inlined
def effectiveness_on(move: MoveData, defender: Mon) -> int:
    """Of the hit just worked out, in doublings."""
    return move.effectiveness[place_of(defender)]
