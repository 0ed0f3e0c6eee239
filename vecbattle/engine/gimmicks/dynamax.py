"""Dynamax and Gigantamax. What the state does while it lasts is a condition, in `effects/gimmicks/`."""

from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import Cond, Item, Move
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.events.speed_sort import by_speed
from vecbattle.engine.gimmicks.mega import evolution_open_to
from vecbattle.engine.pokemon.conditions import add_volatile, disable_move, remove_volatile
from vecbattle.engine.pokemon.formes import apparent
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.state.battle import Battle, EffectState, Gimmick, Mon, Secrecy, Side, SlotRequest, side_at
from vecbattle.engine.state.gimmicks import has_spent, is_dynamaxed, spend
from vecbattle.engine.state.groups import actives, joined, members, side_of, size_of, team_of
from vecbattle.engine.state.queries import has_volatile, pp_left, volatile
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, inlined

DYNAMAX_TURNS = 3


@inlined
def dynamax_turns(state: EffectState) -> int:
    """How many have ended."""
    return state.tally


@inlined
def set_dynamax_turns(state: EffectState, turns: int) -> None:
    """Also forgets which moves were disabled, since that is worked out anew for each turn."""
    state.tally, state.move = turns, 0


@inlined
def gigantamax_move(mon: Mon) -> int:
    return GIMMICKS.species[mon.build.species].gigantamax_move if mon.build.gigantamax else 0


@compiled
def max_move_of(mon: Mon, move: MoveData) -> int:
    if move.id == Move.STRUGGLE:
        return move.id
    if move.category == Category.STATUS:
        return Move.MAX_GUARD
    own = gigantamax_move(mon)
    return own if own and DEX.moves[own].type == move.type else GIMMICKS.max_moves[move.type]


@compiled
def is_max_move_disabled(battle: Battle, mon: Mon, base_move: int) -> bool:
    must_attack = has_item(battle, mon, Item.ASSAULT_VEST) or has_volatile(battle, mon, Cond.TAUNT)
    return not pp_left(mon, base_move) or (must_attack and DEX.moves[base_move].category == Category.STATUS)


@inlined
def disable_through_dynamax(battle: Battle, mon: Mon, move: int) -> None:
    """Only a few effects take a move out of a Dynamaxed Pokémon's list, and only if no other disabled it first."""
    if is_dynamaxed(battle, mon):
        for index in range(len(mon.moves)):
            if mon.moves[index].move == move and mon.moves[index].disabled != Secrecy.OPENLY:
                volatile(battle, mon, Cond.DYNAMAX).move |= 1 << index
    disable_move(mon, move)


@compiled
def is_listed_in_dynamax(battle: Battle, mon: Mon, index: int) -> bool:
    barred = volatile(battle, mon, Cond.DYNAMAX).move >> index & 1
    return not barred and not is_max_move_disabled(battle, mon, mon.moves[index].move)


@inlined
def side_may_dynamax(battle: Battle, side: Side) -> bool:
    """Partners share one Dynamax, and it is offered to each on every other turn."""
    if SHAPE.is_multi and battle.turn & 1 == side.index >> 1:
        return False
    return not battle.rules.dynamax_clause and not has_spent(side_at(battle, team_of(side.index)), Gimmick.DYNAMAX)


@inlined
def _can_dynamax(battle: Battle, mon: Mon) -> bool:
    if not side_may_dynamax(battle, side_of(battle, mon)):
        return False
    species = GIMMICKS.species[mon.species]
    if species.is_transcended or DEX.effects[mon.item].is_z_crystal or evolution_open_to(battle, mon):
        return False
    return not species.cannot_dynamax and not GIMMICKS.species[apparent(battle, mon).species].cannot_dynamax


@compiled
def offer_max_moves(battle: Battle, mon: Mon, request: SlotRequest) -> None:
    dynamaxed = is_dynamaxed(battle, mon)
    if not dynamaxed and not _can_dynamax(battle, mon):
        return
    for index in range(request.count):
        move = mon.moves[index].move
        request.powered_moves[index] = max_move_of(mon, DEX.moves[move])
        request.max_moves_disabled |= int(is_max_move_disabled(battle, mon, move)) << index
    request.has_max_moves = request.max_moves_disabled != (1 << request.count) - 1
    request.gimmicks |= int(request.has_max_moves and not dynamaxed) << Gimmick.DYNAMAX


@compiled(cold=True)
def dynamax(battle: Battle, mon: Mon) -> None:
    add_volatile(battle, mon, Cond.DYNAMAX)
    spend(side_at(battle, team_of(mon.side)), Gimmick.DYNAMAX)


@compiled
def end_spent_dynamax(battle: Battle) -> None:
    ending = 0
    for mon in actives(battle):
        if dynamax_turns(volatile(battle, mon, Cond.DYNAMAX)) == DYNAMAX_TURNS:
            ending = joined(ending, mon)
    if size_of(ending) > 1:
        update_speeds(battle, battle.on_field)
        ending = by_speed(battle, ending)
    for mon in members(battle, ending):
        remove_volatile(battle, mon, Cond.DYNAMAX)
