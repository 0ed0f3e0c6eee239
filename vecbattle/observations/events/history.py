"""Keeps a battle's latest events. They come from its public lines alone, so one history serves both players.

It is apart from `Views`, so that only those who ask for events pay for them.
"""

from enum import IntEnum
from typing import Annotated

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import FIRST_SPECIES, Cond, Move
from vecbattle.engine.state.records import LINE_NAMES, Line, Log, Record, Token, Word
from vecbattle.jit import I16, U8, Array, Struct, clear, inlined, kernel, scratch, shared
from vecbattle.observations.bounds import SLOTS
from vecbattle.tracking.bars import as_shown
from vecbattle.tracking.fields import Fields, cause_in, effect_in, has_word, name_in, number_in, read_fields, side_in
from vecbattle.tracking.roster import percent_of, species_in

EVENT_COUNT = 64
_MOST_STAGES, _MOST_ACTORS = 12, 99


# Observations hold these numbers, so none may change.
class EventKind(IntEnum):
    """What an event is. 0 fills the places that are left."""

    NONE, TURN, MOVE, CANT, SWITCH, DRAG, FAINT, DAMAGE = range(8)
    HEAL, SUPER_EFFECTIVE, RESISTED, IMMUNE, CRITICAL_HIT, MISS, FAIL, STATUS = range(8, 16)
    CURE, BOOST, UNBOOST, START, END, ACTIVATE, ABILITY, ITEM = range(16, 24)
    END_ITEM, WEATHER, FIELD_START, FIELD_END, SIDE_START, SIDE_END, GIMMICK, FORME = range(24, 32)


_LINES_OF = {
    EventKind.TURN: "turn",
    EventKind.MOVE: "move",
    EventKind.CANT: "cant",
    EventKind.SWITCH: "switch",
    EventKind.DRAG: "drag",
    EventKind.FAINT: "faint",
    EventKind.DAMAGE: "-damage -sethp",
    EventKind.HEAL: "-heal",
    EventKind.SUPER_EFFECTIVE: "-supereffective",
    EventKind.RESISTED: "-resisted",
    EventKind.IMMUNE: "-immune",
    EventKind.CRITICAL_HIT: "-crit",
    EventKind.MISS: "-miss",
    EventKind.FAIL: "-fail",
    EventKind.STATUS: "-status",
    EventKind.CURE: "-curestatus",
    EventKind.BOOST: "-boost",
    EventKind.UNBOOST: "-unboost",
    EventKind.START: "-start -singleturn -singlemove -prepare",
    EventKind.END: "-end",
    EventKind.ACTIVATE: "-activate -block",
    EventKind.ABILITY: "-ability",
    EventKind.ITEM: "-item",
    EventKind.END_ITEM: "-enditem",
    EventKind.WEATHER: "-weather",
    EventKind.FIELD_START: "-fieldstart",
    EventKind.FIELD_END: "-fieldend",
    EventKind.SIDE_START: "-sidestart",
    EventKind.SIDE_END: "-sideend",
    EventKind.GIMMICK: "-terastallize -mega -burst -zpower",
    EventKind.FORME: "detailschange -formechange replace",
}


class _Kinds(Struct):
    of: Annotated[Array[U8], len(LINE_NAMES)]


def _kinds() -> _Kinds:
    kinds = _Kinds()
    for kind, names in _LINES_OF.items():
        for name in names.split():
            kinds.of[LINE_NAMES.index(name)] = kind
    return kinds


_KINDS = shared("event_kinds", _kinds())


class PastEvent(Struct):
    """Sides, slots and places count from 1, and 0 is none."""

    turn: I16
    species: I16
    effect: I16
    kind: U8
    side: U8
    slot: U8
    target: U8  # a place
    amount: U8
    detail: U8


class EventHistory(Struct):
    """All zeros at the start of a battle."""

    events: Annotated[Array[PastEvent], EVENT_COUNT]  # a ring
    species: Annotated[Array[I16], 2 * SLOTS]  # by place, as it looks
    percents: Annotated[Array[U8], 2 * SLOTS]
    turn: I16
    next: U8
    actors: U8  # a bit for each place that has moved this turn, or tried to
    acted: U8


@inlined
def _place_of(ident: int) -> int:
    """Counted from 1, and 0 off the field."""
    return side_in(ident) * SLOTS + (ident >> 4) if 0 < ident >> 4 <= SLOTS else 0


