"""Finds the points of a log at which players were asked, and what the later lines show of each answer."""

from typing import Annotated

from vecbattle.datasets.lines import ParsedLine, ParsedLog, track_line
from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import FIRST_CONDITION, FIRST_ITEM, RECHARGE, Ability, Cond, Item, Move, Type
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import MAX_SLOTS, Gimmick, Phase
from vecbattle.engine.state.records import Line, Record, Token, Word
from vecbattle.jit import I8, I16, I32, U8, Array, Flag, Pointer, Struct, clear, compiled, inlined, kernel, local
from vecbattle.tracking.abilities_items import reveal_item
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.fields import (
    Fields,
    cause_in,
    effect_in,
    name_at,
    name_in,
    occupied_place,
    place_in,
    read_fields,
    side_in,
    word_in,
)
from vecbattle.tracking.moves import is_listed_move
from vecbattle.tracking.places import NOWHERE, each_ally, each_place, side_at
from vecbattle.tracking.roster import family_in
from vecbattle.tracking.state import PLACES, Status, Terrain, View, Views, Volatile, member_at
from vecbattle.tracking.tracker import reset_views

ANY_AIM, _BOTH_FOES = 0b11111, 0b11000
_EJECTING = (Item.EJECT_BUTTON, Item.EJECT_PACK, Ability.EMERGENCY_EXIT, Ability.WIMP_OUT)


class ShownChoice(Struct):
    """What the log shows of one slot's choice. A *stay* is the number of the line on which a Pokémon came in."""

    stay: I32  # of who came in, or else of who stood there
    move: I16
    family: I16  # of who came in, or was revived
    gimmick: U8
    aims: U8  # bit `target + 2` for each target that may have been chosen
    target: I8  # the one that the line names
    was_locked: Flag  # the line says that the move goes on
    stayed: Flag  # it did not choose to switch, and any gimmick but a Z-Move would have shown
    owes_recharge: Flag  # in Gen 1, freezing keeps it owed
    must_switch: Flag
    revives: Flag


class Point(Struct):
    choices: Annotated[Array[ShownChoice], PLACES]
    position: I32  # how many lines come before it
    phase: U8
    asked: U8  # a bit for each side


class Findings(Struct):
    """`views` ends up with all that the log reveals."""

    points: Pointer[Array[Point]]
    impostor_moves: Pointer[Array[Flag]]  # by move: whether some set with Illusion has it
    proven: Pointer[Array[Flag]]  # by stay: whether it was surely who it seemed
    count: I32
    lacks_leads: Flag
    views: Views


class _Turn(Struct):
    """What the search for points has to remember."""

    stays: Annotated[Array[I32], PLACES]
    owners: Annotated[Array[U8], PLACES]  # whose choice is still to show in a place: the place it began in, from 1
    point: I32  # of this turn's moves; these three count from 1
    replacing: I32  # the point of replacements that more may join
    blank: I32  # the line that opens a step, if nothing has happened since
    mover: U8  # the owner of the latest line, if that is a chosen move
    # A bit for each place.
    ejected: U8
    instructed: U8
    revived: U8
    recharging: U8
    has_moves: Flag  # the chosen switches are over
    has_swap: Flag
    is_pursuing: Flag  # the latest move is a Pursuit that caught a Pokémon leaving


@inlined
def _add_point(found: Findings, phase: int, position: int) -> Point:
    point, view = found.points[found.count], found.views.public
    found.count += 1
    clear(point)
    point.phase, point.position, point.asked = phase, position, 0 if phase == Phase.SWITCH else 0b11
    for place in each_place(view):
        is_missing = not view.spots[place].member and phase != Phase.TEAM_PREVIEW
        found.lacks_leads |= is_missing or view.teams[side_at(view, place)].size < view.slots
    return point


@inlined
def _choice_of(found: Findings, turn: _Turn, owner: int) -> ShownChoice:
    return found.points[turn.point - 1].choices[owner - 1]


