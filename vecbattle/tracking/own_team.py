"""A player's own team, read from the battle but only where a request says the same.

A request carries each Pokémon's `shown_species`, `level`, `gender`, `hp`, `max_hp`, `status`, `item`, `ability`, Tera
type, stats and move names, the order of the party, and the offers with their PP. Live play fills those fields of a
blank battle, so reading any other here would make training differ from it.
"""

from typing import Annotated

from vecbattle.dex.ids import Stat
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.stats import natural_stat
from vecbattle.engine.state.battle import (
    Battle,
    Gimmick,
    Mon,
    MoveSlot,
    Phase,
    Side,
    SlotRequest,
    mon_at,
    side_at,
)
from vecbattle.engine.state.groups import members
from vecbattle.engine.state.queries import slot_index
from vecbattle.jit import I32, Array, Struct, address_of, compiled, inlined, prefetch, scratch
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.places import place_of
from vecbattle.tracking.state import SlotFacts, Views


@inlined
def own_species(mon: Mon) -> int:
    return MEANINGS.shown_as[mon.shown_species]


@inlined
def own_status(mon: Mon) -> int:
    return MEANINGS.of[mon.status].status * int(mon.hp != 0)


@inlined
def own_tera_type(mon: Mon) -> int:
    return mon.tera_type if MECHANICS.terastal else 0


@inlined
def own_ability(mon: Mon) -> int:
    """Before Gen 7, a request has only the one that it goes back to."""
    return mon.ability if MECHANICS.requests_show_ability else mon.base_ability if MECHANICS.has_abilities else 0


@inlined
def active_ability(mon: Mon, spot: SlotFacts) -> int:
    return spot.ability if not MECHANICS.requests_show_ability and spot.changed_ability else own_ability(mon)


class StatValues(Struct):
    values: Annotated[Array[I32], 6]


@compiled(cold=True)
def _natural_stats(battle: Battle, mon: Mon, room: StatValues) -> Array[I32]:
    for stat in range(Stat.ATK, Stat.SPE + 1):
        room.values[stat] = natural_stat(battle.rules, mon.build, mon.stats_species, stat)
    return room.values


@inlined
def own_stats(battle: Battle, mon: Mon, room: StatValues) -> Array[I32]:
    """A request does not show what Transform, Power Split and their like have done."""
    if mon.stats_altered:
        return _natural_stats(battle, mon, room)
    return mon.stats


@inlined
def own_stat(battle: Battle, mon: Mon, stat: int) -> int:
    return own_stats(battle, mon, scratch(StatValues))[stat]


@inlined
def index_of(mon: Mon) -> int:
    """Its place in the team's first order, which switch actions count by."""
    return mon.id - 1 - mon.side * TEAM_SIZE


@inlined
def playing(side: Side) -> int:
    """A bit for each team index that has not been left out at team preview."""
    ids = 0
    for position in range(side.size):
        ids |= 1 << side.party[position]
    return ids >> side.index * TEAM_SIZE + 1


@inlined
def pick_order(battle: Battle, side: Side, mon: Mon) -> int:
    """During team preview, its place among the picks so far, counted from 1."""
    order = 0
    if side.request.phase == Phase.TEAM_PREVIEW:
        for picked in members(battle, side.choice.chosen_mons):
            order += 1
            if picked == mon:
                return order
    return 0


@inlined
def shows_pp(offer: SlotRequest) -> bool:
    return offer.count > 0 and not offer.locked and not offer.struggling


@inlined
def forced_slot(mon: Mon, offer: SlotRequest) -> int:
    """The move slot whose action stands for the one move on offer, or -1 if the player has a choice."""
    if offer.locked:
        return max(0, slot_index(mon, offer.moves[0]))
    return 0 if offer.struggling else -1


@inlined
def move_in_slot(mon: Mon, offer: SlotRequest, index: int, forced: int) -> int:
    return offer.moves[0] if index == forced else mon.moves[index].move


@inlined
def is_offered(offer: SlotRequest, index: int, forced: int) -> bool:
    return index == forced if forced >= 0 else index < offer.count and not offer.disabled[index]


@inlined
def can_use(offer: SlotRequest, gimmick: int) -> bool:
    """Whether the request offers it, and the generation has actions for it. Ultra Burst shares Mega Evolution's."""
    offered = offer.gimmicks >> gimmick & 1 or (gimmick == Gimmick.MEGA and offer.gimmicks >> Gimmick.ULTRA & 1)
    return offered != 0 and gimmick <= MECHANICS.numbered_gimmicks


@inlined
def powered_move(offer: SlotRequest, index: int) -> int:
    """The Z-Move or Max Move that a move can be used as, or 0."""
    is_open = (offer.has_max_moves or can_use(offer, Gimmick.Z_MOVE)) and not offer.max_moves_disabled >> index & 1
    return offer.powered_moves[index] if is_open else 0


@inlined
def own_forme(mon: Mon, spot: SlotFacts) -> int:
    """The log shows an Illusion's looks, so it counts only for formes that a request leaves out."""
    return spot.species if spot.changed_forme else own_species(mon)


@inlined
def pp_shown(slot: MoveSlot) -> int:
    """Gen 1's can fall below 0, or wrap round to more than the most."""
    return max(0, min(slot.pp, slot.max_pp)) if MECHANICS.pp_underflows else slot.pp


@inlined
def pp_spent(slot: MoveSlot) -> int:
    return slot.max_pp - pp_shown(slot)


@inlined
def note_request(views: Views, battle: Battle, player: int) -> None:
    side, spent = side_at(battle, player), views.notes[player].pp_spent
    for slot in range(battle.rules.slots):
        spot = views.public.spots[place_of(views.public, player, slot)]
        if shows_pp(side.request.slots[slot]) and not spot.transformed and not spot.mimicked_move:
            mon = mon_at(battle, side.active[slot])
            for index in range(MOVE_SLOTS):
                spent[index_of(mon) * MOVE_SLOTS + index] = pp_spent(mon.moves[index])


@inlined
def prefetch_team(battle: Battle, player: int) -> None:
    """Asks for what an encoder reads and options do not."""
    for index in range(TEAM_SIZE):
        prefetch(address_of(mon_at(battle, player * TEAM_SIZE + index + 1).stats))
