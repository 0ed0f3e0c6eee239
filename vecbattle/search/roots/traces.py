"""Public facts that a root needs and no observation does, kept apart so that training does not pay for them."""

from enum import IntEnum
from typing import Annotated

from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Type
from vecbattle.dex.layout import Category, Target
from vecbattle.dex.tables import DEX
from vecbattle.engine.state.battle import MAX_SLOTS
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, UNSET
from vecbattle.engine.state.queries import is_berry
from vecbattle.engine.state.records import Line, Record, Token, Word
from vecbattle.jit import I8, I16, I32, U8, U32, Array, Flag, Struct, clear, compiled, copy, inlined, scratch
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.effect_ids import ABSENT, MEANINGS
from vecbattle.tracking.fields import (
    NOWHERE,
    Fields,
    cause_in,
    effect_in,
    has_word,
    name_in,
    occupied_place,
    read_fields,
    word_in,
)
from vecbattle.tracking.state import PLACES, SideCondition, View, Volatile, member_at

_ONCE = (Ability.INTREPID_SWORD, Ability.DAUNTLESS_SHIELD, Ability.SUPERSWEET_SYRUP)  # in order of their bits
_ABSORBING = (
    *(Ability.WATER_ABSORB, Ability.VOLT_ABSORB, Ability.EARTH_EATER, Ability.DRY_SKIN, Ability.FLASH_FIRE),
    *(Ability.SAP_SIPPER, Ability.STORM_DRAIN, Ability.LIGHTNING_ROD, Ability.MOTOR_DRIVE, Ability.WELL_BAKED_BODY),
    Ability.WIND_RIDER,
)


class Sign(IntEnum):
    """Bits for what a Pokémon has done that speaks against some items."""

    CHANGED_MOVES, DEALT_DAMAGE, ENDED_TURN_HURT, ENDED_TURN_HEALTHY, HIT_HAZARDS = 1, 2, 4, 8, 16


class Loan(Struct):
    """An ability that is not the Pokémon's own. All 0 for none."""

    ability: I16
    model: U8  # the member that it came from by Transform, counted from 1
    model_side: U8


class Stay(Struct):
    """Forgotten when the Pokémon in a place leaves."""

    loan: Loan
    member: U8
    entry: I16  # how many had come in before it
    syruper: U8  # a place, counted from 1
    types: I16  # 0 unless they were changed
    shown_types: I16  # lines also tell of types that it does not take on
    first_move: I16  # with its present item
    result: I16  # of this turn's move, as an outcome
    last_result: I16
    cud: I16  # the berry that Cud Chew would bring up
    cud_turns: U8
    toxic_stage: I8
    extra_turns: Annotated[Array[I8], len(Volatile)]
    substitute_maker: U8  # a member, counted from 1
    substitute_hit: Flag
    has_tried: Flag  # to move
    hides_type: Flag  # from Transform until it is attacked
    will_loaf: Flag  # if it has Truant
    # This turn.
    has_moved: Flag
    was_hurt: Flag
    face_takes_hit: Flag
    was_raised: Flag
    was_lowered: Flag


class Setter(Struct):
    """Who began something that an item makes last longer."""

    item: I16  # as known at the time
    member: U8
    side: U8


class Career(Struct):
    stellar_spent: U32
    parting_loan: Loan  # when it last left the field
    tera_species: I16  # its forme when it terastallized
    slept_by_ally: Flag
    robbed_when_fainted: Flag
    left_by_fainting: Flag
    signs: U8
    once_used: U8  # as the engine counts them


class Camp(Struct):
    hazards: I32  # each `SideCondition` plus 1 in four bits, oldest lowest
    setters: Annotated[Array[Setter], len(SideCondition)]


class Traces(Struct):
    stays: Annotated[Array[Stay], PLACES]
    careers: Annotated[Array[Career], 2 * TEAM_SIZE]  # by side, then member
    camps: Annotated[Array[Camp], 2]
    weather_setter: Setter
    terrain_setter: Setter
    fainted_this_turn: Annotated[Array[Flag], 2]
    fainted_last_turn: Annotated[Array[Flag], 2]
    unmaskings: Annotated[Array[I16], 2]  # of each side's Illusions
    entries: I16
    actor: U8  # the place, counted from 1, whose move is under way
    turn_is_open: Flag  # it has begun, and its end has not come


