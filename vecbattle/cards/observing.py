"""Builds a player's observation of a game, as dataclasses or as the dictionary that agents are given."""

import base64
import struct
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple, TypeAlias

from vecbattle.cards import records
from vecbattle.cards.catalogue import ASSEMBLED, CARDS
from vecbattle.cards.engine.hiding import hide
from vecbattle.cards.engine.state import DECK_SIZE, NONE, SLOTS, Game, Journal, Pile
from vecbattle.cards.enums import AreaType, EnergyType, LogType, OptionType, SelectContext, SelectType
from vecbattle.jit import size_of

# The fields of an `Event`.
Happening: TypeAlias = tuple[int, int, int, int, int, int, int]

_EVENT, _CHOICE = struct.Struct("7h"), struct.Struct("3B2bh")
# Looking up an enum's member is slow enough to show in a search.
_ACTIVE, _BENCH, _ENERGY, _TOOL = AreaType.ACTIVE, AreaType.BENCH, AreaType.ENERGY, AreaType.TOOL
_PLAY, _ATTACK, _NUMBER, _ABILITY = OptionType.PLAY, OptionType.ATTACK, OptionType.NUMBER, OptionType.ABILITY
_ENERGY_UNITS, _ONTO_A_POKEMON = OptionType.ENERGY, (OptionType.ATTACH, OptionType.EVOLVE)
_OWNER = ([0] * DECK_SIZE + [1] * DECK_SIZE).__getitem__
_PROVIDES = {card.id: int(card.type) for card in CARDS.values()}
# The first context of each type of question.
_FIRST_CONTEXTS = (0, 1, 26, 29, 30, 34, 35, 37, 38, 41, 47)
_SELECT_TYPES = [sum(first <= context for first in _FIRST_CONTEXTS) - 1 for context in SelectContext]
_STORED_SIZE: int = vars(Game)["options"].offset
_STORED_TAG = f"1.{_STORED_SIZE}.{ASSEMBLED.steps}.{ASSEMBLED.rules}:"

# What an event's three numbers are. A name that starts with `serial` is a card, and its id is given too.
_PAYLOADS: dict[int, tuple[str, ...]] = {
    LogType.HAS_BASIC_POKEMON: ("hasBasicPokemon",),
    LogType.DRAW: ("serial",),
    LogType.MOVE_CARD: ("serial", "fromArea", "toArea"),
    LogType.MOVE_CARD_REVERSE: ("", "fromArea", "toArea"),
    LogType.SWITCH: ("serialActive", "serialBench"),
    LogType.CHANGE: ("serialBefore", "serialAfter"),
    LogType.PLAY: ("serial",),
    **dict.fromkeys((LogType.ATTACH, LogType.EVOLVE, LogType.DEVOLVE), ("serial", "serialTarget")),
    LogType.MOVE_ATTACHED: ("serial", "serialBefore", "serialAfter"),
    LogType.ATTACK: ("serial", "attackId"),
    LogType.HP_CHANGE: ("serial", "value", "putDamageCounter"),
    **dict.fromkeys(range(LogType.POISONED, LogType.CONFUSED + 1), ("serial", "isRecover")),
    LogType.COIN: ("head",),
    LogType.RESULT: ("result", "reason"),
}
_FIELDS = [
    [(name, "serial" in name and name.replace("serial", "cardId"), "Area" in name) for name in _PAYLOADS.get(what, ())]
    for what in LogType
]
_FLAGS = frozenset({"hasBasicPokemon", "putDamageCounter", "isRecover", "head"})


class Form(NamedTuple):
    """The makers of an observation's parts, and the members of its enums by number."""

    card: Callable[[int, int, int], Any]
    pokemon: Callable[..., Any]
    player: Callable[..., Any]
    state: Callable[..., Any]
    option: Callable[..., Any]
    select: Callable[..., Any]
    log: Callable[..., Any]
    observation: Callable[..., Any]
    areas: Mapping[int, int]
    energy_types: Mapping[int, int]
    option_types: Mapping[int, int]
    select_types: Mapping[int, int]
    contexts: Mapping[int, int]
    log_types: Mapping[int, int]


def _card_as_dict(card_id: int, serial: int, player: int) -> dict[str, int]:
    return {"id": card_id, "serial": serial, "playerIndex": player}


