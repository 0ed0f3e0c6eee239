"""What lines tell of volatiles, stat stages and types."""

from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Stat
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.types import TYPE_MASK
from vecbattle.engine.state.battle import Gimmick
from vecbattle.engine.state.queries import is_ability
from vecbattle.engine.state.records import Line, Record, Token, Word
from vecbattle.jit import clear, compiled, copy, inlined
from vecbattle.teams.builds import MOVE_SLOTS
from vecbattle.tracking.abilities_items import change_ability, give_item, reveal_effect, reveal_item, swap_abilities
from vecbattle.tracking.effect_ids import ABSENT, MEANINGS
from vecbattle.tracking.field import keep_listed
from vecbattle.tracking.fields import (
    Fields,
    cause_in,
    effect_in,
    has_word,
    name_at,
    name_in,
    number_in,
    occupied_place,
    word_in,
)
from vecbattle.tracking.moves import fail_move, is_listed_move, reveal_move
from vecbattle.tracking.places import NOWHERE, first_foe, pending_at, side_at, team_at
from vecbattle.tracking.state import SlotFacts, View, Volatile, counted, member_at

_STAGE_LIMIT = 6
_LEPPA_PP = 10


@inlined
def set_types(spot: SlotFacts, types: int, added_type: int) -> None:
    spot.types, spot.true_types, spot.added_type = types, types, added_type


@inlined
def set_stage(spot: SlotFacts, stat: int, stage: int) -> None:
    spot.boosts[stat] = max(-_STAGE_LIMIT, min(_STAGE_LIMIT, stage))


@compiled
def _copy_stages(spot: SlotFacts, model: SlotFacts) -> None:
    copy(spot.boosts, model.boosts)
    for volatile in (Volatile.FOCUS_ENERGY, Volatile.DRAGON_CHEER, Volatile.LASER_FOCUS):
        spot.volatiles[volatile] = min(1, model.volatiles[volatile])


@compiled(cold=True)
def on_stages(view: View, place: int, record: Record, fields: Fields) -> None:
    """The rarer changes to stat stages."""
    spot, other, line = view.spots[place], occupied_place(view, fields.first[Token.MON]), record.line
    if line == Line.SETBOOST:
        set_stage(spot, fields.first[Token.STAT], number_in(fields))
    elif line == Line.COPYBOOST and other != NOWHERE:
        _copy_stages(spot, view.spots[other])
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        stage = spot.boosts[stat]
        if line == Line.CLEARBOOST or line == (Line.CLEARNEGATIVEBOOST if stage < 0 else Line.CLEARPOSITIVEBOOST):
            spot.boosts[stat] = 0
        elif line == Line.INVERTBOOST:
            spot.boosts[stat] = -stage
        elif line == Line.SWAPBOOST and other != NOWHERE:
            kept = word_in(fields) == Word.ATK_SPA and stat not in (Stat.ATK, Stat.SPA)
            if not kept and not (word_in(fields) == Word.DEF_SPD and stat not in (Stat.DEF, Stat.SPD)):
                spot.boosts[stat], view.spots[other].boosts[stat] = view.spots[other].boosts[stat], stage


@compiled(cold=True)
def on_transform(view: View, place: int, other: int) -> None:
    spot, model = view.spots[place], view.spots[other]
    _copy_stages(spot, model)
    set_types(spot, model.types, model.added_type)
    spot.species, spot.first_move, spot.hides_type = model.species, 0, True
    spot.transformed, spot.changed_forme, spot.mimicked_move = True, True, 0
    spot.model, spot.model_side = model.member, side_at(view, other)
    member_at(view, place).times_hit = member_at(view, other).times_hit
    clear(spot.moves)
    clear(spot.pp_spent)
    change_ability(view, place, model.ability, 0)


@compiled(cold=True)
def _change_types(view: View, place: int, record: Record, fields: Fields) -> None:
    spot, model = view.spots[place], occupied_place(view, fields.first[Token.OF])
    spot.types, spot.added_type = fields.first[Token.TYPES], 0
    spot.changed_type_itself = spot.changed_type_itself or cause_in(fields) in (Ability.PROTEAN, Ability.LIBERO)
    if not spot.types and model != NOWHERE:  # Reflect Type
        seen, types = member_at(view, model), view.spots[model].types or DEX.species[view.spots[model].species].types
        spot.types, spot.added_type = seen.tera_type if seen.terastallized else types, view.spots[model].added_type
    if not has_word(record, Word.SILENT) and not member_at(view, place).terastallized:
        spot.true_types = spot.types


