"""The value of a leaf, and the prior of each action. Values are in whole Pokémon, roughly."""

from typing import Annotated

from vecbattle.actions.numbering import gimmick_of, incoming, is_move, move_slot_of, target_of
from vecbattle.batch.replaying import ObservedBattle
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.moves.sides import hazard_layers
from vecbattle.engine.state.battle import Battle, Gimmick, Mon, Phase, Side
from vecbattle.engine.state.groups import in_slot, mon_of, party, slot_count
from vecbattle.engine.state.queries import each_condition, main_status
from vecbattle.jit import F32, Array, Struct, compiled, inlined, scratch
from vecbattle.observations.estimated_mons import EstimatedMon, estimate_known
from vecbattle.observations.estimates import damage
from vecbattle.observations.matchups import speed_edge
from vecbattle.observations.traits import TRAITS
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.state import View

_ALIVE, _HEALTH, _TERA, _DUEL = 0.45, 0.75, 0.3, 0.35
_STAGES = (0.0, 0.1, 0.06, 0.1, 0.06, 0.06)  # by stat, beyond what they do for the duel at hand


class SampledRoot(Struct):
    """Leaves keep no views, so damage is estimated on the root's field."""

    position: ObservedBattle
    worths: Annotated[Array[F32], 2 * TEAM_SIZE]  # of each Pokémon, from how it fares against the other team
    baseline: F32  # taken from every evaluation, so that an easy root does not flatter the actions tried in it


@inlined
def _share(view: View, user: EstimatedMon, target: EstimatedMon, move: int) -> float:
    return damage(view, user, target, move) * TRAITS.moves[move].accuracy


@inlined
def _best_share(view: View, mon: Mon, user: EstimatedMon, target: EstimatedMon) -> float:
    best = 0.0
    for slot in mon.moves:
        if slot.pp and not (slot.disabled and mon.is_active):
            best = max(best, _share(view, user, target, slot.move))
    return best


@compiled
def _duel(view: View, mon: Mon, other: Mon) -> float:
    """What is gained if the two trade their best attacks until one faints."""
    own, foe = estimate_known(scratch(EstimatedMon), view, mon), estimate_known(scratch(EstimatedMon), view, other)
    dealt, taken = _best_share(view, mon, own, foe), _best_share(view, other, foe, own)
    needed, lasted = int(foe.hp / (dealt + 0.02)) + 1, int(own.hp / (taken + 0.02)) + 1
    first = int(speed_edge(view, own, foe) > 0)
    if needed < lasted + first:
        return (_ALIVE + _HEALTH * (foe.hp - taken * (needed - first))) * (4.0 / (3 + needed))
    return -(_ALIVE + _HEALTH * (own.hp - dealt * (lasted - 1 + first))) * (4.0 / (3 + lasted))


class _Teams(Struct):
    mons: Annotated[Array[EstimatedMon], 2 * TEAM_SIZE]


@compiled
def find_worths(root: SampledRoot) -> None:
    view, battle, estimated = root.position.views.public, root.position.battle, scratch(_Teams).mons
    for index, mon in enumerate(battle.mons):
        root.worths[index] = 1.0
        if mon.hp:
            estimate_known(estimated[index], view, mon)
    for mon in party(battle, battle.sides[0]):
        for other in party(battle, battle.sides[1]):
            if mon.hp and other.hp:
                own, foe = estimated[mon.id - 1], estimated[other.id - 1]
                edge = min(1.0, _best_share(view, mon, own, foe)) - min(1.0, _best_share(view, other, foe, own))
                root.worths[mon.id - 1] += 0.4 * edge / max(1, battle.sides[1].left)
                root.worths[other.id - 1] -= 0.4 * edge / max(1, battle.sides[0].left)


@inlined
def _status_cost(mon: Mon) -> float:
    if mon.ability in (Ability.GUTS, Ability.POISON_HEAL, Ability.QUICK_FEET, Ability.TOXIC_BOOST):
        return -0.1
    if mon.status == Cond.BURN:
        return 0.4 if mon.stats[Stat.ATK] > mon.stats[Stat.SPA] else 0.14
    return 0.45 if mon.status == Cond.FREEZE else 0.14 if mon.status == Cond.POISON else 0.27


