"""The abilities and items that work otherwise in Gen 6."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Species, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.reactions import shed_armor
from vecbattle.effects.abilities.shifting_formes import change_stance
from vecbattle.effects.common import steal_item
from vecbattle.effects.items.berries import FLAVOUR_BERRIES, eat_at_half
from vecbattle.effects.registry import X1_3, Setting, as_inherited, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.fainting import announce_latest_faint_first
from vecbattle.engine.pokemon.health import deal_damage, hurt
from vecbattle.engine.pokemon.items import eat_item
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import family_of, is_move
from vecbattle.engine.state.records import Line, of, titled
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled

on(Event.BEFORE_MOVE, Ability.STANCE_CHANGE)(change_stance)
on(Event.DAMAGING_HIT, {Ability.WEAK_ARMOR: 1})(shed_armor)
on(Event.UPDATE, *FLAVOUR_BERRIES, at_half_hp=True)(eat_at_half)
as_inherited(Event.EAT, *FLAVOUR_BERRIES, because="see `Mechanics.flavour_berry_parts`")


@compiled
def hurt_and_faint_first(battle: Battle, mon: Mon, amount: int, source: Mon) -> None:
    """An attacker that this knocks out faints at once, before its target. So it loses if both were the last."""
    if hurt(battle, mon, amount, source) and not mon.hp:
        announce_latest_faint_first(battle)


@on(Event.DAMAGING_HIT, {Ability.ROUGH_SKIN: 8, Ability.IRON_BARBS: 8, Item.ROCKY_HELMET: 6})
def hurt_on_contact_at_once(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, parts: Setting) -> None:
    if move.contact:
        hurt_and_faint_first(battle, attacker, attacker.max_hp // parts, holder)


@on(Event.DAMAGING_HIT, Ability.AFTERMATH)
def explode_at_once(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if move.contact and not holder.hp:
        hurt_and_faint_first(battle, attacker, attacker.max_hp // 4, holder)


@on(Event.DAMAGING_HIT, {Item.JABOCA_BERRY: Category.PHYSICAL, Item.ROWAP_BERRY: Category.SPECIAL})
def strike_back_at_once(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, kind: Setting) -> None:
    if move.category == kind and not has_ability(battle, attacker, Ability.MAGIC_GUARD) and eat_item(battle, holder):
        hurt_and_faint_first(battle, attacker, attacker.max_hp // 8, holder)


@on(Event.TRY_HEAL, Ability.LIQUID_OOZE, scope=Scope.SOURCE)
def spoil_drain_at_once(battle: Battle, holder: Mon, target: Mon, cause: int, amount: int) -> int | None:
    if cause in (Cond.DRAIN, Cond.LEECH_SEED):
        if amount:
            hurt_and_faint_first(battle, target, amount, holder)
        else:  # Gen 5's hit of 0 on a Substitute still gets its line
            deal_damage(battle, target, 0, holder, Ability.LIQUID_OOZE)
        return 0


@on(Event.BASE_POWER, {Ability.AERILATE: Type.FLYING, Ability.PIXILATE: Type.FAIRY, Ability.REFRIGERATE: Type.ICE})
def strengthen_changed_move_more(battle: Battle, move: MoveData, new: Setting) -> None:
    if move.type_changed == new:
        multiply(battle, X1_3)


@on(Event.MODIFY_MOVE, Ability.NORMALIZE)
def make_normal(move: MoveData) -> None:
    if DEX.moves[move.id].type != Type.NORMAL:
        move.type = Type.NORMAL


@on(Event.MODIFY_PRIORITY, Ability.GALE_WINGS)
def hasten_flying_moves_at_any_hp(move: MoveData, priority: int) -> int:
    return priority + int(move.type == Type.FLYING)


@on(Event.DAMAGE, Ability.MAGIC_GUARD)
def ignore_indirect_damage(cause: int) -> int | None:
    return None if is_move(cause) else FAILED


@on(Event.AFTER_USE_ITEM, Ability.SYMBIOSIS, scope=Scope.ALLY)
def hand_over_item_even_to_one_leaving(battle: Battle, holder: Mon, this: int, target: Mon) -> None:
    if item := steal_item(battle, target, holder, picky=True, offered=True):
        log(battle, Line.ACTIVATE, holder, titled(this), item, of(target))


@on(Event.AFTER_MOVE_SECONDARY_SELF, Item.LIFE_ORB)
def pay_unless_knocking_out(battle: Battle, holder: Mon, move: MoveData, defender: Mon) -> None:
    if holder != defender and move.category != Category.STATUS and not move.ohko:
        hurt(battle, holder, holder.max_hp // 10, holder)


@on((Event.MODIFY_SPA, Event.MODIFY_SPD), Item.SOUL_DEW)
def strengthen_latias_and_latios(battle: Battle, holder: Mon) -> None:
    if family_of(holder.base_species) in (Species.LATIAS, Species.LATIOS):
        multiply(battle, 1.5)