@inlined
def _start_counter(spot: SlotFacts, word: int) -> None:
    if Word.PERISH_0 <= word <= Word.PERISH_4:
        spot.perish_count = word - Word.PERISH_0 + 1
    elif Word.STOCKPILE_0 <= word <= Word.STOCKPILE_3:
        spot.stockpile = word - Word.STOCKPILE_0
    elif Word.FALLEN_0 <= word <= Word.FALLEN_5:
        spot.fallen = word - Word.FALLEN_0
    elif Word.PROTOSYNTHESIS_HP <= word <= Word.PROTOSYNTHESIS_SPE:
        spot.volatiles[Volatile.PROTOSYNTHESIS], spot.boosted_stat = 1, word - Word.PROTOSYNTHESIS_HP
    elif Word.QUARK_DRIVE_HP <= word <= Word.QUARK_DRIVE_SPE:
        spot.volatiles[Volatile.QUARK_DRIVE], spot.boosted_stat = 1, word - Word.QUARK_DRIVE_HP


@compiled(cold=True)
def _foresee(view: View, place: int, move: int) -> None:
    target = view.spots[place].last_target - 1
    if target in (NOWHERE, place):
        target = first_foe(view, place)
    pending = pending_at(view, target)
    pending.future_move, pending.future_clock = move, 1
    pending.future_user, pending.future_side = view.spots[place].member, side_at(view, place)


@compiled
def on_start(view: View, place: int, record: Record, fields: Fields) -> None:
    """`-start`, `-singleturn` and `-singlemove`."""
    spot, effect, word = view.spots[place], effect_in(fields), word_in(fields)
    volatile, detail = MEANINGS.of[effect].volatile, name_at(record, 2)
    reveal_effect(view, place, fields.first[Token.TITLED])
    if word == Word.TYPECHANGE:
        _change_types(view, place, record, fields)
    elif word == Word.TYPEADD:
        spot.added_type = fields.first[Token.TYPES] & TYPE_MASK
    elif effect in (Move.FUTURE_SIGHT, Move.DOOM_DESIRE):
        _foresee(view, place, effect)
    elif effect == Move.MIMIC and is_listed_move(detail):
        spot.mimicked_move = detail
    elif effect in (Move.FOCUS_PUNCH, Move.BEAK_BLAST, Move.SHELL_TRAP):
        reveal_move(view, place, effect, 0)
    elif volatile == ABSENT:
        _start_counter(spot, word)
        if record.line == Line.START:
            keep_listed(spot.others, len(spot.others), effect, True)
    elif word != Word.UPKEEP:
        spot.volatiles[volatile] = 1
        if volatile in (Volatile.PROTECT, Volatile.ENDURE):
            spot.protects = counted(spot.protects)
        elif volatile == Volatile.CONFUSION:
            spot.confused_turns = 0
            if word == Word.FATIGUE:
                spot.volatiles[Volatile.LOCKED_MOVE] = 0
        elif volatile == Volatile.ENCORE:
            spot.encored_move = spot.last_move
        elif volatile == Volatile.DISABLE and is_listed_move(detail):
            spot.disabled_move = detail
        elif volatile == Volatile.SUBSTITUTE:
            spot.substitute_maker, spot.substitute_hit = spot.member, False
        elif volatile == Volatile.SYRUP_BOMB:
            spot.syruper = view.actor
        elif volatile == Volatile.LEECH_SEED:
            spot.seeder = view.mover
        elif volatile == Volatile.ATTRACT:
            spot.charmer = occupied_place(view, fields.first[Token.OF]) + 1 or view.mover
        elif volatile == Volatile.SMACK_DOWN:
            spot.volatiles[Volatile.MAGNET_RISE], spot.volatiles[Volatile.TWO_TURN_MOVE] = 0, 0
        elif MECHANICS.dynamax and volatile == Volatile.DYNAMAX:
            spot.volatiles[Volatile.MINIMIZE] = 0
            team_at(view, place).gimmicks_used |= 1 << Gimmick.DYNAMAX


