"""The details that take work on the commonest lines: how moves went, and clues to items. Environments skip them."""

from vecbattle.dex.ids import Ability, Cond, Item, Move, Type
from vecbattle.dex.layout import Category, Target
from vecbattle.dex.tables import DEX
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, UNSET
from vecbattle.engine.state.queries import is_berry
from vecbattle.engine.state.records import Line, Record, Token, Word
from vecbattle.jit import compiled, inlined
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.fields import (
    Fields,
    cause_in,
    effect_in,
    has_word,
    name_in,
    occupied_place,
    read_fields,
    word_in,
)
from vecbattle.tracking.places import NOWHERE, each_place, first_foe, is_singles, side_at, team_at
from vecbattle.tracking.state import ItemClue, SlotFacts, View, Volatile, member_at

_ABSORBING = (
    *(Ability.WATER_ABSORB, Ability.VOLT_ABSORB, Ability.EARTH_EATER, Ability.DRY_SKIN, Ability.FLASH_FIRE),
    *(Ability.SAP_SIPPER, Ability.STORM_DRAIN, Ability.LIGHTNING_ROD, Ability.MOTOR_DRIVE, Ability.WELL_BAKED_BODY),
    Ability.WIND_RIDER,
)


@inlined
def is_yet_to_move(view: View, spot: SlotFacts) -> bool:
    return view.turn_is_open and spot.standing and spot.turns > 0 and not spot.has_moved


@inlined
def _begin_turn(view: View) -> None:
    view.turn_is_open = True
    for team in view.teams:
        team.fainted_last_turn, team.fainted_this_turn = team.fainted_this_turn, False
    for spot in view.spots:
        spot.last_result, spot.result, spot.has_moved = spot.result, UNSET, False
        if view.turn > 1:
            spot.was_hurt, spot.was_raised, spot.was_lowered = False, False, False


@inlined
def _end_turn(view: View) -> None:
    view.turn_is_open, view.actor = False, 0
    for place in each_place(view):
        spot = view.spots[place]
        spot.toxic_stage, spot.cud_turns = min(15, spot.toxic_stage + 1), max(0, spot.cud_turns - 1)
        if spot.standing and not spot.volatiles[Volatile.HEAL_BLOCK]:
            seen = member_at(view, place)
            seen.clues |= ItemClue.ENDED_TURN_HURT * int(seen.percent < 100)
            seen.clues |= ItemClue.ENDED_TURN_HEALTHY * int(not seen.status)


@inlined
def _on_move(view: View, place: int, fields: Fields) -> None:
    spot, move = view.spots[place], name_in(fields) or fields.first[Token.Z_NAME]
    cause = cause_in(fields) or (Ability.DANCER if move != spot.last_move else 0)
    if cause == Ability.MAGIC_BOUNCE and view.actor:
        view.spots[view.actor - 1].result = FAILED
    if cause != Ability.MAGIC_BOUNCE or view.actor:
        spot.result, view.actor = OK, place + 1
    if cause in (0, Cond.LOCKED_MOVE):
        spot.has_moved, spot.has_tried, spot.will_loaf = True, True, True
        if move != Move.STRUGGLE:
            spot.first_move = spot.first_move or move
            member_at(view, place).clues |= ItemClue.CHANGED_MOVES * int(move != spot.first_move)
    elif cause == Ability.DANCER:
        spot.has_tried, spot.first_move = True, spot.first_move or move


@inlined
def _on_damage(view: View, place: int, cause: int) -> None:
    spot, is_cost = view.spots[place], not cause and view.mover == place + 1
    if cause in (Move.STEALTH_ROCK, Move.SPIKES):
        member_at(view, place).clues |= ItemClue.HIT_HAZARDS
    elif cause == Cond.CONFUSION:
        spot.has_moved, spot.has_tried, spot.will_loaf, spot.result = True, True, True, FAILED
    elif not cause and view.mover not in (0, place + 1) and view.spots[view.mover - 1].member:
        user = member_at(view, view.mover - 1)
        user.clues, spot.hides_type = user.clues | ItemClue.DEALT_DAMAGE, False
        if user.terastallized and user.tera_type == Type.STELLAR and not DEX.species[user.species].battle_only:
            is_blast = view.last_move == Move.TERA_BLAST
            user.stellar_spent |= 1 << (Type.STELLAR if is_blast else DEX.moves[view.last_move].type)
    spot.was_hurt, spot.face_takes_hit = spot.was_hurt or not (is_cost or spot.face_takes_hit), False