@inlined
def _is_noise(record: Record, kind: int, fields: Fields) -> bool:
    """Lines that repeat what is known, that a client does not show, or that only one player is sent."""
    if kind in (EventKind.START, EventKind.END, EventKind.ABILITY):
        return has_word(record, Word.SILENT) or has_word(record, Word.UPKEEP)
    if kind == EventKind.ACTIVATE:
        return effect_in(fields) == Move.STRUGGLE
    return kind == EventKind.WEATHER and has_word(record, Word.UPKEEP)


@inlined
def _trade_places(history: EventHistory, place: int) -> None:
    other = place ^ 1
    history.species[place], history.species[other] = history.species[other], history.species[place]
    history.percents[place], history.percents[other] = history.percents[other], history.percents[place]
    if (history.actors >> place ^ history.actors >> other) & 1:
        history.actors ^= 1 << place | 1 << other


@inlined
def _note_health(history: EventHistory, event: PastEvent, place: int, line: int, health: int) -> None:
    event.detail = percent_of(health & 0xFFFFF, health >> 20 & 0xFFFFF)
    before = history.percents[place - 1] if place else 0
    if event.kind in (EventKind.DAMAGE, EventKind.HEAL):
        event.amount = abs(event.detail - before)
    if line == Line.SETHP and event.detail > before:
        event.kind = EventKind.HEAL
    if place:
        history.percents[place - 1] = event.detail


@inlined
def _note_details(history: EventHistory, event: PastEvent, place: int, fields: Fields) -> None:
    kind = event.kind
    if kind in (EventKind.MOVE, EventKind.CANT) and place and not history.actors >> place - 1 & 1:
        if cause_in(fields) in (0, Cond.LOCKED_MOVE, event.effect) and not fields.first[Token.OF]:
            history.actors, history.acted = history.actors | 1 << place - 1, min(history.acted + 1, _MOST_ACTORS)
            event.amount = history.acted
    elif kind in (EventKind.BOOST, EventKind.UNBOOST):
        event.amount, event.detail = max(0, min(number_in(fields), _MOST_STAGES)), fields.first[Token.STAT]
    elif kind == EventKind.GIMMICK:
        event.effect, event.detail = 0, fields.first[Token.TYPES]
    elif kind in (EventKind.SIDE_START, EventKind.SIDE_END):
        event.side = fields.first[Token.SIDE] + 1
    elif kind == EventKind.TURN:
        history.turn, history.actors, history.acted = max(0, min(number_in(fields), 1001)), 0, 0


@kernel
def note_event(rules: Rules, history: EventHistory, record: Record) -> None:
    kind, fields = _KINDS.of[record.line], scratch(Fields)
    if not kind and record.line != Line.SWAP:
        return
    read_fields(fields, record)
    place = _place_of(fields.subject)
    if record.line == Line.SWAP and place:
        _trade_places(history, place - 1)
    if not kind or _is_noise(record, kind, fields):
        return
    event, history.next = history.events[history.next], (history.next + 1) % EVENT_COUNT
    clear(event)
    event.kind, event.effect = kind, effect_in(fields) or fields.first[Token.Z_NAME]
    if kind in (EventKind.SWITCH, EventKind.DRAG, EventKind.FORME):
        looks = species_in(fields.first[Token.DETAILS]) or name_in(fields)
        event.effect = 0
        if place and looks > FIRST_SPECIES:
            history.species[place - 1] = looks
    if fields.subject:
        event.side, event.slot = side_in(fields.subject) + 1, (place - 1) % SLOTS + 1 if place else 0
        event.species = history.species[place - 1] if place else 0
    if kind in (EventKind.SWITCH, EventKind.DRAG, EventKind.DAMAGE, EventKind.HEAL):
        event.effect = cause_in(fields) if kind in (EventKind.DAMAGE, EventKind.HEAL) else 0
        _note_health(history, event, place, record.line, as_shown(fields.first[Token.HEALTH], rules.hp_shown))
    _note_details(history, event, place, fields)
    event.target = _place_of(fields.first[Token.MON]) if kind in (EventKind.MOVE, EventKind.MISS) else 0
    event.turn = history.turn


@kernel
def note_events(rules: Rules, history: EventHistory, log: Log) -> None:
    """Leaves the log as it is, for `track_log`."""
    for index in range(log.count):
        note_event(rules, history, log.records[index])