@inlined
def _career_at(traces: Traces, view: View, place: int) -> Career:
    return traces.careers[place // MAX_SLOTS * TEAM_SIZE + view.spots[place].member - 1]


@inlined
def is_yet_to_move(traces: Traces, view: View, place: int) -> bool:
    spot = view.spots[place]
    return traces.turn_is_open and spot.standing and spot.turns > 0 and not traces.stays[place].has_moved


@compiled
def _begin_turn(traces: Traces, view: View) -> None:
    traces.turn_is_open = True
    copy(traces.fainted_last_turn, traces.fainted_this_turn)
    clear(traces.fainted_this_turn)
    for stay in traces.stays:
        stay.last_result, stay.result, stay.has_moved = stay.result, UNSET, False
        if view.turn > 1:
            stay.was_hurt, stay.was_raised, stay.was_lowered = False, False, False


@compiled
def _end_turn(traces: Traces, view: View) -> None:
    traces.turn_is_open, traces.actor = False, 0
    for place in range(PLACES):
        stay = traces.stays[place]
        stay.toxic_stage, stay.cud_turns = min(15, stay.toxic_stage + 1), max(0, stay.cud_turns - 1)
        if view.spots[place].standing and not view.spots[place].volatiles[Volatile.HEAL_BLOCK]:
            seen, career = member_at(view, place), _career_at(traces, view, place)
            career.signs |= Sign.ENDED_TURN_HURT * int(seen.percent < 100)
            career.signs |= Sign.ENDED_TURN_HEALTHY * int(not seen.status)


@compiled
def _arrive(traces: Traces, place: int, cause: int) -> None:
    stay, before = traces.stays[place], scratch(Stay)
    copy(before, stay)
    if stay.member:
        copy(traces.careers[place // MAX_SLOTS * TEAM_SIZE + stay.member - 1].parting_loan, stay.loan)
    clear(stay)
    stay.result, stay.last_result, stay.entry = UNSET, UNSET, traces.entries
    traces.entries += 1
    if cause in (Move.BATON_PASS, Move.SHED_TAIL):
        stay.substitute_maker, stay.substitute_hit = before.substitute_maker, before.substitute_hit
        copy(stay.extra_turns, before.extra_turns)


@compiled
def _note_setter(setter: Setter, view: View, fields: Fields) -> None:
    place = occupied_place(view, fields.first[Token.OF]) if fields.first[Token.OF] else view.mover - 1
    clear(setter)
    if place != NOWHERE and view.spots[place].member:
        setter.item, setter.member = member_at(view, place).item, view.spots[place].member
        setter.side = place // MAX_SLOTS


@compiled
def _on_side_condition(camp: Camp, view: View, fields: Fields, starts: bool) -> None:
    condition = MEANINGS.of[effect_in(fields)].side_condition
    if condition >= SideCondition.REFLECT:
        _note_setter(camp.setters[condition], view, fields)
    elif condition != ABSENT:
        hazards, kept, shift, wanted = camp.hazards, 0, 0, starts
        while hazards:
            if hazards & 15 != condition + 1 or starts:
                kept, shift, wanted = (
                    kept | (hazards & 15) << shift,
                    shift + 4,
                    wanted and hazards & 15 != condition + 1,
                )
            hazards >>= 4
        camp.hazards = kept | (condition + 1) * int(wanted) << shift


@compiled
def _about_field(traces: Traces, view: View, line: int, fields: Fields) -> None:
    if line == Line.TURN:
        _begin_turn(traces, view)
    elif line == Line.UPKEEP:
        _end_turn(traces, view)
    elif line == Line.WEATHER and word_in(fields) != Word.UPKEEP:
        _note_setter(traces.weather_setter, view, fields)
    elif line == Line.FIELDSTART and MEANINGS.of[effect_in(fields)].terrain:
        _note_setter(traces.terrain_setter, view, fields)
    elif line in (Line.SIDESTART, Line.SIDEEND):
        _on_side_condition(traces.camps[fields.first[Token.SIDE] & 1], view, fields, line == Line.SIDESTART)
    elif (
        line == Line.MESSAGE and traces.actor and DEX.moves[view.last_move].category == Category.STATUS
    ):  # Sleep Clause
        traces.stays[traces.actor - 1].result = FAILED
    elif line == Line.BLANK:
        traces.actor = 0
    elif line == Line.SWAPSIDECONDITIONS:
        held = scratch(Camp)
        copy(held, traces.camps[0])
        copy(traces.camps[0], traces.camps[1])
        copy(traces.camps[1], held)


@inlined
def _try_to_move(stay: Stay, result: int) -> None:
    stay.has_moved, stay.has_tried, stay.result = True, True, result


@compiled
def _on_move(traces: Traces, view: View, place: int, fields: Fields) -> None:
    stay, move = traces.stays[place], name_in(fields)
    cause = cause_in(fields) or (Ability.DANCER if move != view.spots[place].last_move else 0)
    if cause != Ability.MAGIC_BOUNCE:
        stay.result, traces.actor = OK, place + 1
    elif traces.actor:
        traces.stays[traces.actor - 1].result, stay.result, traces.actor = FAILED, OK, place + 1
    if cause in (0, Cond.LOCKED_MOVE):
        _try_to_move(stay, OK)
        stay.will_loaf = True
        if move != Move.STRUGGLE:
            stay.first_move = stay.first_move or move
            _career_at(traces, view, place).signs |= Sign.CHANGED_MOVES * int(move != stay.first_move)
    elif cause == Ability.DANCER:
        stay.has_tried, stay.first_move = True, stay.first_move or move


@compiled
def _on_start(traces: Traces, view: View, place: int, fields: Fields) -> None:
    stay, volatile = traces.stays[place], MEANINGS.of[effect_in(fields)].volatile
    waiting = is_yet_to_move(traces, view, place)
    if volatile == Volatile.SUBSTITUTE:
        stay.substitute_maker, stay.substitute_hit = view.spots[place].member, False
    elif volatile in (Volatile.TAUNT, Volatile.ENCORE):
        stay.extra_turns[volatile] = int(not waiting and view.spots[place].turns > 0)
    elif volatile == Volatile.SYRUP_BOMB:
        stay.syruper = traces.actor
    elif volatile == Volatile.DISABLE:
        stay.extra_turns[volatile] = -int(waiting or view.mover == place + 1)


@compiled
def _on_damage(traces: Traces, view: View, place: int, cause: int) -> None:
    if cause in (Move.STEALTH_ROCK, Move.SPIKES):
        _career_at(traces, view, place).signs |= Sign.HIT_HAZARDS
    elif cause == Cond.CONFUSION:
        _try_to_move(traces.stays[place], FAILED)
        traces.stays[place].will_loaf = True
    elif not cause and view.mover not in (0, place + 1) and view.spots[view.mover - 1].member:
        user, career = member_at(view, view.mover - 1), _career_at(traces, view, view.mover - 1)
        career.signs, traces.stays[place].hides_type = career.signs | Sign.DEALT_DAMAGE, False
        if user.terastallized and user.tera_type == Type.STELLAR and not DEX.species[user.species].battle_only:
            is_blast = view.last_move == Move.TERA_BLAST
            career.stellar_spent |= 1 << (Type.STELLAR if is_blast else DEX.moves[view.last_move].type)
    stay, is_cost = traces.stays[place], not cause and view.mover == place + 1
    stay.was_hurt, stay.face_takes_hit = stay.was_hurt or not (is_cost or stay.face_takes_hit), False


@compiled
def _about_active(traces: Traces, view: View, place: int, record: Record, fields: Fields) -> None:
    stay, line, cause, effect = traces.stays[place], record.line, cause_in(fields), effect_in(fields)
    if line in (Line.SWITCH, Line.DRAG, Line.FAINT):
        _arrive(traces, place, cause)
        _career_at(traces, view, place).left_by_fainting = line == Line.FAINT
        traces.actor = traces.actor if line == Line.FAINT else 0
        traces.fainted_this_turn[place // MAX_SLOTS] |= line == Line.FAINT
    elif line == Line.MOVE:
        _on_move(traces, view, place, fields)
    elif line == Line.CANT and not fields.first[Token.OF]:
        recharging = word_in(fields) == Word.RECHARGE
        _try_to_move(stay, BLOCKED if recharging else FAILED)
        if effect not in (Cond.SLEEP, Cond.FREEZE):
            stay.will_loaf = effect != Ability.TRUANT and not recharging
    elif line == Line.DAMAGE:
        _on_damage(traces, view, place, cause)
    elif line in (Line.BOOST, Line.SETBOOST, Line.UNBOOST) and fields.first[Token.NUMBER]:
        stay.was_raised |= line != Line.UNBOOST
        stay.was_lowered |= line == Line.UNBOOST
    elif line == Line.START:
        _on_start(traces, view, place, fields)
    elif line == Line.STATUS:
        stay.toxic_stage = -int(cause == Item.TOXIC_ORB)  # the orb acts after the turn's poison
        _career_at(traces, view, place).slept_by_ally = cause != 0 and traces.actor == (place ^ 1) + 1
    elif line == Line.TRANSFORM or (line == Line.ITEM and cause not in (0, Ability.FRISK)):
        stay.first_move, stay.hides_type = 0, stay.hides_type or line == Line.TRANSFORM
        _career_at(traces, view, place).robbed_when_fainted, victim = False, view.spots[place].last_target - 1
        if cause == Ability.MAGICIAN and victim != NOWHERE and view.spots[victim].member:
            _career_at(traces, view, victim).robbed_when_fainted = not view.spots[victim].standing
    elif line == Line.ENDITEM and has_word(record, Word.EAT) and is_berry(effect):
        stay.cud, stay.cud_turns = effect, 0 if stay.cud_turns else 1 + int(traces.turn_is_open)
    elif line == Line.ACTIVATE and effect == Move.SUBSTITUTE:
        stay.substitute_hit = True
    elif line == Line.ACTIVATE and effect in (Ability.DISGUISE, Ability.ICE_FACE):
        stay.face_takes_hit = view.spots[place].species != Species.EISCUE_NOICE
    elif line == Line.TERASTALLIZE:
        _career_at(traces, view, place).tera_species = view.spots[place].species
    elif line == Line.REPLACE:
        traces.unmaskings[place // MAX_SLOTS] += 1
    elif line == Line.ABILITY:
        for bit in range(len(_ONCE)):
            _career_at(traces, view, place).once_used |= int(effect == _ONCE[bit]) << bit


@inlined
def _note_failure(user: Stay, view: View, line: int, fields: Fields, place: int, about_user: bool) -> None:
    effect, move = effect_in(fields), DEX.moves[view.last_move]
    has_decoy = view.slots == 1 and view.spots[place ^ MAX_SLOTS].volatiles[Volatile.SUBSTITUTE] > 0
    hinders = move.category == Category.STATUS and move.target == Target.NORMAL and not move.bypass_sub
    if line == Line.FAIL and about_user and has_decoy and hinders:
        user.result = BLOCKED
    elif line == Line.ACTIVATE and effect in (Move.PROTECT, Move.PSYCHIC_TERRAIN):
        user.result = BLOCKED if effect == Move.PROTECT else FAILED
    elif line in (Line.MISS, Line.IMMUNE) or (line == Line.FAIL and word_in(fields) != Word.UNBOOST):
        user.result = FAILED
    elif line == Line.CANT and fields.first[Token.OF]:
        user.result = FAILED
    elif not about_user and line in (Line.HEAL, Line.ABILITY, Line.START):
        user.result = FAILED if (cause_in(fields) or effect) in _ABSORBING else user.result


@inlined
def _keep_up(stay: Stay, view: View, place: int, record: Record) -> None:
    spot = view.spots[place]
    stay.member, stay.loan.ability = spot.member, spot.ability * int(spot.changed_ability)
    stay.loan.model, stay.loan.model_side = spot.model, spot.model_side
    only_said = record.line == Line.START and (has_word(record, Word.SILENT) or member_at(view, place).terastallized)
    if spot.types != stay.shown_types and not only_said:
        stay.types = spot.types
    stay.shown_types = spot.types


@compiled
def trace_record(traces: Traces, view: View, record: Record) -> None:
    """The view has just read this record."""
    fields = scratch(Fields)
    read_fields(fields, record)
    place = occupied_place(view, fields.subject)
    if place != NOWHERE and record.line == Line.SWAP and view.slots > 1:
        held = scratch(Stay)
        copy(held, traces.stays[place])
        copy(traces.stays[place], traces.stays[place ^ 1])
        copy(traces.stays[place ^ 1], held)
    elif place != NOWHERE:
        _about_active(traces, view, place, record, fields)
        _keep_up(traces.stays[place], view, place, record)
        if traces.actor:
            _note_failure(traces.stays[traces.actor - 1], view, record.line, fields, place, traces.actor == place + 1)
    elif not fields.subject:
        _about_field(traces, view, record.line, fields)
