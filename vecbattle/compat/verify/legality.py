"""What a player may do, worked out from Showdown's requests alone, in the batch's numbering.

This shares no code with the batch's masks, which it is there to check.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

from vecbattle.compat.verify.oracle import Judgement, Oracle

Decision = tuple[int, ...]  # an action for each slot

# By their words: which run of numbers each has, and the key that offers it.
_GIMMICKS = {
    "": (0, "moves"),
    "mega": (1, "canMegaEvo"),
    "ultra": (1, "canUltraBurst"),
    "zmove": (2, "canZMove"),
    "dynamax": (3, "canDynamax"),
    "terastallize": (4, "canTerastallize"),
}


class _Option(NamedTuple):
    action: int
    text: str


class Seat(NamedTuple):
    """A player, and all that its numbers depend on."""

    game_type: str
    gen: int
    side: int

    @property
    def slots(self) -> int:
        return {"doubles": 2, "triples": 3}.get(self.game_type, 1)

    @property
    def width(self) -> int:
        """How many stand on each half of the field."""
        return {"singles": 1, "triples": 3}.get(self.game_type, 2)

    def targets(self, kind: str | None, slot: int) -> Sequence[int]:
        own, is_free = -1 - slot - self.side // 2, self.game_type == "freeforall"
        others = [loc for loc in range(-self.width, self.width + 1) if loc not in (0, own)]
        near = [loc for loc in others if abs((loc if loc < 0 else loc - self.width - 1) - own) <= 1]
        allies = [loc for loc in near if loc < 0 and not is_free]
        aimed = {
            "normal": near,
            "any": others,
            "adjacentFoe": [loc for loc in near if loc not in allies],
            "adjacentAlly": near if is_free else allies,
            "adjacentAllyOrSelf": [own, *allies],
        }
        return aimed.get(kind or "", (0,)) if self.width > 1 else (0,)

    def move_action(self, run: int, number: int, target: int) -> int:
        targets = 2 * self.width + 1 if self.width > 1 else 1
        return 5 + self.width + targets * (4 * run + number) + target + targets // 2


def _move_text(index: int, target: int, gimmick: str) -> str:
    return f"move {index + 1}{f' {target}' if target else ''} {gimmick}".rstrip()


@cache
def _move_options(seat: Seat, slot: int, index: int, number: int, gimmick: str, aim: str | None) -> list[_Option]:
    """One for each target. `index` is the move's place in the request, and `number` its place in the numbering."""
    return [
        _Option(seat.move_action(_GIMMICKS[gimmick][0], number, target), _move_text(index, target, gimmick))
        for target in seat.targets(aim, slot)
    ]


@cache
def _numbered_gimmicks(gen: int) -> list[str]:
    return [word for word, (run, _) in _GIMMICKS.items() if run <= max(0, gen - 5)]


def _entries(offer: dict[str, Any], gimmick: str) -> list[dict[str, Any] | None]:
    """What each move is with the gimmick."""
    if gimmick == "zmove":  # Showdown takes Hidden Power only as a Normal move, whatever it offers after Transform
        return [
            None if z_move and own["id"] == "hiddenpower" and z_move["move"] != "Breakneck Blitz" else z_move
            for own, z_move in zip(offer["moves"], offer["canZMove"], strict=False)
        ]
    if gimmick == "dynamax":
        return list(offer["maxMoves"]["maxMoves"])
    if "maxMoves" in offer and "canDynamax" not in offer:
        return [own | max_move for own, max_move in zip(offer["moves"], offer["maxMoves"]["maxMoves"], strict=True)]
    return list(offer["moves"])


@lru_cache(maxsize=2**16)
def _go_together(must_leave: tuple[bool, ...], benched: int, texts: tuple[str, ...]) -> bool:
    if len(switches := [text for text in texts if text.startswith("switch")]) > len(set(switches)):
        return False
    leaving = [text for text, must in zip(texts, must_leave, strict=False) if must]
    gimmicks = [word for text in texts if (word := text.split()[-1]) in _GIMMICKS]
    return len(set(gimmicks)) == len(gimmicks) and leaving.count("pass") <= max(0, len(leaving) - benched)


