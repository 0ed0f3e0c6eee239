"""A short battle with scripted luck, for a test of one rule. docs/effects.md shows how to use it.

Pokémon go by their names, so two of one species need nicknames.
"""

import json
import re
from unittest import mock

from tests.rules.luck import Luck, play_with
from vecbattle.compat.verify.comparable import comparable
from vecbattle.engine.state.battle import Battle, FourSidedBattle
from vecbattle.jit import size_of
from vecbattle.protocol import kernels
from vecbattle.protocol.simulator import Simulator, seen_by
from vecbattle.teams import PokemonSet, pack_team


def mon(species, *moves, ability="No Ability", **details):
    """With no moves it knows Splash. The gender is stated, because an unstated one is drawn."""
    return PokemonSet(species, moves=moves or ("Splash",), ability=ability, **{"gender": "M", **details})


def _name(field):
    return re.sub(r"^p\d[a-d]?: ", "", field)


def _hp(condition):
    return int(condition.split()[0].partition("/")[0])


class Turn:
    """What happened between two decisions."""

    def __init__(self, lines, hp_before):
        self.lines, self._hp_before = lines, hp_before
        self._fields = [list(map(_name, line.split("|")[1:])) for line in lines]

    def __repr__(self):
        return "\n".join(["", *self.lines, ""])

    def says(self, kind, *fields):
        """Whether a line of this kind has all these fields, as in `says("-status", "Mew", "brn")`."""
        return any(line[0] == kind and set(fields) <= set(line) for line in self._fields)

    @property
    def moves(self):
        """Who used what, in order."""
        return [(line[1], line[2]) for line in self._fields if line[0] == "move"]

    @property
    def movers(self):
        return [name for name, _ in self.moves]

    def lost(self, name):
        """All the HP that the Pokémon lost, whatever it regained."""
        return -sum(change for change in self._hp_changes(name) if change < 0)

    def regained(self, name):
        return sum(change for change in self._hp_changes(name) if change > 0)

    def _hp_changes(self, name):
        hp = self._hp_before[name]
        for line in self._fields:
            if line[0] in ("-damage", "-heal", "-sethp") and line[1] == name:
                yield _hp(line[2]) - hp
                hp = _hp(line[2])

    def stages(self, name):
        """How its stat stages changed, such as `{"atk": 2}`."""
        changes = {}
        for kind, *fields in self._fields:
            if kind in ("-boost", "-unboost") and fields[0] == name:
                changes[fields[1]] = changes.get(fields[1], 0) + int(fields[2]) * (1 if kind == "-boost" else -1)
        return changes


class ScriptedBattle:
    """`opening` is what happened before the first turn. The other facts are read from the players' latest requests."""

    def __init__(self, *teams, format="gen9customgame"):
        self._simulator, self._requests = Simulator(), {}
        self._input, self._messages, self._numbers = [], [], []
        lines = self._write([f'>start {{"formatid":"{format}","seed":[1,2,3,4]}}'], Luck())
        for number, team in enumerate(teams, 1):
            options = {"name": f"p{number}", "team": pack_team(team if isinstance(team, list) else [team])}
            lines += self._write([f">player p{number} {json.dumps(options)}"], Luck())
        if self.asked("p1") == "teamPreview":
            lines += self._write([f">{side} default" for side in self._requests], Luck())
        self.opening = Turn(lines, {name: self.max_hp(name) for name in self._pokemon()})

    def turn(self, *choices, **luck):
        """Plays to the next decision. The keywords are `Luck`'s. A choice that is None or missing is the default."""
        given = dict(zip(sorted(self._requests), choices, strict=False))
        asked = [side for side in sorted(self._requests) if self.asked(side) != "wait"]
        assert {side for side in given if given[side]} <= set(asked), f"only {asked} may choose now"
        hp_before = {name: self.hp(name) for name in self._pokemon()}
        return Turn(self._write([f">{side} {_choice(given.get(side))}" for side in asked], Luck(**luck)), hp_before)

    def _write(self, lines, luck):
        def play(battle, log, is_start=False):
            size = size_of(Battle if self._simulator.match.shape.sides == 2 else FourSidedBattle)
            self._numbers += play_with(luck, battle, size, log, is_start)

        with mock.patch.multiple(kernels, commit=play, start=lambda battle, log: play(battle, log, True)):
            messages = [message for line in lines for message in self._simulator.write(line)]
        self._input += lines
        self._messages += messages
        log = []
        for kind, *rest in (message.split("\n") for message in messages):
            if kind == "update":
                log += seen_by("omniscient", rest)
            elif kind == "sideupdate":
                assert not rest[1].startswith("|error|"), rest
                if rest[1].startswith("|request|"):
                    self._requests[rest[0]] = json.loads(rest[1].removeprefix("|request|"))
        return log

    def compare_with(self, oracle):
        """Showdown, given the same choices and draws, must send the same lines and requests."""
        replies, drawn = oracle.write_scripted(self._input, self._numbers)
        assert [reply.error for reply in replies if reply.error] == []
        assert comparable(self._messages) == comparable(message for reply in replies for message in reply.messages)
        assert len(self._numbers) == drawn, "the logs agree, but Showdown made another number of draws"

    def _pokemon(self):
        listed = [each for request in self._requests.values() for each in request["side"]["pokemon"]]
        by_name = {_name(each["ident"]): each for each in listed}
        assert len(by_name) == len(listed), "two Pokémon have one name"
        return by_name

    def hp(self, name):
        return _hp(self._pokemon()[name]["condition"])

    def max_hp(self, name):
        return int(self._pokemon()[name]["condition"].split()[0].partition("/")[2])

    def status(self, name):
        return self._pokemon()[name]["condition"].partition(" ")[2]

    def item(self, name):
        return self._pokemon()[name]["item"]

    def asked(self, side):
        """`"move"`, `"forceSwitch"`, `"teamPreview"` or `"wait"`."""
        return next((key for key in ("forceSwitch", "teamPreview", "wait") if key in self._requests[side]), "move")

    def usable(self, side, slot=0):
        """The moves that the player is offered."""
        return [each["move"] for each in self._requests[side]["active"][slot]["moves"] if not each.get("disabled")]

    def pp(self, side, move, slot=0):
        return next(each["pp"] for each in self._requests[side]["active"][slot]["moves"] if each["move"] == move)


def _choice(text):
    """`"Tackle 1, switch Mew"` in Showdown's words."""
    if not text:
        return "default"
    return ", ".join(part if part.startswith(("switch ", "pass")) else f"move {part}" for part in text.split(", "))
