"""The moves that work otherwise in Gen 7."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Move, Type
from vecbattle.dex.layout import ALWAYS_HITS, MoveData
from vecbattle.effects.common import always, log_activation
from vecbattle.effects.conditions.terrain import is_cushioned, terrain_type, touches_ground
from vecbattle.effects.moves.healing import bask_in, restore_fully
from vecbattle.effects.moves.sides import clear_both_sides, lower_evasion
from vecbattle.effects.registry import Setting, as_inherited, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.types import has_type, is_grounded
from vecbattle.engine.queue import insert_at, queued_move, remove_at
from vecbattle.engine.state.battle import Act, Action, Battle, EffectState, Mon
from vecbattle.engine.state.groups import is_ally, is_doubles, side_of, team_party
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, ok_if
from vecbattle.engine.state.records import Line, because
from vecbattle.engine.state.suppression import has_ability, mold_is_broken, weather_in_move
from vecbattle.jit import copy, scratch

_QUASHED_PRIORITY = -71  # in tenths: below every move's

as_inherited(Event.TRY_MOVE, Move.FLY, because="only Gen 8 adds a hint")
as_inherited(Event.HIT, Move.SWITCHEROO, because="it finds out in another way that an item stayed")
as_inherited(
    Event.HIT, Move.SHORE_UP, Move.SWALLOW, Move.HEAL_PULSE, Move.FLORAL_HEALING,
    because="see `Mechanics.vain_healing_is_blocked`",
)  # fmt: skip
as_inherited((Event.TRY_HIT, Event.HIT), Cond.KINGS_SHIELD, because="see `Mechanics.kings_shield_stages`")
always(Event.TRY, FAILED, Move.TELEPORT)


@on(Event.BASE_POWER, Cond.ELECTRIC_TERRAIN, Cond.PSYCHIC_TERRAIN)
def strengthen_own_type_by_half(battle: Battle, this: int, move: MoveData, attacker: Mon) -> None:
    if move.type == terrain_type(this) and touches_ground(battle, attacker):
        multiply(battle, 1.5)


@on(Event.BASE_POWER, Cond.GRASSY_TERRAIN)
def cushion_and_nourish_by_half(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if is_cushioned(battle, move, defender):
        multiply(battle, 0.5)
    elif move.type == Type.GRASS and is_grounded(battle, attacker):
        multiply(battle, 1.5)


@on(Event.HIT, Move.DEFOG)
def blow_clear_but_for_terrain(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int:
    changed = lower_evasion(battle, move, attacker, defender)
    cleared = clear_both_sides(battle, side_of(battle, defender), attacker, move.id, Cond.G_MAX_STEELSURGE)
    return ok_if(cleared or changed)


@on(Event.HIT, Move.MOONLIGHT, Move.MORNING_SUN, Move.SYNTHESIS)
def bask_despite_snow(battle: Battle, attacker: Mon) -> int:
    felt = weather_in_move(battle, attacker)
    return bask_in(battle, attacker, 0 if felt == Cond.SNOW else felt)


@on(Event.HIT, Move.HEAL_BELL)
def cure_all_who_hear(battle: Battle, attacker: Mon) -> int:
    log_activation(battle, attacker)
    cured = False
    for mon in team_party(battle, attacker):
        if has_ability(battle, mon, Ability.SOUNDPROOF) and not mold_is_broken(battle, mon):
            log(battle, Line.IMMUNE, mon, because(Ability.SOUNDPROOF))
        else:
            cured = cure_status(battle, mon) or cured
    return ok_if(cured)


@on(Event.SWITCH_IN, Cond.HEALING_WISH, Cond.LUNAR_DANCE)
def restore_even_the_healthy(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if not holder.fainted:
        restore_fully(battle, holder, state, this)


@on(Event.HIT, Move.POLLEN_PUFF)
def feed_hungry_ally(battle: Battle, attacker: Mon, defender: Mon) -> int | None:
    if is_ally(attacker, defender) and not heal(battle, defender, defender.max_hp // 2, attacker):
        log(battle, Line.IMMUNE, defender)
        return BLOCKED


@on(Event.HIT, Move.PURIFY)
def purify_or_fail(battle: Battle, attacker: Mon, defender: Mon) -> int | None:
    if not cure_status(battle, defender):
        return FAILED
    heal(battle, attacker, (attacker.max_hp + 1) // 2, attacker)


@on(Event.HIT, Move.QUASH)
def send_to_the_back(battle: Battle, defender: Mon) -> int | None:
    """The last to be quashed moves last, whatever its Speed."""
    index = queued_move(battle, defender)
    if index < 0 or not is_doubles(battle):
        return FAILED
    action = scratch(Action)
    copy(action, battle.queue[index])
    action.priority = _QUASHED_PRIORITY
    remove_at(battle, index)
    index = battle.queue_length - 1
    while index > 0 and battle.queue[index].kind != Act.RESIDUAL:  # a revived Pokémon's return comes later still
        index -= 1
    insert_at(battle, index, action)
    log_activation(battle, defender)


@on(Event.PREPARE_HIT, Move.TOXIC)
def take_sure_aim(battle: Battle, attacker: Mon) -> None:
    """For the rest of the turn, whatever the Poison type uses."""
    if has_type(battle, attacker, Type.POISON):
        add_volatile(battle, attacker, Cond.TOXIC_MOVE)


@on(Event.ACCURACY, {Cond.TOXIC_MOVE: ALWAYS_HITS}, scope=Scope.SOURCE)
@on(Event.INVULNERABILITY, Cond.TOXIC_MOVE, scope=Scope.SOURCE)
def never_miss(sure: Setting) -> int:
    return sure