class ShowdownRequest:
    """One request. `party` gives each of its Pokémon's place in the team, and `picks` are those made at preview."""

    def __init__(self, request: dict[str, Any], party: list[int], seat: Seat, picks: list[int]) -> None:
        self._gimmicks, self._seat = _numbered_gimmicks(seat.gen), seat
        self._request, self._party, self._slots, self._picks = request, party, seat.slots, picks
        self._pokemon = request["side"]["pokemon"]
        self._fainted = [each["condition"].endswith(" fnt") for each in self._pokemon]
        self._bench = [place for place in range(seat.slots, len(party)) if not self._fainted[place]]
        self.is_preview = "teamPreview" in request
        self._go_together = partial(_go_together, tuple(request.get("forceSwitch", ())), len(self._bench))
        self._by_slot = [self._options(slot) for slot in range(self._slots)]

    def decisions(self) -> dict[Decision, str]:
        """Each legal one, with its words."""
        columns = (zip(*chosen, strict=True) for chosen in product(*self._by_slot))
        return {actions: ", ".join(texts) for actions, texts in columns if self._go_together(texts)}

    def mask(self, slot: int, earlier: Decision = ()) -> list[int]:
        """The slot's actions that are part of some legal decision which starts with `earlier`."""
        texts = [[option.text for option in options] for options in self._by_slot]
        texts[: len(earlier)] = [[text] for text in self.words(earlier)]
        return sorted(
            option.action
            for option in self._by_slot[slot]
            if any(map(self._go_together, product(*texts[:slot], [option.text], *texts[slot + 1 :])))
        )

    def words(self, actions: Decision) -> list[str]:
        """For actions that the slots have."""
        return [dict(options)[action] for options, action in zip(self._by_slot, actions, strict=False)]

    def picks_left(self) -> int:
        wanted: int = self._request.get("maxChosenTeamSize", self._slots)
        return min(wanted, len(self._party)) - len(self._picks)

    def _switches(self, places: Sequence[int]) -> list[_Option]:
        return [_Option(self._party[place] + (self._seat.width > 1), f"switch {place + 1}") for place in places]

    def _options(self, slot: int) -> list[_Option]:
        passing, everyone = [_Option(0, "pass")] * (self._seat.width > 1), range(len(self._party))
        if self.is_preview:
            unpicked = [place for place in everyone if place not in self._picks]
            return self._switches(unpicked) if slot < self.picks_left() else passing
        if "forceSwitch" in self._request:
            if not self._request["forceSwitch"][slot]:
                return passing
            fainted = [place for place in everyone if self._fainted[place]]
            return passing + self._switches(fainted if self._pokemon[slot].get("reviving") else self._bench)
        if self._fainted[slot] or self._pokemon[slot].get("commanding"):
            return passing
        offer = self._request["active"][slot]
        shifting = [_Option(7, "shift")] * (self._slots == 3 and slot != 1)
        return self._switches([] if offer.get("trapped") else self._bench) + shifting + self._moves(offer, slot)

    def _moves(self, offer: dict[str, Any], slot: int) -> list[_Option]:
        known, options = self._pokemon[slot]["moves"], []
        offered = [word for word in self._gimmicks if offer.get(_GIMMICKS[word][1])]
        for gimmick, (index, own) in product(offered, enumerate(offer["moves"])):
            # A locked move keeps its own number, though it is alone in the request.
            number = known.index(own["id"]) if "pp" not in own and own["id"] in known else index
            if (move := _entries(offer, gimmick)[index]) and not move.get("disabled"):
                options += _move_options(self._seat, slot, index, number, gimmick, move.get("target"))
        return options


def playable_choices(oracle: Oracle, seat: Seat) -> dict[str, str]:
    """Tries every choice on Showdown. Gives those that it accepts or answers as unavailable, with its own spelling."""
    targets = range(-seat.width, seat.width + 1) if seat.width > 1 else (0,)
    others = ["pass", "shift", *(f"switch {place}" for place in range(1, 7))]
    parts = others + [_move_text(*each) for each in product(range(4), targets, _numbered_gimmicks(seat.gen))]

    def tried(choices: list[str]) -> dict[str, Judgement]:
        judged = zip(choices, oracle.judge(seat.side, choices), strict=True)
        return {text: each for text, each in judged if each.verdict != "invalid"}

    judged = tried(parts)
    for _ in range(seat.slots - 1):  # Showdown stops reading at a part that it refuses
        later = parts
        if seat.slots > 2:  # to keep the count down, a move must go with the first start, which uses no gimmick
            probes = tried([f"{start}, {part}" for start in list(judged)[:1] for part in parts])
            later = list(dict.fromkeys([*others, *(text.rpartition(", ")[2] for text in probes)]))
        judged = tried([f"{start}, {part}" for start in judged for part in later])
    playable = {text: each.spelling for text, each in judged.items() if each.verdict != "incomplete"}
    if seat.width > seat.slots:  # with four players Showdown would pick a target that is left out, and a mask does not
        aimed = [(found, text) for text in playable if (found := re.fullmatch(r"(move \d) -?\d(.*)", text))]
        for found, text in aimed:
            if playable.get(found[1] + found[2], playable[text]) != playable[text]:
                del playable[found[1] + found[2]]
    return playable
