"""Keeps a view up to date, from the engine's records or from those that `protocol/reading_lines.py` parses.

An environment gives the battle an empty `Log`, calls `reset_views` before `start_battle`, and calls `track_log` after
that and after each `commit_choices`. One log can serve every battle of a thread.
"""

from vecbattle.dex.formats import Preview, Rules
from vecbattle.dex.ids import FIRST_SPECIES, Cond, Move, Species
from vecbattle.dex.mechanics import HpShown
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Battle, Gimmick, mon_at
from vecbattle.engine.state.groups import first_id
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Line, Log, Record, Token, Word
from vecbattle.jit import clear, compiled, copy, inlined, local, scratch
from vecbattle.tracking.abilities_items import (
    on_ability,
    on_end_item,
    on_item,
    reveal_cause,
    reveal_effect,
    reveal_item,
)
from vecbattle.tracking.bars import as_shown
from vecbattle.tracking.conditions import on_activate, on_end, on_stages, on_start, on_transform, set_stage, set_types
from vecbattle.tracking.details import track_details
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.field import on_field_condition, on_side_condition, on_weather, swap_side_conditions
from vecbattle.tracking.fields import (
    Fields,
    cause_in,
    effect_in,
    name_at,
    name_in,
    number_in,
    occupied_place,
    place_in,
    read_fields,
    read_plain_fields,
    side_in,
    word_in,
)
from vecbattle.tracking.illusions import unmask
from vecbattle.tracking.moves import fail_move, on_cant, on_move
from vecbattle.tracking.own_team import note_request
from vecbattle.tracking.places import NOWHERE, each_place, pending_at, place_of, side_at, team_at
from vecbattle.tracking.prefetching import prefetch_part, prefetch_rest
from vecbattle.tracking.roster import (
    add_member,
    cure_team,
    faint,
    find_benched,
    set_details,
    set_health,
    set_status,
    species_in,
    switch_in,
    unseen_ability,
)
from vecbattle.tracking.state import SlotFacts, Status, View, Views, Volatile, counted, member_at
from vecbattle.tracking.turns import begin_turn, end_turn

_STAGE_LINES = (
    Line.SETBOOST,
    Line.COPYBOOST,
    Line.SWAPBOOST,
    Line.CLEARBOOST,
    Line.CLEARNEGATIVEBOOST,
    Line.CLEARPOSITIVEBOOST,
    Line.INVERTBOOST,
)


@inlined
def _bind_by_hit(view: View, spot: SlotFacts) -> None:
    if DEX.moves[view.last_move].self_effect.condition == Cond.PARTIAL_TRAPPING_LOCK:
        spot.volatiles[Volatile.PARTIALLY_TRAPPED], spot.binder, spot.binding_move = 1, view.mover, view.last_move


@compiled(cold=True)
def _on_gimmick(view: View, place: int, record: Record) -> None:
    """Each line but Z-Power's names the item, after the species or else first."""
    line = record.line
    if line != Line.PRIMAL:
        gimmick = Gimmick.MEGA if line == Line.MEGA else Gimmick.ULTRA if line == Line.BURST else Gimmick.Z_MOVE
        team_at(view, place).gimmicks_used |= 1 << gimmick
    reveal_item(view, place, name_at(record, 1 if line == Line.PRIMAL else 2))


@inlined
def _on_health(view: View, place: int, line: int, fields: Fields) -> None:
    spot, seen, cause = view.spots[place], member_at(view, place), cause_in(fields)
    if line == Line.DAMAGE:
        spot.dancing = False  # it may have hit itself instead
        seen.times_hit = counted(seen.times_hit, int(not cause and view.mover != place + 1))
        spot.toxic_turns = counted(spot.toxic_turns, int(cause == Cond.POISON and seen.status == Status.TOXIC))
        if MECHANICS.binding_stops_moves and not cause and view.mover not in (0, place + 1):
            _bind_by_hit(view, spot)
    elif cause in (Move.HEALING_WISH, Move.LUNAR_DANCE):
        pending_at(view, place).healing_move = 0
        if cause == Move.LUNAR_DANCE:
            clear(seen.pp_spent)
    set_health(view, seen, fields.first[Token.HEALTH])