@compiled
def _begin_turn(found: Findings, turn: _Turn, position: int) -> None:
    point, view = _add_point(found, Phase.MOVE, position), found.views.public
    turn.point, turn.has_moves, turn.has_swap, turn.ejected, turn.instructed = found.count, False, False, 0, 0
    for place in each_place(view):
        turn.owners[place] = place + 1 if view.spots[place].standing else 0
        point.choices[place].stay = turn.stays[place]
        if turn.owners[place] and turn.recharging >> place & 1:
            point.choices[place].owes_recharge = member_at(view, place).status == Status.FREEZE


@compiled
def _begin_moves(found: Findings, turn: _Turn) -> None:
    turn.has_moves = True
    for owner in turn.owners:
        if owner:
            _choice_of(found, turn, owner).stayed = True


@compiled
def _replacement(found: Findings, turn: _Turn, place: int, index: int) -> ShownChoice:
    view, side = found.views.public, side_at(found.views.public, place)
    if not turn.replacing or found.points[turn.replacing - 1].choices[place].family:
        _add_point(found, Phase.SWITCH, turn.blank - 1 if turn.blank else index)
        turn.replacing = found.count
    point = found.points[turn.replacing - 1]
    if not point.asked >> side & 1 and not view.spots[place].standing:
        for ally in each_ally(view, place):  # with one Pokémon left for two empty slots, both are asked
            point.choices[ally].must_switch = not view.spots[ally].standing
    point.asked, point.choices[place].must_switch = point.asked | 1 << side, True
    return point.choices[place]


@compiled
def _on_switch(found: Findings, turn: _Turn, place: int, index: int, family: int) -> None:
    view, choice = found.views.public, local(ShownChoice)
    if not view.spots[place].member:
        if found.count and found.points[0].phase == Phase.TEAM_PREVIEW:
            choice = found.points[0].choices[place]
    elif turn.owners[place] and not turn.has_moves and not turn.ejected >> place & 1:
        choice = _choice_of(found, turn, turn.owners[place])
    elif not turn.revived >> place & 1:
        choice = _replacement(found, turn, place, index)
    choice.family, choice.stay = family, index
    turn.ejected, turn.revived = turn.ejected & ~(1 << place), turn.revived & ~(1 << place)


@compiled(cold=True)
def _on_revival(found: Findings, turn: _Turn, side: int, index: int, family: int) -> None:
    """One that is revived where it fainted comes back in with no choice."""
    view = found.views.public
    if not view.mover or side_at(view, view.mover - 1) != side:
        return
    choice = _replacement(found, turn, view.mover - 1, index)
    choice.family, choice.revives, choice.stay, found.proven[index] = family, True, index, True
    for ally in each_ally(view, view.mover - 1):
        if view.spots[ally].member and member_at(view, ally).family == family:
            turn.revived |= 1 << ally


@inlined
def _may_draw_in(view: View, target: int, move: int) -> bool:
    """Gen 3's Lightning Rod does so with no line."""
    abilities = DEX.species[view.spots[target].species].abilities
    has_rod = Ability.LIGHTNING_ROD in (abilities[0], abilities[1])
    return view.spots[target].volatiles[Volatile.FOLLOW_ME] != 0 or (has_rod and DEX.moves[move].type == Type.ELECTRIC)


@compiled
def _note_aim(view: View, turn: _Turn, choice: ShownChoice, place: int, target: int) -> None:
    """A line names whom the move reached, which need not be whom the player chose."""
    choice.aims, move = ANY_AIM, choice.move
    if target == NOWHERE:
        return
    is_foe = side_at(view, target) != side_at(view, place)
    choice.target = (target % MAX_SLOTS + 1) * (1 if is_foe else -1)
    spreads = move == Move.TERA_STARSTORM or (move == Move.EXPANDING_FORCE and view.terrain == Terrain.PSYCHIC_TERRAIN)
    strays = spreads or move in (Move.PURSUIT, Move.CURSE) or DEX.moves[move].smart_target
    if turn.has_swap or strays or _may_draw_in(view, target, move):
        return
    choice.aims = 1 << choice.target + 2
    for other in each_ally(view, target):
        if not view.spots[other].standing:
            choice.aims = _BOTH_FOES if is_foe else ANY_AIM


