"""The abilities and items that work otherwise in Gen 3."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.absorbing import absorb_as_hp
from vecbattle.effects.abilities.climate import heal_in_weather
from vecbattle.effects.abilities.entry import hold_foe, seem_to_hold_foe
from vecbattle.effects.common import add_secondary
from vecbattle.effects.items.berries import FLAVOUR_BERRIES, STAT_BERRIES, eat_at_half, weaken_hit
from vecbattle.effects.items.consumables import drink_at_half
from vecbattle.effects.items.power import TYPE_ITEMS
from vecbattle.effects.moves.teamwork import stand_in_spotlight
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.abilities import set_ability
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.pokemon.items import eat_item
from vecbattle.engine.pokemon.types import category_of, has_type
from vecbattle.engine.state.battle import Battle, Mon, Secrecy
from vecbattle.engine.state.groups import actives, draw_member, foe_group
from vecbattle.engine.state.log import log
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.state.records import Line, Token, Word, token
from vecbattle.engine.state.rng import chance
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled
from vecbattle.mods.gen4.abilities import (
    CONTACT_AFFLICTIONS,
    afflict_attacker,
    catch_flame_unless_frozen,
    intimidate_foes,
    scrape_on_contact,
)
from vecbattle.mods.gen4.accuracy import scale_unrounded
from vecbattle.mods.gen4.items import double_for_present_species
from vecbattle.mods.gen4.move_lists import GEN_3_FLINCHERS

_LATER_TYPE_ITEMS = (Item.FAIRY_FEATHER, Item.ODD_INCENSE, Item.ROCK_INCENSE, Item.ROSE_INCENSE, Item.WAVE_INCENSE)

on(Event.DAMAGING_HIT, {Ability.ROUGH_SKIN: 16})(scrape_on_contact)
on(Event.RESIDUAL, {Ability.RAIN_DISH: Cond.RAIN})(heal_in_weather)
on(Event.TRAP_POKEMON, Ability.MAGNET_PULL, scope=Scope.ANY)(hold_foe)
on(Event.MAYBE_TRAP_POKEMON, Ability.MAGNET_PULL, scope=Scope.ANY)(seem_to_hold_foe)


@on(Event.DAMAGING_HIT, CONTACT_AFFLICTIONS)
def afflict_on_contact(
    battle: Battle, holder: Mon, move: MoveData, attacker: Mon, damage: int, affliction: Setting
) -> None:
    if damage and move.contact and chance(battle, 1, 3 if affliction else 10):
        afflict_attacker(battle, holder, attacker, affliction)


@on(Event.DAMAGING_HIT, Ability.INNARDS_OUT)
def return_last_hp_even_to_bide(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, damage: int) -> None:
    if not holder.hp:
        hurt(battle, attacker, damage + (0 if move.smart_target else move.total_damage), holder)


@on(Event.TRY_HIT, Ability.FLASH_FIRE)
def catch_flame_that_could_burn(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if move.id == Move.WILL_O_WISP:
        if holder.status or has_type(battle, holder, Type.FIRE) or has_volatile(battle, holder, Cond.SUBSTITUTE):
            return None
    return catch_flame_unless_frozen(battle, holder, move, attacker)


@on(Event.TRY_HIT, Ability.VOLT_ABSORB)
def absorb_all_but_thunder_wave(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    return (
        None if move.id == Move.THUNDER_WAVE else absorb_as_hp(battle, holder, move, attacker, Setting(Type.ELECTRIC))
    )


@on(Event.MODIFY_ACCURACY, Ability.HUSTLE, scope=Scope.SOURCE)
def swing_wildly_by_type(battle: Battle, move: MoveData) -> None:
    if category_of(move.type) == Category.PHYSICAL and move.type not in (Type.UNKNOWN, Type.FAIRY):
        multiply(battle, 3277 / 4096)


@on(Event.START, Ability.INTIMIDATE)
def intimidate_even_after_u_turn(battle: Battle, holder: Mon) -> None:
    intimidate_foes(battle, holder, False)


@on(Event.START, Ability.PRESSURE)
def tell_own_player(battle: Battle, holder: Mon, this: int) -> None:
    log(battle, Line.ABILITY, holder, this, Word.SILENT, token(Token.ONLY_FOR, holder.side))


@on(Event.START, Ability.TRACE)
def trace_once(battle: Battle, holder: Mon) -> None:
    model = draw_member(battle, foe_group(battle, holder))
    if model.id:
        set_ability(battle, holder, model.ability, model)


@on(Event.REDIRECT_TARGET, Ability.LIGHTNING_ROD, scope=Scope.FOE)
def draw_in_quietly(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    return stand_in_spotlight(battle, holder, move, attacker) if DEX.moves[move.id].type == Type.ELECTRIC else None


@on(Event.MODIFY_SPA, {Ability.PLUS: Ability.MINUS, Ability.MINUS: Ability.PLUS})
def pair_even_with_a_foe(battle: Battle, opposite: Setting) -> None:
    for mon in actives(battle):
        if has_ability(battle, mon, opposite):
            multiply(battle, 1.5)
            return


@on(Event.TRAP_POKEMON, Ability.SHADOW_TAG, scope=Scope.FOE)
def hold_any_foe_openly(target: Mon) -> None:
    target.trapped = Secrecy.OPENLY


@compiled
def _set_loafing(battle: Battle, mon: Mon, loafing: bool) -> None:
    mon.loafs_next = loafing
    if loafing:
        add_volatile(battle, mon, Cond.TRUANT)
    else:
        remove_volatile(battle, mon, Cond.TRUANT)


@on(Event.SWITCH_IN, Ability.TRUANT)
def loaf_unless_leading(battle: Battle, holder: Mon) -> None:
    _set_loafing(battle, holder, battle.turn != 0)


@on(Event.RESIDUAL, Ability.TRUANT)
def loaf_every_other_turn(battle: Battle, holder: Mon) -> None:
    _set_loafing(battle, holder, not holder.loafs_next)


def _add_a_tenth(battle: Battle, this: int, move: MoveData, favoured: Setting) -> None:
    if move.type == favoured:
        multiply(battle, 1.05 if this == Item.SEA_INCENSE else 1.1)


for _item, _type in TYPE_ITEMS.items():
    if _item not in _LATER_TYPE_ITEMS:
        on(Event.MODIFY_SPA if category_of(_type) == Category.SPECIAL else Event.MODIFY_ATK, {_item: _type})(
            _add_a_tenth
        )

on(Event.MODIFY_SPA, {Item.LIGHT_BALL: Species.PIKACHU})(double_for_present_species)
on(Event.MODIFY_ACCURACY, {Item.LAX_INCENSE: 95})(scale_unrounded)
on(Event.MODIFY_DAMAGE, {Item.CHOPLE_BERRY: Type.FIGHTING}, scope=Scope.SOURCE)(weaken_hit)  # even in a crash
on(Event.RESIDUAL, *FLAVOUR_BERRIES, Item.ORAN_BERRY, Item.SITRUS_BERRY)(eat_at_half)
on(Event.RESIDUAL, Item.BERRY_JUICE)(drink_at_half)


@on(Event.RESIDUAL, *STAT_BERRIES, Item.LANSAT_BERRY, Item.STARF_BERRY)
def eat_at_a_quarter(battle: Battle, holder: Mon) -> None:
    if 4 * holder.hp <= holder.max_hp:
        eat_item(battle, holder)


@on(Event.EAT, Item.SITRUS_BERRY)
def heal_thirty(battle: Battle, holder: Mon, source: Mon) -> None:
    heal(battle, holder, 30, source)


@on(Event.MODIFY_MOVE, Item.KINGS_ROCK)
def add_flinch_to_listed_moves(move: MoveData) -> None:
    if GEN_3_FLINCHERS[move.id]:
        add_secondary(move, Cond.FLINCH, 10)
