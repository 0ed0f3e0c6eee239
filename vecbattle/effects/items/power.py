"""Items that change their holder's stats, accuracy or damage."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import TYPE_IDS, Ability, Cond, Item, Move, Species, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import (
    chosen_move,
    forbid_all_but,
    items_with,
    multiplies,
    refuse_off_lock,
    set_chosen_move,
)
from vecbattle.effects.registry import OFFENSE, X1_1, X1_1_LOW, X1_2, X1_3, X1_3_LOW, Setting, idle, on
from vecbattle.engine.events.dispatch import ONE, multiply
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.items import use_item
from vecbattle.engine.pokemon.types import type_bits
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp, is_dynamaxed
from vecbattle.engine.state.outcomes import FAILED, OK, ok_if
from vecbattle.engine.state.queries import active_move, family_of, has_volatile, knows
from vecbattle.engine.state.suppression import has_item, ignoring_item
from vecbattle.jit import inlined

TYPE_ITEMS = {
    Item.BLACK_BELT: Type.FIGHTING,
    Item.BLACK_GLASSES: Type.DARK,
    Item.CHARCOAL: Type.FIRE,
    Item.DRAGON_FANG: Type.DRAGON,
    Item.FAIRY_FEATHER: Type.FAIRY,
    Item.HARD_STONE: Type.ROCK,
    Item.MAGNET: Type.ELECTRIC,
    Item.METAL_COAT: Type.STEEL,
    Item.MIRACLE_SEED: Type.GRASS,
    Item.MYSTIC_WATER: Type.WATER,
    Item.NEVER_MELT_ICE: Type.ICE,
    Item.POISON_BARB: Type.POISON,
    Item.SHARP_BEAK: Type.FLYING,
    Item.SILK_SCARF: Type.NORMAL,
    Item.SILVER_POWDER: Type.BUG,
    Item.SOFT_SAND: Type.GROUND,
    Item.SPELL_TAG: Type.GHOST,
    Item.TWISTED_SPOON: Type.PSYCHIC,
    Item.ODD_INCENSE: Type.PSYCHIC,
    Item.ROCK_INCENSE: Type.ROCK,
    Item.ROSE_INCENSE: Type.GRASS,
    Item.SEA_INCENSE: Type.WATER,
    Item.WAVE_INCENSE: Type.WATER,
}
PLATES = {item: TYPE_IDS[entry["onPlate"]] for item, entry in items_with("onPlate").items() if "zMove" not in entry}
_GEMS = {item: TYPE_IDS[entry["name"].removesuffix(" Gem")] for item, entry in items_with("isGem").items()}
_RELICS = {
    Item.ADAMANT_CRYSTAL: Species.DIALGA,
    Item.LUSTROUS_GLOBE: Species.PALKIA,
    Item.GRISEOUS_CORE: Species.GIRATINA,
}
_ORBS = {Item.ADAMANT_ORB: Species.DIALGA, Item.LUSTROUS_ORB: Species.PALKIA, Item.GRISEOUS_ORB: Species.GIRATINA}
_MASKS = {
    Item.CORNERSTONE_MASK: Species.OGERPON_CORNERSTONE,
    Item.HEARTHFLAME_MASK: Species.OGERPON_HEARTHFLAME,
    Item.WELLSPRING_MASK: Species.OGERPON_WELLSPRING,
}
_TRAINING_WEIGHTS = (
    Item.POWER_ANKLET,
    Item.POWER_BAND,
    Item.POWER_BELT,
    Item.POWER_BRACER,
    Item.POWER_LENS,
    Item.POWER_WEIGHT,
)
CHOICE_ITEMS = (Item.CHOICE_BAND, Item.CHOICE_SCARF, Item.CHOICE_SPECS)

multiplies(Event.MODIFY_SPD, 1.5, Item.ASSAULT_VEST)
multiplies(Event.MODIFY_SPE, 0.5, Item.IRON_BALL, Item.MACHO_BRACE, *_TRAINING_WEIGHTS)
multiplies(Event.MODIFY_DAMAGE, X1_3_LOW, Item.LIFE_ORB)
multiplies(Event.BASE_POWER, X1_3, Cond.GEM)
multiplies(Event.MODIFY_ACCURACY, 3686 / 4096, Item.BRIGHT_POWDER, Item.LAX_INCENSE)
multiplies(Event.MODIFY_ACCURACY, X1_1_LOW, Item.WIDE_LENS, scope=Scope.SOURCE)


@on(Event.BASE_POWER, TYPE_ITEMS, PLATES)
def favour_type(battle: Battle, move: MoveData, favoured: Setting) -> None:
    if move.type == favoured:
        multiply(battle, X1_2)


@on(Event.BASE_POWER, Item.PINK_BOW, Item.POLKADOT_BOW)
def favour_normal(battle: Battle, move: MoveData, power: int) -> int | None:
    """Showdown multiplies in floats here, and skips the other modifiers unless the product is a whole number."""
    if move.type == Type.NORMAL:
        exact = power * 1.1
        if float(int(exact)) != exact:
            battle.modifier = ONE
        return int(exact)


@on(Event.BASE_POWER, _RELICS, _ORBS, {Item.SOUL_DEW: Species.LATIAS})
def favour_owners_types(battle: Battle, holder: Mon, move: MoveData, owner: Setting) -> None:
    family = family_of(holder.base_species)
    if family == owner or (owner == Species.LATIAS and family == Species.LATIOS):
        if type_bits(DEX.species[owner].types) >> move.type & 1:
            multiply(battle, X1_2)


@on(Event.BASE_POWER, _MASKS)
def favour_wearer(battle: Battle, holder: Mon, wearer: Setting) -> None:
    if holder.base_species in (wearer, DEX.species[wearer].tera_forme):
        multiply(battle, X1_2)


@on(Event.TAKE_ITEM, _RELICS, dict.fromkeys(PLATES, Species.ARCEUS))
@on(Event.TAKE_ITEM, dict.fromkeys(items_with("onMemory"), Species.SILVALLY))
@on(Event.TAKE_ITEM, dict.fromkeys(items_with("onDrive"), Species.GENESECT))
@on(Event.TAKE_ITEM, {Item.RUSTED_SWORD: Species.ZACIAN, Item.RUSTED_SHIELD: Species.ZAMAZENTA})
def stay_with_owner(target: Mon, source: Mon, owner: Setting) -> int | None:
    return FAILED if owner in (family_of(target.base_species), family_of(source.base_species)) else None


@on(Event.TAKE_ITEM, *_MASKS)
def stay_with_ogerpon(target: Mon) -> int | None:
    return FAILED if family_of(target.base_species) == Species.OGERPON else None


@on(Event.BASE_POWER, {Item.MUSCLE_BAND: Category.PHYSICAL, Item.WISE_GLASSES: Category.SPECIAL})
def favour_category(battle: Battle, move: MoveData, favoured: Setting) -> None:
    if move.category == favoured:
        multiply(battle, X1_1_LOW)


@on(Event.BASE_POWER, Item.PUNCHING_GLOVE)
def favour_punches(battle: Battle, move: MoveData) -> None:
    if move.punch:
        multiply(battle, X1_1)


@on(Event.MODIFY_MOVE, Item.PUNCHING_GLOVE)
def pad_punches(move: MoveData) -> None:
    move.contact = move.contact and not move.punch


@inlined
def _is_of_line(mon: Mon, owner: int) -> bool:
    family = family_of(mon.base_species)
    return family == owner or (owner == Species.CUBONE and family == Species.MAROWAK)


@on(OFFENSE, {Item.LIGHT_BALL: Species.PIKACHU})
@on(Event.MODIFY_ATK, {Item.THICK_CLUB: Species.CUBONE})
@on(Event.MODIFY_SPA, {Item.DEEP_SEA_TOOTH: Species.CLAMPERL})
@on(Event.MODIFY_SPD, {Item.DEEP_SEA_SCALE: Species.CLAMPERL})
def double_for_owner(battle: Battle, holder: Mon, owner: Setting) -> None:
    if _is_of_line(holder, owner):
        multiply(battle, 2)


@on(Event.MODIFY_DEF, Item.METAL_POWDER)
@on(Event.MODIFY_SPE, Item.QUICK_POWDER)
def double_for_plain_ditto(battle: Battle, holder: Mon) -> None:
    if holder.species == Species.DITTO and not holder.transformed:
        multiply(battle, 2)


@on(
    Event.MODIFY_CRIT_RATIO,
    {Item.LUCKY_PUNCH: Species.CHANSEY, Item.STICK: Species.FARFETCHD, Item.LEEK: Species.FARFETCHD},
)
def sharpen_owners_aim(holder: Mon, this: int, ratio: int, owner: Setting) -> int:
    owns_it = _is_of_line(holder, owner) or (this == Item.LEEK and holder.base_species == Species.SIRFETCHD)
    return ratio + 2 if owns_it else ratio


@on((Event.MODIFY_DEF, Event.MODIFY_SPD), Item.EVIOLITE)
def toughen_the_unevolved(battle: Battle, holder: Mon) -> None:
    if DEX.species[holder.base_species].not_fully_evolved:
        multiply(battle, 1.5)


@on(Event.MODIFY_ACCURACY, Item.ZOOM_LENS, scope=Scope.SOURCE)
def aim_when_second(battle: Battle, defender: Mon) -> None:
    if not will_move(battle, defender):
        multiply(battle, X1_2)


@on(Event.AFTER_MOVE_SECONDARY_SELF, Item.LIFE_ORB)
def pay_for_power(battle: Battle, holder: Mon, move: MoveData, defender: Mon) -> None:
    if holder != defender and move.category != Category.STATUS and not holder.force_switch:
        hurt(battle, holder, base_max_hp(battle, holder) // 10, holder)


@on(Event.TRY_PRIMARY_HIT, _GEMS, scope=Scope.SOURCE)
def spend_gem(battle: Battle, holder: Mon, move: MoveData, defender: Mon, favoured: Setting) -> None:
    if holder != defender and move.category != Category.STATUS and move.type == favoured and not move.pledge_combo:
        if use_item(battle, holder):
            add_volatile(battle, holder, Cond.GEM)


@on(Event.MODIFY_ATK, Item.CHOICE_BAND, Ability.GORILLA_TACTICS)
@on(Event.MODIFY_SPA, Item.CHOICE_SPECS)
@on(Event.MODIFY_SPE, Item.CHOICE_SCARF)
def reward_commitment(battle: Battle, holder: Mon) -> None:
    if not is_dynamaxed(battle, holder):
        multiply(battle, 1.5)


@inlined
def _is_held_to_choice(battle: Battle, mon: Mon) -> bool:
    return not ignoring_item(battle, mon) and not is_dynamaxed(battle, mon)


@on(Event.START, *CHOICE_ITEMS)
def free_choice(battle: Battle, holder: Mon) -> None:
    remove_volatile(battle, holder, Cond.CHOICE_LOCK)


@on(Event.MODIFY_MOVE, *CHOICE_ITEMS)
def commit_to_move(battle: Battle, holder: Mon) -> None:
    add_volatile(battle, holder, Cond.CHOICE_LOCK)


@on(Event.START, Cond.CHOICE_LOCK)
def remember_choice(battle: Battle, state: EffectState) -> int:
    set_chosen_move(state, active_move(battle).id)
    return ok_if(not active_move(battle).bounced and active_move(battle).cause != Cond.SNATCH)


@on(Event.BEFORE_MOVE, Cond.CHOICE_LOCK)
def hold_to_choice(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    if not DEX.effects[holder.item].is_choice:
        remove_volatile(battle, holder, this)
    elif move.id not in (chosen_move(state), Move.STRUGGLE) and _is_held_to_choice(battle, holder):
        return refuse_off_lock(battle, move, holder)


@on(Event.DISABLE_MOVE, Cond.CHOICE_LOCK)
def allow_only_choice(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if not DEX.effects[holder.item].is_choice or not knows(holder, chosen_move(state)):
        remove_volatile(battle, holder, this)
    elif _is_held_to_choice(battle, holder):
        forbid_all_but(holder, chosen_move(state))


@on(Event.START, Item.METRONOME)
def start_ticking(battle: Battle, holder: Mon) -> None:
    add_volatile(battle, holder, Cond.METRONOME)


idle(Event.START, Cond.METRONOME, because="a new state is blank already")


@inlined
def set_metronome(state: EffectState, move: int, repeats: int) -> None:
    state.move, state.count = move, min(5, repeats)


@on(Event.TRY_MOVE, Cond.METRONOME)
def count_repeats(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> None:
    if not has_item(battle, holder, Item.METRONOME):
        remove_volatile(battle, holder, this)
    elif not move.calls_move:
        charged = has_volatile(battle, holder, Cond.TWO_TURN_MOVE)
        repeated = state.move == move.id and (charged or holder.last_move_result == OK)
        set_metronome(state, move.id, state.count + 1 if repeated else int(charged))


@on(Event.MODIFY_DAMAGE, Cond.METRONOME)
def reward_repeats(battle: Battle, state: EffectState) -> None:
    multiply(battle, (4096, 4915, 5734, 6553, 7372, 8192)[state.count] / 4096)