@compiled(cold=True)
def _reveal_crystal(view: View, place: int, move: int) -> None:
    """No line names it, and the player's own set needs it."""
    for item in range(FIRST_ITEM, FIRST_CONDITION):
        crystal = GIMMICKS.crystals[item]
        is_of_type = crystal.type != 0 and not crystal.base_move and crystal.type == DEX.moves[move].type
        is_general = GIMMICKS.z_moves[crystal.type] == move or not DEX.moves[move].is_z
        if crystal.z_move == move or (is_of_type and is_general):
            reveal_item(view, place, item)


@compiled
def _on_action(found: Findings, turn: _Turn, place: int, record: Record, fields: Fields) -> None:
    """The Pokémon has moved, or tried to, of its own accord."""
    view, owner, cause = found.views.public, turn.owners[place], cause_in(fields)
    move = name_in(fields) or fields.first[Token.Z_NAME] if record.line == Line.MOVE else name_at(record, 2)
    if record.line == Line.CANT and word_in(fields) == Word.RECHARGE:
        move, cause = RECHARGE, Cond.LOCKED_MOVE
    turn.is_pursuing = move == Move.PURSUIT and cause == Move.PURSUIT
    if not turn.is_pursuing:
        _begin_moves(found, turn)
    if record.line == Line.MOVE or effect_in(fields) != Cond.FREEZE:
        turn.recharging &= ~(1 << place)
    if turn.instructed >> place & 1:
        turn.instructed &= ~(1 << place)
        return
    if not owner or not is_listed_move(move):  # Sleep Talk can still follow
        return
    choice, turn.owners[place], turn.mover = _choice_of(found, turn, owner), 0, owner
    goes_on = cause == Cond.LOCKED_MOVE or (cause == move and move not in (Move.PURSUIT, Move.ROUND))
    binds = MECHANICS.binding_stops_moves and DEX.moves[move].self_effect.condition == Cond.PARTIAL_TRAPPING_LOCK
    if goes_on and binds:
        return  # the player may have been shown its moves, and any of them would have come to this
    choice.move, choice.was_locked, choice.stayed = move, goes_on, True
    _note_aim(view, turn, choice, place, place_in(view, fields.first[Token.MON]))
    found.proven[turn.stays[place]] |= move < RECHARGE and not found.impostor_moves[move]
    if choice.gimmick == Gimmick.Z_MOVE:
        _reveal_crystal(view, place, move)


@inlined
def _gimmick_in(line: int, effect: int) -> int:
    if line == Line.START:
        return Gimmick.DYNAMAX if MEANINGS.of[effect].volatile == Volatile.DYNAMAX else Gimmick.NONE
    if line in (Line.MEGA, Line.BURST):
        return Gimmick.MEGA
    return Gimmick.TERA if line == Line.TERASTALLIZE else Gimmick.Z_MOVE if line == Line.ZPOWER else Gimmick.NONE