@compiled(cold=True)
def _trade_places(view: View, place: int, other: int) -> None:
    held = scratch(SlotFacts)
    copy(held, view.spots[place])
    copy(view.spots[place], view.spots[other])
    copy(view.spots[other], held)
    view.mover = other + 1
    # Leech Seed feeds a place, while the other holds are a Pokémon's.
    for spot in view.spots:
        spot.trapper, spot.binder = _traded(spot.trapper, place, other), _traded(spot.binder, place, other)
        spot.charmer, spot.syruper = _traded(spot.charmer, place, other), _traded(spot.syruper, place, other)


@inlined
def _traded(holder: int, place: int, other: int) -> int:
    return other + 1 if holder == place + 1 else place + 1 if holder == other + 1 else holder


@compiled(cold=True)
def _change_looks(view: View, place: int, line: int, fields: Fields) -> None:
    spot, seen, details = view.spots[place], member_at(view, place), fields.first[Token.DETAILS]
    other = occupied_place(view, fields.first[Token.MON])
    if line == Line.TERASTALLIZE and fields.first[Token.TYPES]:
        seen.tera_type, seen.terastallized, spot.added_type = fields.first[Token.TYPES], True, 0
        team_at(view, place).used_tera, seen.stays_hangry = True, spot.species == Species.MORPEKO_HANGRY
    elif line == Line.FORMECHANGE and name_in(fields) > FIRST_SPECIES:
        spot.species, spot.changed_forme = name_in(fields), True
        set_types(spot, 0, 0)
    elif line == Line.DETAILSCHANGE and details:
        set_details(seen, details)
        set_types(spot, 0, 0)
        spot.species, spot.changed_forme = seen.species, False
        spot.ability = seen.ability = unseen_ability()  # a new forme brings its own
    elif line == Line.REPLACE and details:
        unmask(view, place, details)
        team_at(view, place).unmaskings += 1
    elif line == Line.TRANSFORM and other != NOWHERE:
        on_transform(view, place, other)
    elif line == Line.SWAP and 0 <= number_in(fields) < view.slots:
        _trade_places(view, place, place_of(view, side_at(view, place), number_in(fields)))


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
        if MECHANICS.sleep_ends_recharge and seen.status == Status.SLEEP:
            spot.volatiles[Volatile.MUST_RECHARGE] = 0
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
    elif line in (Line.MEGA, Line.BURST, Line.PRIMAL, Line.ZPOWER):
        _on_gimmick(view, place, record)
    elif line == Line.CURETEAM:
        cure_team(team_at(view, place))
    else:
        _change_looks(view, place, line, fields)


@compiled(cold=True)
def _about_benched(view: View, line: int, fields: Fields, family: int) -> None:
    side = side_in(fields.subject)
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
    team = view.teams[fields.first[Token.PLAYER_ID] % len(view.teams)]
    if line == Line.WEATHER:
        if word_in(fields) != Word.UPKEEP:
            on_weather(view, fields)
    elif line in (Line.SIDESTART, Line.SIDEEND):
        on_side_condition(view, fields, line == Line.SIDESTART)
    elif line in (Line.FIELDSTART, Line.FIELDACTIVATE, Line.FIELDEND):
        on_field_condition(view, fields, line != Line.FIELDEND, line != Line.FIELDACTIVATE)
    elif line == Line.CLEARALLBOOST:
        for place in each_place(view):
            clear(view.spots[place].boosts)
    elif line == Line.SWAPSIDECONDITIONS:
        swap_side_conditions(view)
    elif line == Line.TEAMSIZE:
        team.size = max(1, min(number_in(fields), len(team.members)))
    elif line == Line.POKE and fields.first[Token.PREVIEW] and fields.first[Token.PREVIEW] >> 30 != Preview.OWN_TEAM:
        team.previewed, team.size = True, min(team.count + 1, len(team.members))
        seen = team.members[add_member(team, _as_previewed(fields.first[Token.PREVIEW]))]
        if MECHANICS.preview_shows_items and word_in(fields) not in (Word.ITEM, Word.MAIL):
            seen.item = seen.first_item = 0


