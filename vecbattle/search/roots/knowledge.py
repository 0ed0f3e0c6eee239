"""All that one player knows, in one struct. Roots are built from it alone, so they cannot leak."""

from typing import Annotated

from vecbattle.dex.formats import Rules
from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import Ability, Move, Species, Stat
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.pokemon.stats import natural_stat
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Mon, Phase, Side, SlotRequest, is_over
from vecbattle.engine.state.queries import family_of, knows
from vecbattle.jit import U8, Array, Flag, Struct, clear, compiled, copy, inlined, kernel, scratch
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE, Build
from vecbattle.tracking.illusions import see_through, tell_lookalikes_apart
from vecbattle.tracking.own_team import StatValues, own_species, own_stats, shows_pp
from vecbattle.tracking.roster import learn_move
from vecbattle.tracking.state import UNKNOWN_MOVE, PokemonFacts, SlotFacts, View, Views, Volatile, member_at

_MOST_POINTS, _MOST_IV = 94, 31  # a stat's points are its IV plus a quarter of its EVs
_MOST_HAPPINESS, _MOST_DYNAMAX_LEVEL = 255, 10
_USUAL_POINTS = (52, 31, 94, 0)  # Random Battle's, then those of most other teams


class Knowledge(Struct):
    rules: Rules
    views: Views  # as observations show them
    public: View  # the same, put right by what the player can work out
    player: U8
    has_request: Flag  # a spectator's log has none, and then the rest is blank
    is_over: Flag
    side: Side
    team: Annotated[Array[Mon], TEAM_SIZE]  # what a request says, and a build that agrees with it


@inlined
def origin_of(species: int) -> int:
    """The forme that a team would list."""
    return DEX.species[species].battle_only or species


@inlined
def _give_points(build: Build, stat: int, points: int) -> None:
    build.ivs[stat], build.evs[stat] = min(points, _MOST_IV), 4 * max(0, points - _MOST_IV)
    if MECHANICS.stat_points:
        build.evs[stat] = max(0, points - _MOST_IV + 1) // 2


@compiled
def _fit_stat(rules: Rules, build: Build, species: int, stat: int, value: int) -> bool:
    for attempt in range(len(_USUAL_POINTS) + _MOST_POINTS + 1):
        usual = attempt < len(_USUAL_POINTS)
        _give_points(build, stat, _USUAL_POINTS[attempt] if usual else attempt - len(_USUAL_POINTS))
        if natural_stat(rules, build, species, stat) == value:
            return True
    _give_points(build, stat, _USUAL_POINTS[0])
    return False


@compiled
def _fit_spread(rules: Rules, mon: Mon, species: int, max_hp: int) -> None:
    """A request gives stats, but a change of forme needs the spread behind them."""
    _fit_stat(rules, mon.build, species, Stat.HP, max_hp)
    for nature in range(len(DEX.natures)):
        mon.build.nature, fitted = nature, Stat.ATK
        while fitted <= Stat.SPE and _fit_stat(rules, mon.build, species, fitted, mon.stats[fitted]):
            fitted += 1
        if fitted > Stat.SPE:
            return


@compiled
def _read_pokemon(known: Mon, battle: Battle, mon: Mon) -> None:
    known.id, known.shown_species, known.hp, known.max_hp = mon.id, own_species(mon), mon.hp, mon.max_hp
    known.status, known.item, known.terastallized = mon.status if mon.hp else 0, mon.item, mon.terastallized
    known.ability, known.base_ability = mon.ability, mon.base_ability
    stats, build = own_stats(battle, mon, scratch(StatValues)), known.build
    for stat in range(Stat.ATK, Stat.SPE + 1):
        known.stats[stat] = stats[stat]
    if known.shown_species == Species.GRENINJA and mon.base_ability == Ability.BATTLE_BOND:
        known.shown_species = Species.GRENINJA_BOND
    build.species, build.level, build.gender = origin_of(known.shown_species), mon.level, mon.gender
    build.ability = (
        mon.base_ability if build.species == known.shown_species else DEX.species[build.species].abilities[0]
    )
    build.item, build.tera_type, build.shiny = mon.item, mon.tera_type, mon.build.shiny
    for index in range(MOVE_SLOTS):
        known.moves[index].move = build.moves[index] = mon.moves[index].move
    # A request does not give these, so they are the usual ones.
    build.happiness, build.dynamax_level = _MOST_HAPPINESS * int(not knows(mon, Move.FRUSTRATION)), _MOST_DYNAMAX_LEVEL
    build.gigantamax = MECHANICS.dynamax and GIMMICKS.species[build.species].gigantamax_move != 0
    build.hidden_power_type = hidden_power_type(mon) if knows(mon, Move.HIDDEN_POWER) else 0


