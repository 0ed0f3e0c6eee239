"""What a player may do, worked out from Showdown's requests alone, in poke-env's numbering.

This shares no code with the batch's masks, which it is there to check.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from vecbattle.compat.verify.oracle import Oracle

Decision = tuple[int, ...]  # an action for each slot

_ALLY = (-2, -1)  # by the user's slot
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


def _targets(kind: str | None, slot: int) -> Sequence[int]:
    ally = _ALLY[slot]
    aimed = {
        "normal": (ally, 1, 2),
        "any": (ally, 1, 2),
        "adjacentFoe": (1, 2),
        "adjacentAlly": (ally,),
        "adjacentAllyOrSelf": (-2, -1),
    }
    return aimed.get(kind or "", (0,))


def _move_text(index: int, target: int, gimmick: str) -> str:
    return f"move {index + 1}{f' {target}' if target else ''} {gimmick}".rstrip()


def _numbered_gimmicks(gen: int) -> list[str]:
    return [word for word, (run, _) in _GIMMICKS.items() if run <= max(0, gen - 5)]


def _entries(offer: dict[str, Any], gimmick: str) -> list[dict[str, Any] | None]:
    """What each move is with the gimmick."""
    if gimmick == "zmove":
        return list(offer["canZMove"])
    if gimmick == "dynamax":
        return list(offer["maxMoves"]["maxMoves"])
    if "maxMoves" in offer and "canDynamax" not in offer:
        return [own | max_move for own, max_move in zip(offer["moves"], offer["maxMoves"]["maxMoves"], strict=True)]
    return list(offer["moves"])


class ShowdownRequest:
    """One request. `party` gives each of its Pokémon's place in the team, and `picks` are those made at preview."""

    def __init__(self, request: dict[str, Any], party: list[int], slots: int, picks: list[int], gen: int) -> None:
        self._gimmicks = _numbered_gimmicks(gen)
        self._request, self._party, self._slots, self._picks = request, party, slots, picks
        self._pokemon = request["side"]["pokemon"]
        self._fainted = [each["condition"].endswith(" fnt") for each in self._pokemon]
        self._bench = [place for place in range(slots, len(party)) if not self._fainted[place]]
        self.is_preview = "teamPreview" in request

    def decisions(self) -> dict[Decision, str]:
        """Each legal one, with its words."""
        options = [self._options(slot) for slot in range(self._slots)]
        return {
            tuple(option.action for option in chosen): ", ".join(option.text for option in chosen)
            for chosen in product(*options)
            if self._go_together([option.text for option in chosen])
        }

    def picks_left(self) -> int:
        wanted: int = self._request.get("maxChosenTeamSize", self._slots)
        return min(wanted, len(self._party)) - len(self._picks)

    def _go_together(self, texts: list[str]) -> bool:
        if len(texts) > 1 and texts[0].startswith("switch") and texts[0] == texts[1]:
            return False
        leaving = [text for text, must in zip(texts, self._request.get("forceSwitch", ()), strict=False) if must]
        gimmicks = [word for text in texts if (word := text.split()[-1]) in _GIMMICKS]
        return len(set(gimmicks)) == len(gimmicks) and leaving.count("pass") <= max(0, len(leaving) - len(self._bench))

    def _switches(self, places: Sequence[int]) -> list[_Option]:
        return [_Option(self._party[place] + self._slots - 1, f"switch {place + 1}") for place in places]

    def _options(self, slot: int) -> list[_Option]:
        passing, everyone = [_Option(0, "pass")] * (self._slots - 1), range(len(self._party))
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
        return self._switches([] if offer.get("trapped") else self._bench) + self._moves(offer, slot)

    def _moves(self, offer: dict[str, Any], slot: int) -> list[_Option]:
        known, options = self._pokemon[slot]["moves"], []
        offered = [word for word in self._gimmicks if offer.get(_GIMMICKS[word][1])]
        for gimmick, (index, own) in product(offered, enumerate(offer["moves"])):
            # A locked move keeps its own number, though it is alone in the request.
            number = known.index(own["id"]) if "pp" not in own and own["id"] in known else index
            move, run = _entries(offer, gimmick)[index], _GIMMICKS[gimmick][0]
            if not move or move.get("disabled"):
                continue
            for target in _targets(move.get("target"), slot) if self._slots > 1 else (0,):
                action = 7 + 20 * run + 5 * number + target + 2 if self._slots > 1 else 6 + 4 * run + number
                options.append(_Option(action, _move_text(index, target, gimmick)))
        return options


def playable_choices(oracle: Oracle, side_index: int, slots: int, gen: int) -> dict[str, str]:
    """Tries every choice on Showdown. Gives those that it accepts or answers as unavailable, with its own spelling."""
    targets = range(-2, 3) if slots > 1 else (0,)
    parts = ["pass", *(f"switch {place}" for place in range(1, 7))]
    parts += [_move_text(*each) for each in product(range(4), targets, _numbered_gimmicks(gen))]
    judged = dict(zip(parts, oracle.judge(side_index, parts), strict=True))
    if slots > 1:  # Showdown stops reading at a part that it refuses
        pairs = [f"{first}, {second}" for first in parts if judged[first].verdict != "invalid" for second in parts]
        judged = dict(zip(pairs, oracle.judge(side_index, pairs), strict=True))
    return {text: each.spelling for text, each in judged.items() if each.verdict in ("accepted", "unavailable")}
