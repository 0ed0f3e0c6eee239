"""Keeps a battle's views up to date.

An environment lends the battle an empty `Log`, calls `reset_views` before `start_battle`, and calls `digest_log` after
that and after each `commit_choices`. One log can serve every battle of a thread.
"""

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import FIRST_SPECIES, Cond, Move
from vecbattle.engine.state.battle import MAX_SLOTS, Battle
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Line, Log, Record, Token, Word
from vecbattle.jit import clear, compiled, copy, inlined, scratch
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.abilities_items import on_ability, on_end_item, on_item, reveal_cause, reveal_effect
from vecbattle.tracking.conditions import (
    number_in,
    on_activate,
    on_end,
    on_field_condition,
    on_side_condition,
    on_stages,
    on_start,
    on_transform,
    set_stage,
)
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.fields import (
    NOWHERE,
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
from vecbattle.tracking.moves import fail_move, on_cant, on_move
from vecbattle.tracking.own_team import note_request
from vecbattle.tracking.roster import (
    add_member,
    faint,
    find_benched,
    set_details,
    set_health,
    set_status,
    species_in,
    switch_in,
    unmask,
)
from vecbattle.tracking.state import (
    PLACES,
    UNKNOWN_ABILITY,
    SlotFacts,
    Status,
    View,
    Views,
    Volatile,
    counted,
    member_at,
)
from vecbattle.tracking.turns import begin_turn, end_turn

_STAGE_LINES = (
    Line.SETBOOST,
    Line.COPYBOOST,
    Line.SWAPBOOST,
    Line.CLEARBOOST,
    Line.CLEARNEGATIVEBOOST,
    Line.INVERTBOOST,
)


@inlined
def _on_health(view: View, place: int, line: int, fields: Fields) -> None:
    spot, seen, cause = view.spots[place], member_at(view, place), cause_in(fields)
    if line == Line.DAMAGE:
        spot.dancing = False  # it may have hit itself instead
        seen.times_hit = counted(seen.times_hit, int(not cause and view.mover != place + 1))
        spot.toxic_turns = counted(spot.toxic_turns, int(cause == Cond.POISON and seen.status == Status.TOXIC))
    elif cause in (Move.HEALING_WISH, Move.LUNAR_DANCE):
        view.teams[place // MAX_SLOTS].pending[place % MAX_SLOTS].healing_move = 0
        if cause == Move.LUNAR_DANCE:
            clear(seen.pp_spent)
    set_health(view, seen, fields.first[Token.HEALTH])


@compiled(cold=True)
def _trade_places(view: View, place: int) -> None:
    held = scratch(SlotFacts)
    copy(held, view.spots[place])
    copy(view.spots[place], view.spots[place ^ 1])
    copy(view.spots[place ^ 1], held)
    view.mover = (place ^ 1) + 1
    # Leech Seed feeds a place, while the other holds are a Pokémon's.
    for other in range(PLACES):
        spot = view.spots[other]
        spot.trapper, spot.binder = _traded(spot.trapper, place), _traded(spot.binder, place)
        spot.charmer = _traded(spot.charmer, place)


@inlined
def _traded(holder: int, place: int) -> int:
    return (holder - 1 ^ 1) + 1 if holder - 1 in (place, place ^ 1) else holder


@compiled(cold=True)
def _change_looks(view: View, place: int, line: int, fields: Fields) -> None:
    spot, seen, details = view.spots[place], member_at(view, place), fields.first[Token.DETAILS]
    other = occupied_place(view, fields.first[Token.MON])
    if line == Line.TERASTALLIZE and fields.first[Token.TYPES]:
        seen.tera_type, seen.terastallized, spot.added_type = fields.first[Token.TYPES], True, 0
        view.teams[place // MAX_SLOTS].used_tera = True
    elif line == Line.FORMECHANGE and name_in(fields) > FIRST_SPECIES:
        spot.species, spot.changed_forme, spot.types, spot.added_type = name_in(fields), True, 0, 0
    elif line == Line.DETAILSCHANGE and details:
        set_details(seen, details)
        spot.species, spot.changed_forme, spot.types, spot.added_type = seen.species, False, 0, 0
        spot.ability = seen.ability = UNKNOWN_ABILITY  # a new forme brings its own
    elif line == Line.REPLACE and details:
        unmask(view, place, details)
    elif line == Line.TRANSFORM and other != NOWHERE:
        on_transform(view, place, other)
    elif line == Line.SWAP and view.slots > 1:
        _trade_places(view, place)


@inlined
def _about_active(view: View, place: int, record: Record, fields: Fields) -> None:
    line, spot = record.line, view.spots[place]
    if line == Line.MOVE:
        on_move(view, place, fields)
    elif line in (Line.DAMAGE, Line.HEAL, Line.SETHP):
        _on_health(view, place, line, fields)
    elif line in (Line.BOOST, Line.UNBOOST):
        stat, stages = fields.first[Token.STAT], number_in(fields)
        set_stage(spot, stat, spot.boosts[stat] + (stages if line == Line.BOOST else -stages))
    elif line == Line.FAINT:
        faint(view, place)
    elif line in (Line.FAIL, Line.MISS, Line.IMMUNE):
        if view.mover and word_in(fields) != Word.UNBOOST:
            fail_move(view.spots[view.mover - 1])
    elif line in (Line.STATUS, Line.CURESTATUS):
        seen = member_at(view, place)
        set_status(seen, MEANINGS.of[name_in(fields)].status if line == Line.STATUS and seen.percent else Status.NONE)
        seen.rested, spot.toxic_turns = cause_in(fields) == Move.REST, 0
    elif line in (Line.START, Line.SINGLETURN, Line.SINGLEMOVE):
        on_start(view, place, record, fields)
    elif line == Line.END:
        on_end(view, place, record, fields)
    elif line == Line.ACTIVATE:
        on_activate(view, place, record, fields)
    elif line == Line.ABILITY:
        on_ability(view, place, record, fields)
    elif line == Line.ITEM:
        on_item(view, place, fields)
    elif line == Line.ENDITEM:
        on_end_item(view, place, record, fields)
    elif line == Line.CANT:
        reveal_effect(view, place, fields.first[Token.TITLED])
        if not fields.first[Token.OF]:  # or else it names who stopped another's move
            on_cant(view, place, effect_in(fields), name_at(record, 2))
    elif line == Line.BLOCK:
        reveal_effect(view, occupied_place(view, fields.first[Token.OF] or fields.subject), fields.first[Token.TITLED])
    elif line in (Line.PREPARE, Line.ANIM):
        spot.volatiles[Volatile.TWO_TURN_MOVE] = int(line == Line.PREPARE)
    elif line == Line.MUSTRECHARGE:
        spot.volatiles[Volatile.MUST_RECHARGE] = 1
    elif line == Line.ENDABILITY:
        spot.volatiles[Volatile.GASTRO_ACID] = 1
    elif line in _STAGE_LINES:
        on_stages(view, place, record, fields)
    else:
        _change_looks(view, place, line, fields)


@compiled(cold=True)
def _about_benched(view: View, names: Battle, line: int, fields: Fields) -> None:
    side, family = side_in(fields.subject), family_of(names.mons[(fields.subject & 15) - 1].build.species)
    team, status = view.teams[side], MEANINGS.of[name_in(fields)].status
    member = find_benched(view, side, family, line != Line.CURESTATUS, status if line == Line.CURESTATUS else 0)
    if line == Line.HEAL:
        team.fainted = max(0, team.fainted - 1)
    if member and line == Line.HEAL:
        set_health(view, team.members[member - 1], fields.first[Token.HEALTH])
    elif member and line == Line.CURESTATUS:
        set_status(team.members[member - 1], Status.NONE)
    elif member and fields.first[Token.DETAILS]:
        team.members[member - 1].species = species_in(fields.first[Token.DETAILS])


@compiled
def _about_field(view: View, line: int, fields: Fields) -> None:
    if line == Line.WEATHER:
        if word_in(fields) != Word.UPKEEP:
            view.weather = MEANINGS.of[name_in(fields)].weather
            view.weather_clock = int(view.weather != 0)
    elif line in (Line.SIDESTART, Line.SIDEEND):
        on_side_condition(view.teams[fields.first[Token.SIDE] & 1], effect_in(fields), line == Line.SIDESTART)
    elif line in (Line.FIELDSTART, Line.FIELDACTIVATE, Line.FIELDEND):
        on_field_condition(view, effect_in(fields), line != Line.FIELDEND)
    elif line == Line.CLEARALLBOOST:
        for place in range(PLACES):
            clear(view.spots[place].boosts)
    elif line == Line.SWAPSIDECONDITIONS:
        first, second = view.teams[0].conditions, view.teams[1].conditions
        for condition in range(len(first)):
            first[condition], second[condition] = second[condition], first[condition]
    elif line == Line.TEAMSIZE:
        view.teams[fields.first[Token.PLAYER_ID] & 1].size = max(1, min(number_in(fields), TEAM_SIZE))
    elif line == Line.POKE and fields.first[Token.PREVIEW]:
        team = view.teams[fields.first[Token.PLAYER_ID] & 1]
        team.previewed, team.size = True, min(team.count + 1, TEAM_SIZE)
        add_member(team, _as_previewed(fields.first[Token.PREVIEW]))


@inlined
def _as_previewed(details: int) -> int:
    """A record holds more than its line prints: shininess, and formes that preview hides."""
    return MEANINGS.previewed_as[species_in(details)] | details & 0x1FFFE000


@inlined
def _digest_record(view: View, names: Battle, record: Record, fields: Fields) -> None:
    read_fields(fields, record)
    line, place = record.line, occupied_place(view, fields.subject)
    if line in (Line.SWITCH, Line.DRAG):
        if fields.subject >> 4 and fields.first[Token.DETAILS]:
            details, health = fields.first[Token.DETAILS], fields.first[Token.HEALTH]
            switch_in(view, place_in(fields.subject), details, health, cause_in(fields))
        return
    if fields.first[Token.FROM]:
        reveal_cause(view, line, place, fields)
    if place != NOWHERE:
        _about_active(view, place, record, fields)
    elif not fields.subject:
        _about_field(view, line, fields)
    elif line in (Line.HEAL, Line.CURESTATUS, Line.DETAILSCHANGE):
        _about_benched(view, names, line, fields)


@compiled
def track_records(view: View, log: Log, names: Battle) -> None:
    """Reads the log and empties it. All that it asks of `names` is the species that a benched Pokémon is named for."""
    fields = scratch(Fields)
    for index in range(log.count):
        record = log.records[index]
        line = record.line
        if line == Line.TURN:
            begin_turn(view, record.tokens[0] & 0xFFFF if record.count else 0)
        elif line == Line.UPKEEP:
            end_turn(view)
        elif line > Line.TIME and line not in (Line.SUPEREFFECTIVE, Line.RESISTED, Line.CRIT):
            _digest_record(view, names, record, fields)
    log.count, log.move_line = 0, 0


@compiled
def reset_views(views: Views, rules: Rules) -> None:
    clear(views)
    views.public.slots, views.public.exact_hp = rules.slots, rules.exact_hp


@compiled
def track_log(views: Views, battle: Battle, log: Log) -> None:
    """Tells both players what has happened, and empties the log."""
    track_records(views.public, log, battle)
    for player in range(2):
        note_request(views, battle, player)