@inlined
def _rules_out_gigantamax(offer: SlotRequest, species: int) -> bool:
    plain = GIMMICKS.max_moves[DEX.moves[GIMMICKS.species[species].gigantamax_move].type]
    return plain in (offer.powered_moves[0], offer.powered_moves[1], offer.powered_moves[2], offer.powered_moves[3])


@compiled
def reveal_impostor(knowledge: Knowledge, place: int, build: Build) -> None:
    seen = member_at(knowledge.public, place)
    looks = build.species | build.level << 13 | build.gender << 27 | int(build.shiny) << 29
    see_through(knowledge.public, place, looks | (seen.tera_type if seen.terastallized else 0) << 30)


@compiled
def _return_borrowed_moves(knowledge: Knowledge, mon: Mon, spot: SlotFacts, seen: PokemonFacts) -> None:
    """A request lists a transformed Pokémon's borrowed moves, which tells its model's, and hides its own."""
    model, moves = knowledge.public.teams[spot.model_side].members[max(0, spot.model - 1)], mon.build.moves
    for index in range(MOVE_SLOTS):
        if spot.transformed:
            if moves[index]:
                learn_move(model, moves[index], 0)
            moves[index] = seen.moves[index] if seen.moves[index] != UNKNOWN_MOVE else 0
        elif moves[index] and moves[index] == spot.mimicked_move:
            moves[index] = Move.MIMIC
    moves[0] = moves[0] or Move.TRANSFORM


@compiled
def _read_active(knowledge: Knowledge, battle: Battle, slot: int) -> None:
    side, place = battle.sides[knowledge.player], knowledge.player * MAX_SLOTS + slot
    mon, spot = battle.mons[side.active[slot] - 1], knowledge.public.spots[place]
    known = knowledge.team[(mon.id - 1) % TEAM_SIZE]
    if shows_pp(side.request.slots[slot]):
        for index in range(MOVE_SLOTS):
            known.moves[index].pp, known.moves[index].max_pp = mon.moves[index].pp, mon.moves[index].max_pp
    if known.build.gigantamax and _rules_out_gigantamax(side.request.slots[slot], known.build.species):
        known.build.gigantamax = False
    if not spot.standing:
        return
    if side.request.phase == Phase.MOVE and not side.request.slots[slot].locked:
        spot.volatiles[Volatile.LOCKED_MOVE] = 0  # a rampage can end without a line
    if not spot.transformed and family_of(spot.species) != family_of(known.shown_species):
        reveal_impostor(knowledge, place, known.build)
    _return_borrowed_moves(knowledge, known, spot, member_at(knowledge.public, place))
    if spot.changed_forme and not spot.transformed:
        known.stats_species = spot.species


@inlined
def _read_side(known: Side, side: Side) -> None:
    known.size = side.size
    copy(known.party, side.party)
    copy(known.active, side.active)
    copy(known.request, side.request)
    known.choice.chosen_mons = side.choice.chosen_mons if side.request.phase != Phase.WAIT else 0
    if side.request.phase == Phase.MOVE:  # its choice stands while the other player is asked again
        known.choice.count, known.choice.gimmicks = side.choice.count, side.choice.gimmicks
        for slot in range(side.choice.count):
            copy(known.choice.actions[slot], side.choice.actions[slot])


@kernel
def gather_public(knowledge: Knowledge, rules: Rules, views: Views, player: int) -> None:
    clear(knowledge)
    copy(knowledge.rules, rules)
    copy(knowledge.views.public, views.public)
    copy(knowledge.views.notes[player], views.notes[player])
    copy(knowledge.public, views.public)
    tell_lookalikes_apart(knowledge.public)
    knowledge.player = player


@kernel
def gather(knowledge: Knowledge, battle: Battle, views: Views, player: int) -> None:
    """Of the battle it reads only what the player's request says, and the player's own answer."""
    gather_public(knowledge, battle.rules, views, player)
    knowledge.has_request, knowledge.is_over = True, is_over(battle)
    _read_side(knowledge.side, battle.sides[player])
    for index in range(TEAM_SIZE):
        if battle.mons[player * TEAM_SIZE + index].id:
            _read_pokemon(knowledge.team[index], battle, battle.mons[player * TEAM_SIZE + index])
    dynamaxed = 0
    for slot in range(battle.rules.slots):
        if knowledge.side.active[slot]:
            _read_active(knowledge, battle, slot)
            if knowledge.public.spots[player * MAX_SLOTS + slot].volatiles[Volatile.DYNAMAX]:
                dynamaxed = knowledge.side.active[slot]
    for mon in knowledge.team:
        if mon.id:
            max_hp = mon.max_hp >> int(mon.id == dynamaxed)
            _fit_spread(battle.rules, mon, mon.stats_species or mon.shown_species, max_hp)