@compiled
def on_end(view: View, place: int, record: Record, fields: Fields) -> None:
    spot, effect = view.spots[place], effect_in(fields)
    volatile = MEANINGS.of[effect].volatile
    if word_in(fields) == Word.PARTIALLYTRAPPED and volatile != Volatile.OCTOLOCK:
        spot.volatiles[Volatile.PARTIALLY_TRAPPED], spot.binder, spot.binding_move = 0, 0, 0
    elif has_word(record, Word.TYPECHANGE):
        set_types(spot, 0, spot.added_type)
    elif effect == Move.STOCKPILE:
        spot.stockpile = 0
    elif effect in (Move.FUTURE_SIGHT, Move.DOOM_DESIRE):
        pending = pending_at(view, place)
        pending.future_move, pending.future_clock, view.mover = 0, 0, 0
    elif volatile == ABSENT:
        keep_listed(spot.others, len(spot.others), effect, False)
    else:
        spot.volatiles[volatile] = 0
        if volatile == Volatile.ENCORE:
            spot.encored_move = 0
        elif volatile == Volatile.DISABLE:
            spot.disabled_move = 0
        elif volatile in (Volatile.PROTOSYNTHESIS, Volatile.QUARK_DRIVE):
            spot.boosted_stat, spot.boosted_by_item = 0, False


@compiled(cold=True)
def _sketch(view: View, place: int, move: int) -> None:
    seen = member_at(view, place)
    for slot in range(MOVE_SLOTS):
        if seen.moves[slot] == Move.SKETCH and is_listed_move(move):
            seen.moves[slot], seen.pp_spent[slot] = move, 0


@compiled(cold=True)
def _activate_on_other(view: View, place: int, other: int, record: Record, fields: Fields) -> None:
    effect, detail = effect_in(fields), name_in(fields)
    if effect == Move.SKILL_SWAP:
        swap_abilities(view, place, other, record)
    elif fields.first[Token.ABILITY_TAG]:  # Mummy and its like
        change_ability(view, other, effect, fields.first[Token.ABILITY_TAG])
    elif effect == Ability.FOREWARN:
        reveal_move(view, other, detail, 0)
    elif effect == Ability.SYMBIOSIS:
        reveal_item(view, place, detail)
        give_item(view, other, member_at(view, place).item)
        give_item(view, place, 0)
    elif effect == Ability.COMMANDER:
        view.spots[place].volatiles[Volatile.COMMANDING], view.spots[other].volatiles[Volatile.COMMANDED] = 1, 1
    elif effect == Move.LOCK_ON:
        view.spots[place].volatiles[Volatile.LOCK_ON] = 1
    elif is_listed_move(effect) and DEX.moves[effect].hit_effect.condition == Cond.PARTIALLY_TRAPPED:
        spot = view.spots[place]
        spot.volatiles[Volatile.PARTIALLY_TRAPPED], spot.binder, spot.binding_move = 1, other + 1, effect


@compiled
def on_activate(view: View, place: int, record: Record, fields: Fields) -> None:
    spot, effect, detail = view.spots[place], effect_in(fields), name_in(fields)
    other = occupied_place(view, fields.first[Token.MON] or fields.first[Token.OF])
    reveal_effect(view, place, effect if is_ability(effect) else fields.first[Token.TITLED])
    if effect == Cond.TRAPPED or word_in(fields) == Word.TRAPPED:
        # Jaw Lock holds its user too.
        spot.volatiles[Volatile.TRAPPED], spot.trapper = 1, spot.last_target if view.mover == place + 1 else view.mover
    elif effect == Cond.CONFUSION:
        spot.confused_turns = counted(spot.confused_turns)
    elif effect in (Move.PROTECT, Move.MAX_GUARD) and view.mover:
        fail_move(view.spots[view.mover - 1])
    elif effect == Move.FEINT or word_in(fields) == Word.BROKEN:
        spot.volatiles[Volatile.PROTECT], spot.protects = 0, 0
    elif effect in (Ability.PROTOSYNTHESIS, Ability.QUARK_DRIVE):
        spot.boosted_by_item = word_in(fields) == Word.FROMITEM
    elif effect == Move.SUBSTITUTE:
        spot.substitute_hit = True
    elif effect in (Ability.DISGUISE, Ability.ICE_FACE):
        spot.face_takes_hit = spot.species != Species.EISCUE_NOICE
    elif effect == Ability.DANCER:
        spot.dancing = True
    elif effect == Move.POLTERGEIST:
        reveal_item(view, place, detail)
    elif effect in (Move.SPITE, Move.EERIE_SPELL):
        reveal_move(view, place, name_at(record, 2), number_in(fields))
    elif effect == Item.LEPPA_BERRY:
        reveal_move(view, place, detail, -_LEPPA_PP)
    elif effect == Move.MIMIC and is_listed_move(detail):
        spot.mimicked_move = detail
    elif effect == Move.SKETCH:
        _sketch(view, place, detail)
    elif effect == Move.GRAVITY:
        spot.volatiles[Volatile.MAGNET_RISE], spot.volatiles[Volatile.TWO_TURN_MOVE] = 0, 0
    elif other != NOWHERE:
        _activate_on_other(view, place, other, record, fields)