_PARTS: Any = (
    records.Pokemon,
    records.PlayerState,
    records.State,
    records.Option,
    records.SelectData,
    records.Log,
    records.Observation,
)
_ENUMS = (AreaType, EnergyType, OptionType, SelectType, SelectContext, LogType)
_DICT_PARTS: Any = [partial(dict, dict.fromkeys(field.name for field in fields(part))) for part in _PARTS]
CLASSES = Form._make((records.Card, *_PARTS, *({int(each): each for each in enum} for enum in _ENUMS)))
DICTS = Form._make((_card_as_dict, *_DICT_PARTS, *({int(each): int(each) for each in enum} for enum in _ENUMS)))


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.journal = Journal()


WORKSPACE = _PerThread()


def _unpacked(layout: struct.Struct, memory: Any, count: int) -> Iterable[Any]:
    """Structs as tuples, which is several times faster than reading their fields."""
    return layout.iter_unpack(memoryview(memory).cast("B")[: count * layout.size])


def happenings(journal: Journal) -> list[Happening]:
    return list(_unpacked(_EVENT, journal.events, journal.count))


def search_input(game: Game) -> str:
    known = Game()
    hide(known, game)
    memory: Any = known
    return _STORED_TAG + base64.b64encode(zlib.compress(bytes(memory)[:_STORED_SIZE], 1)).decode()


def game_from_search_input(text: object) -> Game:
    if not isinstance(text, str):
        raise ValueError("the observation has no search_begin_input: only a question in a match can start a search")
    try:
        stored = zlib.decompressobj().decompress(base64.b64decode(text.removeprefix(_STORED_TAG)), _STORED_SIZE + 1)
    except (ValueError, zlib.error):
        stored = b""
    if not text.startswith(_STORED_TAG) or len(stored) != _STORED_SIZE:
        raise ValueError("search_begin_input was altered, or comes from another engine or release")
    return Game.from_buffer_copy(stored.ljust(size_of(Game), b"\0"))


def logs_for(viewer: int, events: Iterable[Happening], ids: Sequence[int], form: Form) -> list[Any]:
    logs, make, types, areas = [], form.log, form.log_types, form.areas
    for what, player, told, shown, first, second, third in events:
        if not told >> viewer & 1:
            continue
        if not shown >> viewer & 1:
            what += 1  # each REVERSE form follows its plain one
        given: dict[str, Any] = {} if player == NONE else {"playerIndex": player}
        for (name, id_name, is_area), number in zip(_FIELDS[what], (first, second, third), strict=False):
            if id_name:
                given[name], given[id_name] = number, ids[number]
            elif is_area:
                given[name] = areas[number]
            elif name:
                given[name] = bool(number) if name in _FLAGS else number
        logs.append(make(type=types[what], **given))
    return logs