@inlined
def _on_field(battle: Battle, mon: Mon) -> float:
    value = 0.0
    for stat in range(Stat.ATK, Stat.SPE + 1):
        unused = stat in (Stat.ATK, Stat.SPA) and mon.stats[stat] * 5 < mon.stats[Stat.ATK + Stat.SPA - stat] * 4
        value += 0.0 if unused else _STAGES[stat] * max(-2, min(3, mon.boosts[stat]))
    value *= mon.hp / mon.max_hp
    for place in each_condition(battle, mon.volatiles):
        effect = battle.conditions[place].effect
        value += 0.25 if effect == Cond.SUBSTITUTE else 0.0
        value -= 0.14 if effect in (Cond.LEECH_SEED, Cond.CONFUSION, Cond.YAWN, Cond.SALT_CURE, Cond.CURSE) else 0.0
    return value


@inlined
def _side_value(root: SampledRoot, battle: Battle, side: Side) -> float:
    value, exposed, can_tera = 0.0, 0, False
    for mon in party(battle, side):
        if mon.hp:
            health = mon.hp / mon.max_hp
            value += root.worths[mon.id - 1] * (_ALIVE + _HEALTH * health) + 0.06 * int(mon.item != 0)
            value -= _status_cost(mon) * (0.3 + 0.7 * health) if mon.status else 0.0
            value += _on_field(battle, mon) if mon.is_active else 0.0
            exposed, can_tera = exposed + int(not mon.is_active and mon.item != Item.HEAVY_DUTY_BOOTS), mon.can_tera
    for place in each_condition(battle, side.conditions):
        state = battle.conditions[place]
        if state.duration:
            value += 0.035 * state.duration
        else:
            value -= exposed * (
                0.11 if state.effect == Cond.STEALTH_ROCK else 0.03 + 0.035 * max(1, hazard_layers(state))
            )
    return value + _TERA * int(can_tera) * min(3, side.left - 1) / 3


@compiled
def evaluate(root: SampledRoot, battle: Battle, player: int) -> float:
    own, foe = battle.sides[player], battle.sides[1 - player]
    value, slots = _side_value(root, battle, own) - _side_value(root, battle, foe), slot_count(battle)
    for pair in range(slots * slots):
        mon, other = in_slot(battle, own, pair & 1), in_slot(battle, foe, pair >> 1)
        if mon.hp and other.hp:
            value += _DUEL / slots * _duel(root.position.views.public, mon, other)
    return value


@inlined
def _move_prior(view: View, mon: Mon, target: Mon, move: MoveData) -> float:
    if move.category != Category.STATUS:
        own, foe = estimate_known(scratch(EstimatedMon), view, mon), estimate_known(scratch(EstimatedMon), view, target)
        share = _share(view, own, foe, move.id)
        return 0.03 + (1.5 + 0.3 * int(move.priority > 0) if share >= foe.hp else 1.4 * share * share + 0.8 * share)
    if move.heal:
        return 0.02 + 0.6 * (1 - mon.hp / mon.max_hp)
    return 0.02 if main_status(move) and target.status else 0.25


@compiled
def prior(root: SampledRoot, battle: Battle, player: int, slot: int, action: int) -> float:
    """How much a legal action deserves to be tried, above 0."""
    view, side, foes = root.position.views.public, battle.sides[player], battle.sides[1 - player]
    mon, foe = in_slot(battle, side, slot), in_slot(battle, foes, 0)
    foe = in_slot(battle, foes, 1) if not foe.hp else foe
    if not foe.hp or (not action and slot_count(battle) > 1):
        return 1.0
    if not is_move(battle, action):
        weight = max(0.1, 0.7 + _duel(view, incoming(battle, side, action), foe))
        return 0.12 * weight * weight if side.request.phase == Phase.MOVE else weight * weight * weight
    request, loc = side.request.slots[slot], target_of(battle, action)
    if request.locked or request.moves[0] == Move.STRUGGLE or loc < 0:
        return 0.05
    aimed = mon_of(battle, foes.active[loc - 1]) if loc else foe
    weight = _move_prior(view, mon, aimed if aimed.hp else foe, DEX.moves[request.moves[move_slot_of(battle, action)]])
    return 0.25 * weight if gimmick_of(battle, request, action) in (Gimmick.DYNAMAX, Gimmick.TERA) else weight
