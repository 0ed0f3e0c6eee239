"""Showdown's battle stream: input lines go in, and messages come out."""

from collections.abc import Iterable
from typing import Literal

from vecbattle.dex.formats import find_format
from vecbattle.dex.names import quoted
from vecbattle.engine.state.battle import Battle, Winner
from vecbattle.jit import using
from vecbattle.protocol.match import Match
from vecbattle.protocol.options import json_object, player_options, protocol_text
from vecbattle.protocol.seeds import current_seed, fresh_seed, seed_text
from vecbattle.protocol.self_check import check_machine
from vecbattle.teams.packed import pack_team

Viewer = Literal["omniscient", "spectator", "p1", "p2", "p3", "p4"]

SIDES: tuple[Viewer, Viewer] = ("p1", "p2")
_ALL_SIDES = ("p1", "p2", "p3", "p4")
_UNSUPPORTED_OPTIONS = ("format", "prng", "forceRandomChance", "deserialized")


class BattleFaultError(ValueError):
    """The battle went past one of the engine's fixed limits, and cannot go on."""


class Simulator:
    """Plays one battle at a time.

    With a `viewer`, the only messages are the battle's own lines as that viewer sees them, as with Showdown's
    `--replay` and `--spectate`. `debug` ends each update with the generator's state.
    """

    def __init__(self, *, viewer: Viewer | None = None, debug: bool = False, timestamps: bool = False) -> None:
        self._viewer, self._debug, self._timestamps = viewer, debug, timestamps
        self._match: Match | None = None

    @property
    def match(self) -> Match:
        if self._match is None:
            raise ValueError('no battle has started; send `>start {"formatid":"gen9randombattle"}` first')
        return self._match

    @property
    def battle(self) -> Battle:
        return self.match.battle

    def write(self, line: str) -> list[str]:
        """The messages that answer one line. A malformed line raises ValueError and changes nothing."""
        line = line.rstrip("\r\n")
        if "\n" in line:
            raise ValueError(f"write one line at a time, not {quoted(line)}")
        if not line.startswith(">"):
            return []
        command, _, argument = line[1:].partition(" ")
        if command in ("version", "version-origin"):
            return []
        if command in ("requestlog", "requestexport", "requestteam"):
            return [f"requesteddata\n{self._requested(command, argument)}"]
        self.apply(line)
        with using(self.battle):
            return self._messages()

    def apply(self, line: str) -> None:
        """Plays a line that changes the battle, and leaves what follows from it in the match's news."""
        command, _, argument = line[1:].partition(" ")
        if command == "start":
            self._start(argument)
        elif not self.battle.fault:
            with using(self.battle):
                self._run(command, argument)
        if self.battle.fault:
            raise BattleFaultError(
                f"on turn {self.battle.turn} the battle passed a fixed limit of the engine and cannot go on; "
                "`>requestlog` gives the input that led here"
            )

    def _start(self, argument: str) -> None:
        options = json_object(">start", argument)
        for key in _UNSUPPORTED_OPTIONS:
            if options.get(key) is not None:
                raise ValueError(f"the option {key} of >start is not supported")
        format_id, rated = options.get("formatid"), options.get("rated")
        if not isinstance(format_id, str):
            raise ValueError('>start needs a format, as in {"formatid":"gen9randombattle"}')
        battle_format = find_format(format_id, any_shape=True)
        check_machine(battle_format.variant)
        match = Match(
            battle_format,
            seed_text(options.get("seed") or fresh_seed()),
            rated is True or protocol_text("the option rated", rated),
            self._timestamps,
        )
        for index, side in enumerate(_ALL_SIDES):
            if options.get(side) is not None:
                with using(match.battle):
                    match.set_player(index, player_options(options[side]))
        self._match = match

    def _run(self, command: str, argument: str) -> None:
        current = self.match
        match command:
            case "p1" | "p2" | "p3" | "p4" if argument == "undo":
                current.undo(_side_index(command))
            case "p1" | "p2" | "p3" | "p4":
                current.choose(_side_index(command), argument)
            case "player":
                side, _, options = argument.partition(" ")
                current.set_player(_side_index(side), player_options(json_object(">player", options)))
            case "forcewin" if argument:
                current.force_win(_side_index(argument))
            case "forcewin" | "forcetie":
                current.force_end(Winner.TIE, ">forcetie")
            case "forcelose":
                current.force_loss(_side_index(argument))
            case "tiebreak":
                current.tiebreak()
            case "reseed":
                current.reseed(argument.strip() or fresh_seed())
            case "chat" | "chat-inputlogonly":
                current.input_log.append(f">chat {protocol_text('the chat line', argument, forbidden='')}")
                current.lines += [f"|chat|{argument}"] if command == "chat" else []
            case "show-openteamsheets":
                current.show_team_sheets()
            case "eval" | "editbattle":
                raise ValueError(f">{command} is not supported")
            case _:
                raise ValueError(f"unknown command {quoted('>' + command)}")

    def _requested(self, command: str, argument: str) -> str:
        if command == "requestteam":
            return pack_team(self.match.player(_side_index(argument)).named_team())
        return "\n".join([self.match.seed] * (command == "requestexport") + self.match.input_log)

    def _messages(self) -> list[str]:
        if self._debug and self.match.lines:
            self.match.lines.append(f"|debug|seed {current_seed(self.battle.rng)}")
        if self._viewer is None:
            return self.match.messages()
        updates = self.match.messages(update_only=True)
        return ["\n".join(seen_by(self._viewer, update.split("\n")[1:])) for update in updates]


def _side_index(text: str) -> int:
    if text.strip() not in _ALL_SIDES:
        raise ValueError(f"expected p1 or p2, or with four players p3 or p4, not {quoted(text)}")
    return _ALL_SIDES.index(text.strip())


def seen_by(viewer: Viewer, lines: Iterable[str]) -> list[str]:
    """An update's lines with each `|split|` resolved."""
    seen, rest = [], iter(lines)
    for line in rest:
        if line.startswith("|split|"):
            secret, shared = next(rest), next(rest)
            line = secret if viewer in ("omniscient", line.removeprefix("|split|")) else shared
        if line:
            seen.append(line)
    return seen


def battle_log(input_log: str | Iterable[str], viewer: Viewer = "omniscient") -> str:
    """The whole log that an input log plays out to, one protocol line a line."""
    simulator = Simulator(viewer=viewer)
    lines = input_log.split("\n") if isinstance(input_log, str) else input_log
    return "\n".join(message for line in lines for message in simulator.write(line))