@inlined
def _as_previewed(details: int) -> int:
    """A record holds more than its line prints: shininess, and formes that preview hides."""
    return MEANINGS.previewed_as[species_in(details)] | details & 0x1FFFE000


@inlined
def _hide_exact_hp(view: View, fields: Fields) -> None:
    if MECHANICS.hp_shown != HpShown.PERCENT:
        fields.first[Token.HEALTH] = as_shown(fields.first[Token.HEALTH], view.hp_shown)


@inlined
def _on_switch(view: View, fields: Fields) -> None:
    place, details = place_in(view, fields.subject), fields.first[Token.DETAILS]
    if place != NOWHERE and details:
        switch_in(view, place, details, fields.first[Token.HEALTH], cause_in(fields))


@inlined
def _read_plain_line(view: View, record: Record) -> bool:
    """A short cut for the commonest lines, when they have no tags. False for any other, which it leaves unread."""
    fields = local(Fields)
    if record.line == Line.MOVE and read_plain_fields(fields, record, Token.NAME, Token.MON):
        if (place := occupied_place(view, fields.subject)) != NOWHERE:
            on_move(view, place, fields)
            return True
    elif record.line == Line.DAMAGE and read_plain_fields(fields, record, Token.HEALTH, -1):
        if (place := occupied_place(view, fields.subject)) != NOWHERE:
            _hide_exact_hp(view, fields)
            _on_health(view, place, Line.DAMAGE, fields)
            return True
    elif record.line == Line.SWITCH and read_plain_fields(fields, record, Token.DETAILS, Token.HEALTH):
        _hide_exact_hp(view, fields)
        _on_switch(view, fields)
        return True
    return False


@compiled
def _read_line(view: View, record: Record, fields: Fields) -> bool:
    """False for a line about a benched Pokémon, which is left to the caller."""
    read_fields(fields, record)
    _hide_exact_hp(view, fields)
    line, place = record.line, occupied_place(view, fields.subject)
    if line in (Line.SWITCH, Line.DRAG):
        _on_switch(view, fields)
        return True
    if fields.first[Token.FROM]:
        reveal_cause(view, line, place, fields)
    if place != NOWHERE:
        _about_active(view, place, record, fields)
    elif not fields.subject:
        _about_field(view, line, fields)
    return place != NOWHERE or not fields.subject or line not in (Line.HEAL, Line.CURESTATUS, Line.DETAILSCHANGE)


@inlined
def _track(view: View, record: Record, fields: Fields) -> bool:
    line, is_read = record.line, True
    if line == Line.TURN:
        begin_turn(view, record.tokens[0] & 0xFFFF if record.count else 0)
    elif line == Line.UPKEEP:
        end_turn(view)
    elif line > Line.TIME and line not in (Line.SUPEREFFECTIVE, Line.RESISTED, Line.CRIT):
        is_read = _read_plain_line(view, record) or _read_line(view, record, fields)
    if view.detailed and line:
        track_details(view, record, fields)
    return is_read


@compiled
def track_record(view: View, record: Record, family: int) -> None:
    """`family` is that of the benched Pokémon that the line is about, if there is one."""
    fields = scratch(Fields)
    if not _track(view, record, fields):
        _about_benched(view, record.line, fields, family)


@compiled
def reset_views(views: Views, rules: Rules, detailed: bool = False) -> None:
    clear(views)
    views.public.slots, views.public.exact_hp, views.public.detailed = rules.slots, rules.exact_hp, detailed
    views.public.hp_shown = rules.hp_shown


@compiled
def track_log(views: Views, battle: Battle, log: Log, upcoming: int = 0) -> None:
    """Tells the players what has happened, and empties the log.

    `upcoming` is the address of the views that will be tracked next, to be fetched meanwhile, or 0.
    """
    fields = scratch(Fields)
    for index in range(log.count):
        if upcoming:
            prefetch_part(upcoming, index)
        if not _track(views.public, log.records[index], fields):
            family = family_of(mon_at(battle, first_id(fields.subject)).build.species)
            _about_benched(views.public, log.records[index].line, fields, family)
    if upcoming:
        prefetch_rest(upcoming, log.count, views.public.slots)
    log.count, log.move_line = 0, 0
    for player in range(len(views.notes)):
        note_request(views, battle, player)