@compiled
def _about_active(found: Findings, turn: _Turn, place: int, line: int, fields: Fields, mover: int) -> None:
    view, owner, effect = found.views.public, turn.owners[place], effect_in(fields)
    if owner and _gimmick_in(line, effect):
        choice = _choice_of(found, turn, owner)
        choice.gimmick, choice.stayed = _gimmick_in(line, effect), True
    elif line == Line.DAMAGE and cause_in(fields) == Cond.CONFUSION:
        _begin_moves(found, turn)
    elif line == Line.DAMAGE and not cause_in(fields) and view.mover not in (0, place + 1):
        found.proven[turn.stays[place]] = True  # a hit ends an Illusion
    elif line == Line.FAINT:
        turn.owners[place] = owner if MECHANICS.switch_outlives_pursuit and turn.is_pursuing else 0
    elif line == Line.START and effect == Move.ENCORE:
        turn.owners[place] = 0
    elif line == Line.MUSTRECHARGE and MECHANICS.binding_stops_moves:
        turn.recharging |= 1 << place
    elif line == Line.SINGLETURN and effect == Move.INSTRUCT:
        turn.instructed |= 1 << place
    elif line in (Line.ENDITEM, Line.ACTIVATE) and effect in _EJECTING and not cause_in(fields):
        turn.ejected, turn.replacing, turn.blank = turn.ejected | 1 << place, 0, 0
    elif line == Line.ACTIVATE and effect in (Ability.LIGHTNING_ROD, Ability.STORM_DRAIN) and mover:
        _choice_of(found, turn, mover).aims = ANY_AIM
    elif line == Line.SWAP:
        for ally in each_ally(view, place):
            turn.owners[place], turn.owners[ally], turn.has_swap = turn.owners[ally], owner, True
            turn.stays[place], turn.stays[ally] = turn.stays[ally], turn.stays[place]


@inlined
def _read(found: Findings, turn: _Turn, log: ParsedLog, index: int, parsed: ParsedLine, fields: Fields) -> None:
    view, line, mover = found.views.public, parsed.record.line, turn.mover
    read_fields(fields, parsed.record)
    place, turn.mover = occupied_place(view, fields.subject), 0
    if line in (Line.SWITCH, Line.DRAG) and (entered := place_in(view, fields.subject)) != NOWHERE:
        if line == Line.SWITCH:
            _on_switch(found, turn, entered, index, family_in(fields.first[Token.DETAILS]))
        turn.owners[entered], turn.stays[entered], turn.is_pursuing = 0, index, False
        turn.recharging &= ~(1 << entered)
    elif line == Line.HEAL and cause_in(fields) == Move.REVIVAL_BLESSING and parsed.family:
        _on_revival(found, turn, side_in(fields.subject), index, parsed.family)
    is_dancing = place != NOWHERE and view.spots[place].dancing
    if place != NOWHERE:
        view.spots[place].actions = 0  # so that the tracker says whether this line is one
    track_line(view, log, parsed)
    if line == Line.BLANK:
        turn.blank, turn.replacing = index + 1, 0
    elif line in (Line.MOVE, Line.CANT, Line.UPKEEP, Line.TURN):
        turn.blank, turn.replacing = 0, 0
    elif line in (Line.SWITCH, Line.FAINT, Line.DAMAGE):
        turn.blank = 0
    if line == Line.TURN:
        _begin_turn(found, turn, index + 1)
    elif line == Line.UPKEEP:
        _begin_moves(found, turn)
        clear(turn.owners)
    elif line == Line.TEAMPREVIEW and not found.count and view.teams[0].previewed and view.teams[1].previewed:
        _add_point(found, Phase.TEAM_PREVIEW, index + 1)
    elif parsed.sheet and found.count == 1 and not view.spots[0].member:
        found.points[0].position = index + 1
    elif place != NOWHERE and line in (Line.MOVE, Line.CANT):
        if view.spots[place].actions and not is_dancing:
            _on_action(found, turn, place, parsed.record, fields)
    elif place != NOWHERE:
        _about_active(found, turn, place, line, fields, mover)


@inlined
def _shows_nothing(point: Point) -> bool:
    for choice in point.choices:
        if choice.family or choice.stayed:
            return False
    return True


@kernel
def find_points(log: ParsedLog, found: Findings) -> None:
    """`points` and `proven` have room for one a line."""
    turn, fields = local(_Turn), local(Fields)
    reset_views(found.views, log.rules, True)
    for index in range(log.count):
        _read(found, turn, log, index, log.lines[index], fields)
    for team in found.views.public.teams:
        found.lacks_leads |= team.size < log.rules.slots
    if found.count and _shows_nothing(found.points[found.count - 1]):  # a player left instead of choosing
        found.count -= 1
