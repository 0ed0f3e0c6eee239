"""The abilities and items that work otherwise in Gen 8."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Species, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import stages
from vecbattle.effects.abilities.climate import summon_weather
from vecbattle.effects.abilities.entry import Once, use_once
from vecbattle.effects.abilities.formes import lose_face
from vecbattle.effects.common import log_activation
from vecbattle.effects.items.power import stay_with_owner
from vecbattle.effects.moves.identity import retype
from vecbattle.effects.registry import OFFENSE, Setting, as_inherited, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.formes import change_forme_for_good
from vecbattle.engine.pokemon.types import types_of
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import has_foes_left
from vecbattle.engine.state.queries import is_move

as_inherited(Event.AFTER_EACH_BOOST, Ability.COMPETITIVE, Ability.DEFIANT, because="they add a hint")
on(Event.START, {Ability.SNOW_WARNING: Cond.HAIL})(summon_weather)
on(Event.TAKE_ITEM, {Item.GRISEOUS_ORB: Species.GIRATINA})(stay_with_owner)


@on(Event.AFTER_FAINT, Ability.BATTLE_BOND, scope=Scope.SOURCE)
def become_ash_greninja(battle: Battle, holder: Mon, this: int, cause: int) -> None:
    bonded = holder.species == Species.GRENINJA_BOND and not holder.transformed
    if is_move(cause) and bonded and holder.hp and has_foes_left(battle, holder.side) and use_once(holder, Once.BOND):
        log_activation(battle, holder)
        change_forme_for_good(battle, holder, Species.GRENINJA_ASH, this)
        holder.reverts_on_faint = True


@on(Event.UPDATE, Ability.DISGUISE)
def lose_disguise_until_fainting(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    before = holder.species
    lose_face(battle, holder, state, this)
    holder.reverts_on_faint = holder.reverts_on_faint or holder.species != before


@on(Event.START, {Ability.INTREPID_SWORD: Stat.ATK, Ability.DAUNTLESS_SHIELD: Stat.DEF})
def rise_on_every_entry(battle: Battle, holder: Mon, stat: Setting) -> None:
    boost(battle, holder, stages(stat, 1), holder)


@on(Event.BASE_POWER, Ability.HEATPROOF, scope=Scope.SOURCE)
def weaken_fire(battle: Battle, move: MoveData) -> None:
    if move.type == Type.FIRE:
        multiply(battle, 0.5)


@on(OFFENSE, Ability.TRANSISTOR)
def strengthen_electric(battle: Battle, move: MoveData) -> None:
    if move.type == Type.ELECTRIC:
        multiply(battle, 1.5)


@on(Event.PREPARE_HIT, Ability.PROTEAN, Ability.LIBERO)
def take_every_move_type(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if move.bounced or move.future_move or move.calls_move or move.cause == Cond.SNATCH:
        return
    if move.type not in (Type.UNKNOWN, types_of(battle, holder)):
        retype(battle, holder, move.type, this)
