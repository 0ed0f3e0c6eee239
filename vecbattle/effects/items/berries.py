"""Berries."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import always, has_started, items_with, log_activation, raise_random_stat, slot_name
from vecbattle.effects.registry import X1_2, Setting, on
from vecbattle.engine.events.dispatch import multiply, run_event
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status, remove_volatile
from vecbattle.engine.pokemon.health import at_half_or_less, heal, hurt
from vecbattle.engine.pokemon.items import eat_item
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK, ok_if, worked
from vecbattle.engine.state.queries import (
    effectiveness_on,
    has_volatile,
    hits_substitute,
    knows,
    move_slots,
    pp_left,
    slot_index,
    source_of,
    volatile,
)
from vecbattle.engine.state.records import Line, Word, titled
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import inlined

STAT_BERRIES = {
    Item.LIECHI_BERRY: Stat.ATK,
    Item.GANLON_BERRY: Stat.DEF,
    Item.PETAYA_BERRY: Stat.SPA,
    Item.APICOT_BERRY: Stat.SPD,
    Item.SALAC_BERRY: Stat.SPE,
}
# Each confuses a nature that lowers this stat.
FLAVOUR_BERRIES = {
    Item.FIGY_BERRY: Stat.ATK,
    Item.IAPAPA_BERRY: Stat.DEF,
    Item.WIKI_BERRY: Stat.SPA,
    Item.AGUAV_BERRY: Stat.SPD,
    Item.MAGO_BERRY: Stat.SPE,
}
_CURE_BERRIES = {
    Item.ASPEAR_BERRY: Cond.FREEZE,
    Item.CHERI_BERRY: Cond.PARALYSIS,
    Item.CHESTO_BERRY: Cond.SLEEP,
    Item.PECHA_BERRY: Cond.POISON,
    Item.PERSIM_BERRY: Cond.CONFUSION,
    Item.RAWST_BERRY: Cond.BURN,
    Item.LUM_BERRY: 0,  # all of them
    # Gen 2's.
    Item.BITTER_BERRY: Cond.CONFUSION,
    Item.BURNT_BERRY: Cond.FREEZE,
    Item.ICE_BERRY: Cond.BURN,
    Item.MINT_BERRY: Cond.SLEEP,
    Item.MIRACLE_BERRY: 0,
    Item.PRZ_CURE_BERRY: Cond.PARALYSIS,
    Item.PSN_CURE_BERRY: Cond.POISON,
}
RESIST_BERRIES = {
    Item.BABIRI_BERRY: Type.STEEL,
    Item.CHARTI_BERRY: Type.ROCK,
    Item.CHILAN_BERRY: Type.NORMAL,
    Item.CHOPLE_BERRY: Type.FIGHTING,
    Item.COBA_BERRY: Type.FLYING,
    Item.COLBUR_BERRY: Type.DARK,
    Item.HABAN_BERRY: Type.DRAGON,
    Item.KASIB_BERRY: Type.GHOST,
    Item.KEBIA_BERRY: Type.POISON,
    Item.OCCA_BERRY: Type.FIRE,
    Item.PASSHO_BERRY: Type.WATER,
    Item.PAYAPA_BERRY: Type.PSYCHIC,
    Item.RINDO_BERRY: Type.GRASS,
    Item.ROSELI_BERRY: Type.FAIRY,
    Item.SHUCA_BERRY: Type.GROUND,
    Item.TANGA_BERRY: Type.BUG,
    Item.WACAN_BERRY: Type.ELECTRIC,
    Item.YACHE_BERRY: Type.ICE,
}

# These act where they are eaten, not through the eating itself.
always(Event.EAT, OK, *RESIST_BERRIES, Item.CUSTAP_BERRY, Item.ENIGMA_BERRY, Item.JABOCA_BERRY, Item.ROWAP_BERRY)
always(Event.EAT, FAILED, *items_with("inedible"))


@inlined
def in_a_pinch(battle: Battle, mon: Mon) -> bool:
    greedy = has_started(mon.ability_state) and has_ability(battle, mon, Ability.GLUTTONY)
    return mon.hp * (2 if greedy else 4) <= mon.max_hp


@on(Event.UPDATE, *STAT_BERRIES, *FLAVOUR_BERRIES, Item.LANSAT_BERRY, Item.STARF_BERRY, at_half_hp=True)
@on(Event.RESIDUAL, Item.MICLE_BERRY)
def eat_in_a_pinch(battle: Battle, holder: Mon) -> None:
    if in_a_pinch(battle, holder):
        eat_item(battle, holder)


@on(Event.UPDATE, Item.SITRUS_BERRY, Item.ORAN_BERRY, at_half_hp=True)
@on(Event.RESIDUAL, Item.BERRY, Item.GOLD_BERRY)
def eat_at_half(battle: Battle, holder: Mon) -> None:
    if at_half_or_less(holder):
        eat_item(battle, holder)


@inlined
def _nourishment(battle: Battle, berry: int, mon: Mon) -> int:
    if berry in (Item.ORAN_BERRY, Item.BERRY, Item.GOLD_BERRY):
        return 30 if berry == Item.GOLD_BERRY else 10
    return base_max_hp(battle, mon) // (
        4 if berry in (Item.SITRUS_BERRY, Item.ENIGMA_BERRY) else MECHANICS.flavour_berry_parts
    )


@on(
    Event.TRY_EAT_ITEM,
    *FLAVOUR_BERRIES,
    Item.SITRUS_BERRY,
    Item.ORAN_BERRY,
    Item.ENIGMA_BERRY,
    Item.BERRY,
    Item.GOLD_BERRY,
)
def keep_unless_it_heals(battle: Battle, holder: Mon, this: int) -> int:
    return ok_if(worked(run_event(battle, Event.TRY_HEAL, holder, NOBODY, this, _nourishment(battle, this, holder))))


@on(Event.EAT, FLAVOUR_BERRIES, Item.SITRUS_BERRY, Item.ORAN_BERRY, Item.BERRY, Item.GOLD_BERRY)
def nourish(battle: Battle, holder: Mon, this: int, source: Mon, flavour: Setting) -> None:
    heal(battle, holder, _nourishment(battle, this, holder), source)
    if flavour and DEX.natures[holder.build.nature].minus == flavour:
        add_volatile(battle, holder, Cond.CONFUSION, source)


@on(Event.HIT, Item.ENIGMA_BERRY)
def heal_after_weakness(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> None:
    if effectiveness_on(move, holder) > 0 and eat_item(battle, holder):
        heal(battle, holder, _nourishment(battle, this, holder), attacker)


@on(Event.EAT, STAT_BERRIES, {Item.KEE_BERRY: Stat.DEF, Item.MARANGA_BERRY: Stat.SPD})
def raise_stat(battle: Battle, holder: Mon, source: Mon, stat: Setting) -> None:
    boost(battle, holder, stages(stat, 1), source)


@on(Event.EAT, Item.STARF_BERRY)
def raise_any_stat(battle: Battle, holder: Mon, source: Mon) -> None:
    raise_random_stat(battle, holder, Stat.SPE, source)


@on(Event.EAT, {Item.LANSAT_BERRY: Cond.FOCUS_ENERGY, Item.MICLE_BERRY: Cond.MICLE_BERRY})
def sharpen_senses(battle: Battle, holder: Mon, condition: Setting) -> None:
    add_volatile(battle, holder, condition)


@on(Event.ACCURACY, Cond.MICLE_BERRY, scope=Scope.SOURCE)
def aim_better_once(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if not move.ohko:
        log(battle, Line.ENDITEM, holder, Item.MICLE_BERRY)
        remove_volatile(battle, holder, this)
        multiply(battle, X1_2)


@on(Event.AFTER_MOVE_SECONDARY, {Item.KEE_BERRY: Category.PHYSICAL, Item.MARANGA_BERRY: Category.SPECIAL})
def eat_after_hit(battle: Battle, holder: Mon, move: MoveData, kind: Setting) -> None:
    if move.category == kind and not move.heal_percent:
        eat_item(battle, holder)


@on(Event.DAMAGING_HIT, {Item.JABOCA_BERRY: Category.PHYSICAL, Item.ROWAP_BERRY: Category.SPECIAL})
def strike_back(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, kind: Setting) -> None:
    vulnerable = attacker.hp and attacker.is_active and not has_ability(battle, attacker, Ability.MAGIC_GUARD)
    if move.category == kind and vulnerable and eat_item(battle, holder):
        hurt(
            battle,
            attacker,
            base_max_hp(battle, attacker) // (4 if has_ability(battle, holder, Ability.RIPEN) else 8),
            holder,
        )


@on(Event.MODIFY_DAMAGE, RESIST_BERRIES, scope=Scope.SOURCE)
def weaken_hit(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon, resisted: Setting) -> None:
    if move.type == resisted and (resisted == Type.NORMAL or effectiveness_on(move, holder) > 0):
        if not hits_substitute(battle, move, holder) and eat_item(battle, holder, attacker):
            log(battle, Line.ENDITEM, holder, this, Word.WEAKEN)
            multiply(battle, 0.5)


@inlined
def _has_curable_status(mon: Mon, cured: int) -> bool:
    return mon.status != 0 and (cured in (0, mon.status) or (cured == Cond.POISON and mon.status == Cond.TOXIC))


@on(Event.UPDATE, _CURE_BERRIES, when_afflicted=True)
@on(Event.AFTER_SET_STATUS, Item.LUM_BERRY)
def eat_when_ailing(battle: Battle, holder: Mon, cured: Setting) -> None:
    if _has_curable_status(holder, cured) or (
        cured in (0, Cond.CONFUSION) and has_volatile(battle, holder, Cond.CONFUSION)
    ):
        eat_item(battle, holder)


@on(Event.EAT, _CURE_BERRIES)
def cure(battle: Battle, holder: Mon, cured: Setting) -> None:
    if _has_curable_status(holder, cured):
        cure_status(battle, holder)
    if cured in (0, Cond.CONFUSION):
        remove_volatile(battle, holder, Cond.CONFUSION)


@on(Event.UPDATE, Item.LEPPA_BERRY)
def eat_when_out_of_pp(battle: Battle, holder: Mon) -> None:
    for slot in move_slots(holder):
        if not slot.pp:
            eat_item(battle, holder)
            return


@on(Event.EAT, Item.LEPPA_BERRY)
def restore_pp(battle: Battle, holder: Mon, this: int) -> None:
    """The first empty move, or else the first that is not full."""
    for empty_only in (1, 0):
        for slot in move_slots(holder):
            if slot.pp < (1 if empty_only else slot.max_pp):
                slot.pp = min(slot.max_pp, slot.pp + (20 if has_ability(battle, holder, Ability.RIPEN) else 10))
                log(battle, Line.ACTIVATE, holder, titled(this), slot_name(holder, slot.move), Word.CONSUMED)
                return


@on(Event.UPDATE, Item.MYSTERY_BERRY)
def eat_when_last_move_is_spent(battle: Battle, holder: Mon) -> None:
    """Showdown notes the move in a volatile that it names after the Leppa Berry."""
    if holder.hp and knows(holder, holder.last_move) and not pp_left(holder, holder.last_move):
        add_volatile(battle, holder, Cond.LEPPA_BERRY)
        note = volatile(battle, holder, Cond.LEPPA_BERRY)
        note.move, note.source = holder.last_move, holder.id
        eat_item(battle, holder)


@on(Event.EAT, Item.MYSTERY_BERRY)
def restore_a_little_pp(battle: Battle, holder: Mon) -> None:
    """To the move that ran out, or else to the one with the least. After Baton Pass, that can be the passer's move."""
    note = volatile(battle, holder, Cond.LEPPA_BERRY)
    index = slot_index(source_of(battle, note), note.move) if note.effect else -1
    owner = source_of(battle, note) if index >= 0 else holder
    remove_volatile(battle, holder, Cond.LEPPA_BERRY)
    neediest = owner.moves[max(0, index)]
    for slot in move_slots(holder):
        if index < 0 and slot.pp < neediest.pp:
            neediest = slot
    neediest.pp = min(neediest.max_pp, neediest.pp + 5)
    log_activation(battle, holder, slot_name(owner, neediest.move))
