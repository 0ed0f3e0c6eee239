"""Fills a blank battle with what a player's requests say, for the encoders and masks to read as they do a real one."""

import re
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, TypeVar

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import (
    ABILITY_IDS,
    FIGHT,
    ITEM_IDS,
    MOVE_IDS,
    RECHARGE,
    STAT_IDS,
    TYPE_IDS,
    Cond,
    Move,
    Stat,
    to_id,
)
from vecbattle.dex.names import quoted
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.effect_states import attach
from vecbattle.engine.state.battle import (
    NOBODY,
    Battle,
    FourSidedBattle,
    Gimmick,
    Mon,
    Phase,
    Side,
    SlotRequest,
    Winner,
    mon_at,
    side_at,
)
from vecbattle.jit import clear
from vecbattle.protocol.reading_lines import (
    HP_LIMIT,
    ProtocolError,
    parse_details,
    parse_health,
    side_named,
    type_named,
)
from vecbattle.protocol.requests import GIMMICK_KEYS, TARGET_NAMES
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.state import COUNT_LIMIT

T = TypeVar("T")

_OFFERED_MOVES = MOVE_IDS | {"recharge": RECHARGE, "fight": FIGHT}
POWER_SUFFIX = re.compile(r"(?:(?<=^return)|(?<=^frustration)|(?<=^hiddenpower))\w+")  # as in return102


def _field(holder: object, key: str, kind: type[T], default: T | None = None) -> T:
    value = holder.get(key, default) if isinstance(holder, dict) else None
    if not isinstance(value, kind):
        raise ProtocolError(f"the request's {key} should be a {kind.__name__}, not {quoted(value)}")
    return value


def _number(holder: object, key: str, highest: int) -> int:
    value = _field(holder, key, int)
    if not 0 <= value <= highest:
        raise ProtocolError(f"the request's {key} should be from 0 to {highest}, not {quoted(value)}")
    return value


def _items(holder: object, key: str, most: int) -> list[Any]:
    values = _field(holder, key, list)
    if not 1 <= len(values) <= most:
        raise ProtocolError(f"the request's {key} should have 1 to {most} entries, not {len(values)}")
    return values


def _effect(kind: str, ids: Mapping[str, int], key: object) -> int:
    if not isinstance(key, str) or key not in ids:
        raise ProtocolError(f"the request has an unknown {kind}, {quoted(key)}")
    return ids[key]


def side_of_request(request: object) -> int:
    return side_named(_field(request, "side", dict).get("id"))


def _read_pokemon(mon: Mon, entry: object) -> None:
    mon.shown_species, mon.level, mon.gender, mon.build.shiny, _ = parse_details(_field(entry, "details", str))
    hp, max_hp, mon.status = parse_health(_field(entry, "condition", str))
    mon.hp, mon.max_hp, mon.fainted = hp, max_hp or mon.max_hp or 1, not hp
    for stat in range(Stat.ATK, Stat.SPE + 1):
        mon.stats[stat] = _number(_field(entry, "stats", dict), STAT_IDS[stat], HP_LIMIT)
    clear(mon.moves)
    for slot, key in zip(mon.moves, _items(entry, "moves", MOVE_SLOTS), strict=False):
        slot.move = _effect("move", MOVE_IDS, POWER_SUFFIX.sub("", key) if isinstance(key, str) else key)
        if slot.move == Move.HIDDEN_POWER:
            mon.build.hidden_power_type = TYPE_IDS.get(key.removeprefix("hiddenpower").rstrip("0123456789").title(), 0)
    item, own_ability = _field(entry, "item", str), _field(entry, "baseAbility", str)
    mon.item = _effect("item", ITEM_IDS, item) if item else 0
    mon.base_ability, mon.ability = (
        _effect("ability", ABILITY_IDS, key) if key else 0
        for key in (own_ability, _field(entry, "ability", str, own_ability))
    )
    mon.tera_type, mon.terastallized = (
        type_named(name) if (name := _field(entry, key, str, "")) else 0 for key in ("teraType", "terastallized")
    )


def _read_offer(offer: SlotRequest, mon: Mon, entry: object) -> None:
    moves = _items(entry, "moves", MOVE_SLOTS)
    offer.count = len(moves)
    for index, move in enumerate(moves):
        offer.moves[index] = _effect("move", _OFFERED_MOVES, _field(move, "id", str))
        offer.disabled[index] = bool(move.get("disabled"))
        if move.get("target") in TARGET_NAMES:
            offer.targets[index] = TARGET_NAMES.index(move["target"])
        if "pp" in move:
            slot = mon.moves[index]
            slot.max_pp = _number(move, "maxpp", COUNT_LIMIT)
            slot.pp = _field(move, "pp", int) if MECHANICS.pp_underflows else _number(move, "pp", slot.max_pp)
    if "pp" not in moves[0]:
        offer.struggling = offer.moves[0] == Move.STRUGGLE
        offer.locked = not offer.struggling
    flags = _field({"active": entry}, "active", dict)
    offer.trapped, offer.maybe_trapped = bool(flags.get("trapped")), bool(flags.get("maybeTrapped"))
    offer.maybe_disabled, offer.maybe_locked = bool(flags.get("maybeDisabled")), bool(flags.get("maybeLocked"))
    offer.can_tera = bool(flags.get("canTerastallize"))
    offer.gimmicks = sum(bool(flags.get(key)) << gimmick for gimmick, key in GIMMICK_KEYS.items())
    if flags.get("maxMoves"):
        offer.has_max_moves = True
        _read_powered_moves(offer, _items(flags["maxMoves"], "maxMoves", MOVE_SLOTS))
    elif flags.get("canZMove"):
        offer.gimmicks |= 1 << Gimmick.Z_MOVE
        _read_powered_moves(offer, _items(flags, "canZMove", MOVE_SLOTS))