@inlined
def _about_active(view: View, place: int, record: Record, fields: Fields) -> None:
    spot, line, cause, effect = view.spots[place], record.line, cause_in(fields), effect_in(fields)
    volatile = MEANINGS.of[effect].volatile
    if line in (Line.SWITCH, Line.DRAG, Line.FAINT):
        spot.result, spot.last_result, spot.entry, view.entries = UNSET, UNSET, view.entries, view.entries + 1
        member_at(view, place).left_by_fainting = line == Line.FAINT
        team_at(view, place).fainted_this_turn |= line == Line.FAINT
        view.actor = view.actor if line == Line.FAINT else 0
    elif line == Line.MOVE:
        _on_move(view, place, fields)
    elif line == Line.CANT and not fields.first[Token.OF]:
        recharging = word_in(fields) == Word.RECHARGE
        spot.has_moved, spot.has_tried, spot.result = True, True, BLOCKED if recharging else FAILED
        if effect not in (Cond.SLEEP, Cond.FREEZE):
            spot.will_loaf = effect != Ability.TRUANT and not recharging
    elif line == Line.DAMAGE:
        _on_damage(view, place, cause)
    elif line in (Line.BOOST, Line.SETBOOST, Line.UNBOOST) and fields.first[Token.NUMBER]:
        spot.was_raised |= line != Line.UNBOOST
        spot.was_lowered |= line == Line.UNBOOST
    elif line == Line.START and volatile in (Volatile.TAUNT, Volatile.ENCORE):
        spot.extra_turns[volatile] = int(not is_yet_to_move(view, spot) and spot.turns > 0)
    elif line == Line.START and volatile == Volatile.DISABLE:
        spot.extra_turns[volatile] = -int(is_yet_to_move(view, spot) or view.mover == place + 1)
    elif line == Line.STATUS:
        spot.toxic_stage = -int(cause == Item.TOXIC_ORB)  # the orb acts after the turn's poison
        by_side = view.actor not in (0, place + 1) and side_at(view, view.actor - 1) == side_at(view, place)
        member_at(view, place).slept_by_ally = cause != 0 and by_side
    elif line == Line.ENDITEM and has_word(record, Word.EAT) and is_berry(effect):
        spot.cud, spot.cud_turns = effect, 0 if spot.cud_turns else 1 + int(view.turn_is_open)


@inlined
def _note_failure(view: View, place: int, line: int, fields: Fields) -> None:
    user, about_user = view.spots[view.actor - 1], view.actor == place + 1
    effect, move = effect_in(fields), DEX.moves[view.last_move]
    has_decoy = is_singles(view) and view.spots[first_foe(view, place)].volatiles[Volatile.SUBSTITUTE] > 0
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


@compiled(cold=True)
def track_details(view: View, record: Record, fields: Fields) -> None:
    """The rest of the tracker has just read this record."""
    read_fields(fields, record)
    line, place = record.line, occupied_place(view, fields.subject)
    if place != NOWHERE:
        _about_active(view, place, record, fields)
        if view.actor:
            _note_failure(view, place, line, fields)
    elif line == Line.TURN:
        _begin_turn(view)
    elif line == Line.UPKEEP:
        _end_turn(view)
    elif line == Line.BLANK:
        view.actor = 0
    elif word_in(fields) == Word.SLEEP_CLAUSE and view.actor and DEX.moves[view.last_move].category == Category.STATUS:
        view.spots[view.actor - 1].result = FAILED
