"""Choices as players write them, such as `move 2 +1 terastallize, switch Garchomp`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from vecbattle.dex.ids import SHOWDOWN_IDS, to_id
from vecbattle.dex.names import quoted
from vecbattle.engine.state.battle import GIMMICK_WORDS, Act, Action, Battle, Gimmick, Phase, Side, is_over
from vecbattle.engine.state.groups import is_doubles, mon_of, party
from vecbattle.engine.state.queries import slot_index
from vecbattle.engine.turn import choices as engine
from vecbattle.engine.turn.choices import Verdict
from vecbattle.engine.turn.requests import clear_choice
from vecbattle.protocol import kernels
from vecbattle.protocol.move_names import powered_names

CANT_UNDO = "The choice is final, since trying it has told you something about the foe."

_REASONS = {
    Verdict.WRONG_PHASE: "the request asks for another kind of choice",
    Verdict.TOO_MANY: "every Pokémon has already chosen",
    Verdict.NO_SUCH_MOVE: "no such move is on offer",
    Verdict.NEEDS_TARGET: "the move needs a target",
    Verdict.BAD_TARGET: "the move cannot have that target",
    Verdict.TAKES_NO_TARGET: "the move takes no target",
    Verdict.DISABLED: "the move is disabled",
    Verdict.NO_GIMMICK: "the Pokémon cannot do that along with its move",
    Verdict.NO_SUCH_POKEMON: "the team has no such Pokémon",
    Verdict.ALREADY_ACTIVE: "that Pokémon is already out",
    Verdict.ALREADY_CHOSEN: "a Pokémon can be chosen only once",
    Verdict.NOT_FAINTED: "only a fainted Pokémon can be revived",
    Verdict.FAINTED: "that Pokémon has fainted",
    Verdict.TRAPPED: "the Pokémon is trapped",
    Verdict.CANT_PASS: "this slot has to act",
    Verdict.CANT_SHIFT: "only a Pokémon at the edge of a triple battle can shift",
    Verdict.NOTHING_TO_TEST: "the request already shows which moves are usable",
}
_TARGET = re.compile(r"\s([+-]?[1-3])$")
_GIMMICKS: dict[str, int] = {word: gimmick for gimmick, word in enumerate(GIMMICK_WORDS)} | {
    "terastal": Gimmick.TERA,
    "gigantamax": Gimmick.DYNAMAX,
    "max": Gimmick.DYNAMAX,
    "megax": engine.ABSENT_GIMMICK,
    "megay": engine.ABSENT_GIMMICK,
}
_GIMMICK = re.compile(f" ({'|'.join(filter(None, _GIMMICKS))})$")
_LEADING_NUMBER = re.compile(r"\s*\+?0*([1-9][0-9]{0,8})")
_id_of = lru_cache(maxsize=4096)(to_id)


class MalformedChoiceError(Exception):
    pass


def make_choice(battle: Battle, side: Side, text: str, nicknames: Sequence[str]) -> list[str] | None:
    """Replaces the side's choice. Gives None if it is accepted, and otherwise the reasons that the player is told.

    As in Showdown, the slots before a refused one keep their choices. `nicknames` are those of all teams, by id.
    """
    if side.request.phase == Phase.WAIT:
        return ["The battle is over." if is_over(battle) else "There is nothing for you to choose now."]
    if side.choice.cant_undo:
        return [CANT_UNDO]
    clear_choice(battle, side)
    parts = [text] if text.startswith("team ") else text.split(",")
    if len(parts) > battle.rules.slots:
        return [f"{quoted(text)} is refused: it has {len(parts)} choices, and a side has {battle.rules.slots} out."]
    reasons: list[str] = []
    for part in map(str.strip, parts):
        verb, _, rest = part.partition(" ")
        try:
            verdict = _choose(battle, side, verb, rest.strip(), nicknames)
        except MalformedChoiceError as error:
            return [*reasons, f"{quoted(part)} is refused: {error}."]
        if verdict is None:  # Showdown goes on to the next slot after an unknown word
            reasons.append(f"{quoted(part)} is refused: a choice starts with move, switch, team, pass or default.")
        elif verdict == Verdict.TESTED:
            return reasons
        elif verdict:
            return [*reasons, f"{quoted(part)} is refused: {_REASONS[Verdict(verdict)]}."]
    if not reasons and not kernels.has_chosen(battle, side):
        reasons.append(f"{quoted(text)} is refused: another Pokémon still has to choose.")
    return reasons or None


def _choose(battle: Battle, side: Side, verb: str, rest: str, nicknames: Sequence[str]) -> int | None:
    match verb:
        case "move":
            return _move(battle, side, rest)
        case "testfight":
            return _move(battle, side, verb)
        case "switch":
            return _switch(battle, side, rest, nicknames)
        case "team":
            return _team(battle, side, rest)
        case "pass" | "skip":
            if rest:
                raise MalformedChoiceError(f"nothing may follow {verb}")
            return engine.choose_pass(battle, side)
        case "shift":
            if rest:
                raise MalformedChoiceError(f"nothing may follow {verb}")
            return engine.choose_shift(battle, side)
        case "default" | "auto":
            engine.choose_default(battle, side)
            return Verdict.ACCEPTED
    return None


def _place(text: str) -> int:
    """The place, from 0, that a text names by starting with a number from 1. Otherwise -1."""
    number = _LEADING_NUMBER.match(text)
    return int(number[1]) - 1 if number else -1


@lru_cache(maxsize=4096)
def move_parts(text: str) -> tuple[str, int, str]:
    """The move, its target and its gimmick. The last two may come in either order."""
    loc, gimmick = 0, ""
    while True:
        if (found := _TARGET.search(text)) and to_id(text) != "conversion2":
            if loc:
                raise MalformedChoiceError("it has two targets")
            loc, text = int(found[1]), text[: found.start()].strip()
        elif found := _GIMMICK.search(text):
            if gimmick:
                raise MalformedChoiceError(f"it has both {found[1]} and {gimmick}")
            gimmick, text = found[1], text[: found.start()]
        else:
            return text, loc, gimmick


def _move(battle: Battle, side: Side, text: str) -> int:
    name, loc, word = move_parts(text)
    if side.request.phase != Phase.MOVE:
        return Verdict.WRONG_PHASE
    gimmick = _GIMMICKS[word]
    if not name:
        return engine.choose_first_move(battle, side)
    if name.isascii() and name.isdigit():
        return kernels.choose_move(battle, side, _place(name), loc, gimmick, False)
    if _id_of(name).startswith("hiddenpower"):
        name = "hiddenpower"  # whatever type and power follow
    offer = side.request.slots[engine.next_to_choose(battle, side).position]
    places = {SHOWDOWN_IDS[offer.moves[index]]: index for index in reversed(range(offer.count))}
    places["testfight"] = engine.TEST_MOVES
    powering = Gimmick.DYNAMAX if offer.has_max_moves else Gimmick.Z_MOVE
    if _id_of(name) not in places and gimmick in (Gimmick.NONE, powering):
        places = {_id_of(powered): index for index, powered in reversed(powered_names(offer).items())}
        gimmick = powering
    return kernels.choose_move(battle, side, places.get(_id_of(name), -1), loc, gimmick, True)


def _switch(battle: Battle, side: Side, text: str, nicknames: Sequence[str]) -> int:
    if not text and side.request.phase == Phase.SWITCH:
        return engine.choose_first_switch(battle, side)
    position = _place(text)
    return kernels.choose_switch(battle, side, position if position >= 0 else _named(battle, side, text, nicknames))


def _named(battle: Battle, side: Side, text: str, nicknames: Sequence[str]) -> int:
    lowered, species = text.lower(), _id_of(text)
    for mon in party(battle, side):
        if lowered == nicknames[mon.id - 1].lower() or species == SHOWDOWN_IDS[mon.species]:
            return mon.position
    return -1


def _team(battle: Battle, side: Side, text: str) -> int:
    if side.request.phase != Phase.TEAM_PREVIEW:
        return Verdict.WRONG_PHASE
    # Clients send the whole order even where fewer are picked, and Showdown does not read past the pick.
    written = (text.split(",", side.size) if "," in text else text)[: engine.picked_size(battle, side)]
    positions = list(map(_place, written))
    if not all(0 <= position < side.size for position in positions):
        return Verdict.NO_SUCH_POKEMON
    if len(set(positions)) < len(positions):
        return Verdict.ALREADY_CHOSEN
    clear_choice(battle, side)
    for position in positions:
        kernels.pick_for_team(battle, side, mon_of(battle, side.party[position]))
    kernels.complete_team(battle, side)
    return Verdict.ACCEPTED


def choice_text(battle: Battle, side: Side) -> str:
    """A finished choice as Showdown's input log spells it. A waiting side's is empty."""
    if side.request.phase == Phase.TEAM_PREVIEW:
        return "team " + ", ".join(str(mon.position + 1) for mon in engine.team_order(battle, side))
    return ", ".join(_action_text(battle, side.choice.actions[index]) for index in range(side.choice.count))


def _action_text(battle: Battle, action: Action) -> str:
    if action.kind in (Act.PASS, Act.SHIFT):
        return Act(action.kind).name.lower()
    if action.kind != Act.MOVE:
        return f"switch {mon_of(battle, action.target).position + 1}"
    target = f" {action.target_loc:+}" if action.target_loc and is_doubles(battle) else ""
    # Where moves are chosen by slot, a name would mean the first copy of the move.
    later_copy = action.move_slot > slot_index(mon_of(battle, action.mon), action.move) + 1 > 0
    move = action.move_slot if later_copy else SHOWDOWN_IDS[action.move]
    return f"move {move}{target} {GIMMICK_WORDS[action.gimmick]}".rstrip()