def _read_powered_moves(offer: SlotRequest, entries: list[Any]) -> None:
    for index, entry in enumerate(entries):
        if entry is not None:
            offer.powered_moves[index] = _effect("move", MOVE_IDS, to_id(_field(entry, "move", str).removeprefix("Z-")))
            offer.max_moves_disabled |= bool(entry.get("disabled")) << index


def _resemblance(old: Mon, new: Mon, position: int, expected: Sequence[int]) -> int:
    """For Pokémon that share a name: the set counts most, then the state, then the place."""
    sets = [(mon.level, mon.gender, mon.tera_type, mon.build.shiny) for mon in (old, new)]
    parts = [(mon.shown_species, list(mon.stats), [slot.move for slot in mon.moves]) for mon in (old, new)]
    states = [(mon.hp, mon.status, mon.item, mon.terastallized) for mon in (old, new)]
    score = 1000 * (sets[0] == sets[1]) + 100 * sum(one == other for one, other in zip(*parts, strict=True))
    score += 3 * (states[0] == states[1]) + 10 * (old.max_hp == new.max_hp)
    return score + 2 * (expected[position : position + 1] == [old.id])


class RequestReader:
    """`battle` holds only the player's own side, with its Pokémon numbered by `indexes` in the first request."""

    def __init__(self, rules: Rules, indexes: Sequence[int] = range(TEAM_SIZE)) -> None:
        self._whole = FourSidedBattle()
        self.battle = self._whole.battle
        self.battle.rules, self.battle.winner = rules, Winner.NOT_YET
        for index, side in enumerate([*self.battle.sides, *self._whole.sides]):
            side.index = index
        self.expected: list[int] = []  # the party's next order, if the player's latest choice goes as planned
        self._indexes = indexes
        self._names: dict[int, str] = {}  # by id

    def read(self, request: dict[str, Any], player: int) -> list[str]:
        """The party's names. Changes nothing when it raises."""
        whole = FourSidedBattle.from_buffer_copy(self._whole)
        battle = whole.battle
        side, entries = side_at(battle, player), _items(request["side"], "pokemon", TEAM_SIZE)
        names = [_field(entry, "ident", str).partition(": ")[2] for entry in entries]
        ids = self._identify(names, entries, player)
        clear(side)
        clear(battle.conditions)
        battle.conditions_taken, side.index, side.size = 1, player, len(entries)
        for position, (mon_id, entry) in enumerate(zip(ids, entries, strict=True)):
            mon = mon_at(battle, mon_id)
            _read_pokemon(mon, entry)
            clear(mon.volatiles)
            mon.id, mon.side, mon.position, side.party[position] = mon_id, player, position, mon_id
            mon.is_active, mon.switch_flag = position < battle.rules.slots and not request.get("teamPreview"), 0
            side.left += not mon.fainted
            if mon.is_active:
                side.active[position] = mon_id
                if entry.get("commanding"):
                    attach(battle, mon.volatiles, Cond.COMMANDING, NOBODY, 0)
                if entry.get("reviving"):
                    attach(battle, side.slot_conditions[position], Cond.REVIVAL_BLESSING, NOBODY, 0)
        _read_question(battle, side, request)
        self._whole, self.battle, self.expected = whole, battle, ids
        self._names = self._names or dict(sorted(zip(ids, names, strict=True)))
        return names

    def _identify(self, names: list[str], entries: list[Any], player: int) -> list[int]:
        if not self._names:
            return [player * TEAM_SIZE + 1 + index for index in self._indexes[: len(names)]]
        ids, playing = [0] * len(names), list(side_at(self.battle, player).party)
        for name in set(names):
            positions = [position for position, each in enumerate(names) if each == name]
            known = [mon_id for mon_id, each in self._names.items() if each == name and mon_id in playing]
            if len(known) < len(positions):
                raise ProtocolError(f"the request has {quoted(name)}, who was not in the team before")
            chosen = self._tell_apart(known, positions, entries) if len(known) > 1 else known
            for position, mon_id in zip(positions, chosen, strict=True):
                ids[position] = mon_id
        return ids

    def _tell_apart(self, known: list[int], positions: list[int], entries: list[Any]) -> Sequence[int]:
        scores = {}
        for position in positions:
            new = Mon()
            _read_pokemon(new, entries[position])
            for mon_id in known:
                scores[mon_id, position] = _resemblance(mon_at(self.battle, mon_id), new, position, self.expected)
        orders = permutations(known, len(positions))
        return max(orders, key=lambda order: sum(scores[pair] for pair in zip(order, positions, strict=True)))


def _read_question(battle: Battle, side: Side, request: dict[str, Any]) -> None:
    offers, filled = side.request.slots, min(battle.rules.slots, side.size)
    if request.get("teamPreview"):
        side.request.phase = Phase.TEAM_PREVIEW
    elif request.get("forceSwitch"):
        side.request.phase = Phase.SWITCH
        for slot, forced in enumerate(_items(request, "forceSwitch", battle.rules.slots)[:filled]):
            offers[slot].must_switch = bool(forced)
            mon_at(battle, side.active[slot]).switch_flag = -bool(forced)
    elif request.get("active"):
        side.request.phase, entries = Phase.MOVE, _items(request, "active", battle.rules.slots)
        if len(entries) < filled:
            raise ProtocolError(f"the request has {len(entries)} active Pokémon, and this format has {filled}")
        for slot in range(filled):
            _read_offer(offers[slot], mon_at(battle, side.active[slot]), entries[slot])
    battle.phase = side.request.phase