class View:
    """A game as one player sees it. The journal must be that of the call that left the game so."""

    def __init__(self, game: Game, journal: Journal, viewer: int, form: Form) -> None:
        self._game, self._journal, self._viewer, self._form = game, journal, viewer, form
        self._ids: list[int] = game.ids[:]
        self._areas, self._slots, self._turn, self._max_hp = game.areas, game.slots, game.turn, journal.max_hp
        self._lineups: list[list[int]] = [side.lineup.cards[: side.lineup.count] for side in game.sides]

    def observation(self, events: Iterable[Happening], search_begin_input: str | None = None) -> Any:
        return self._form.observation(
            select=self._select() if self._game.result == NONE else None,
            logs=logs_for(self._viewer, events, self._ids, self._form),
            current=self._state(),
            search_begin_input=search_begin_input,
        )

    def _card(self, serial: int) -> Any:
        return self._form.card(self._ids[serial], serial, serial // DECK_SIZE)

    def _cards(self, pile: Pile) -> list[Any]:
        serials = pile.cards[: pile.count]
        return list(map(self._form.card, map(self._ids.__getitem__, serials), serials, map(_OWNER, serials)))

    def _pokemon(self, slot: int) -> Any:
        pokemon, max_hp = self._slots[slot], self._max_hp[slot]
        energies, energy_cards, tools, earlier = [], [], [], []
        pile = pokemon.attached
        for serial in pile.cards[: pile.count] if pile.count else ():
            if self._areas[serial] == _ENERGY:
                energy_cards.append(self._card(serial))
                energies += [self._form.energy_types[_PROVIDES[self._ids[serial]]]] * self._journal.units[serial]
            elif self._areas[serial] == _TOOL:
                tools.append(self._card(serial))
            else:
                earlier.append(self._card(serial))
        return self._form.pokemon(
            id=self._ids[pokemon.card],
            serial=pokemon.card,
            hp=max(0, max_hp - pokemon.damage),
            maxHp=max_hp,
            appearThisTurn=pokemon.entered == self._turn,
            energies=energies,
            energyCards=energy_cards,
            tools=tools,
            preEvolution=earlier,
        )

    def _player(self, player: int) -> Any:
        side, (active, *bench) = self._game.sides[player], self._lineups[player]
        face_down, conditions = self._game.turn == 0 and player != self._viewer, side.conditions
        return self._form.player(
            active=[] if active == NONE else [None if face_down else self._pokemon(active)],
            bench=[] if face_down else list(map(self._pokemon, bench)),
            benchMax=self._journal.bench_max[player],
            deckCount=side.deck.count,
            discard=self._cards(side.discard),
            prize=[None] * side.prizes.count,
            handCount=side.hand.count + face_down * len(bench),
            hand=self._cards(side.hand) if player == self._viewer else None,
            poisoned=bool(conditions & 1),
            burned=bool(conditions & 2),
            asleep=bool(conditions & 4),
            paralyzed=bool(conditions & 8),
            confused=bool(conditions & 16),
        )

    def _state(self) -> Any:
        game, now = self._game, self._game.now
        return self._form.state(
            turn=game.turn,
            turnActionCount=now.actions,
            yourIndex=self._viewer,
            firstPlayer=game.first_player,
            supporterPlayed=now.supporter != 0,
            stadiumPlayed=now.stadium_played,
            energyAttached=now.energy_attached,
            retreated=now.retreated,
            result=game.result,
            stadium=[] if game.stadium == NONE else [self._card(game.stadium)],
            looking=self._cards(game.looking) or None,
            players=[self._player(0), self._player(1)],
        )

    def _option(self, what: int, area: int, index: int, card: int, slot: int, number: int) -> Any:
        make, areas, option_type = self._form.option, self._form.areas, self._form.option_types[what]
        if what == _PLAY:
            return make(type=option_type, index=index)
        if what == _ATTACK:
            return make(type=option_type, attackId=number)
        if what == _NUMBER:
            return make(type=option_type, number=number)
        if slot == NONE:
            if card == NONE:
                return make(type=option_type)
            player = None if what == _ABILITY else card // DECK_SIZE
            return make(type=option_type, area=areas[area], index=index, playerIndex=player)
        place = self._lineups[slot // SLOTS].index(slot)
        in_play, spot = (areas[_BENCH], place - 1) if place else (areas[_ACTIVE], 0)
        if what in _ONTO_A_POKEMON:
            return make(type=option_type, area=areas[area], index=index, inPlayArea=in_play, inPlayIndex=spot)
        return make(
            type=option_type,
            area=in_play,
            index=spot,
            playerIndex=None if what == _ABILITY else slot // SLOTS,
            toolIndex=index if area == _TOOL else None,
            energyIndex=index if area == _ENERGY else None,
            count=number if what == _ENERGY_UNITS else None,
        )

    def _select(self) -> Any:
        game, question = self._game, self._game.question
        frame, context, select_type = game.frames[game.depth], question.context, _SELECT_TYPES[question.context]
        return self._form.select(
            type=self._form.select_types[select_type],
            context=self._form.contexts[context],
            minCount=question.least,
            maxCount=question.most,
            remainDamageCounter=frame.left if context == SelectContext.DAMAGE_COUNTER_ANY else 0,
            remainEnergyCost=frame.left if select_type == SelectType.ENERGY else 0,
            option=list(starmap(self._option, _unpacked(_CHOICE, game.options, question.count))),
            deck=self._cards(game.sides[self._viewer].deck) if question.from_deck else None,
            contextCard=self._card(frame.card) if context == SelectContext.ACTIVATE else None,
            effect=None if frame.card == NONE else self._card(frame.card),
        )
