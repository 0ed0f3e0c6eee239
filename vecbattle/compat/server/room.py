"""One battle between two users."""

import functools
import time
from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeVar

from vecbattle.compat.server import limits
from vecbattle.compat.server.entrants import Entrant, User, one_field
from vecbattle.dex.formats import Format
from vecbattle.engine.state.battle import Phase, Winner, is_over
from vecbattle.engine.turn.choices import has_chosen
from vecbattle.jit import using
from vecbattle.protocol.match import OPENING_LINES, Match, News
from vecbattle.protocol.options import PlayerOptions
from vecbattle.protocol.simulator import seen_by

P = ParamSpec("P")
R = TypeVar("R")


def _in_own_variant(method: Callable[Concatenate["BattleRoom", P], R]) -> Callable[Concatenate["BattleRoom", P], R]:
    @functools.wraps(method)
    def run(room: "BattleRoom", /, *args: P.args, **kwargs: P.kwargs) -> R:
        with using(room._match.format.variant):
            return method(room, *args, **kwargs)

    return run


def _opening(room_id: str, users: Sequence[User]) -> str:
    return f">{room_id}\n|init|battle\n|title|{users[0].name} vs. {users[-1].name}"


def call_off(number: int, entrants: Sequence[Entrant], problem: str = "") -> None:
    """Tells each entrant why there is no battle, in a room that ends at once in a tie.

    A popup alone, which is Showdown's answer, leaves poke-env waiting for ever.
    """
    for entrant in entrants:
        reason = entrant.problem or problem or "The battle cannot start: the other player's team was rejected."
        # poke-env reads a generation from a battle room's name, but counts a best-of room without reading anything.
        has_gen = entrant.label.isalnum() and entrant.label.startswith(tuple(f"gen{gen}" for gen in range(1, 10)))
        room_id = f"battle-{entrant.label}-{number}" if has_gen else f"game-refused-{number}"
        if not entrant.problem:  # or else it has been told already
            entrant.user.tell(reason)
        opening = _opening(room_id, [each.user for each in entrants])
        entrant.user.connection.send(opening, f">{room_id}\n|bigerror|{one_field(reason)}\n|tie")


class BattleRoom:
    def __init__(self, number: int, battle_format: Format, entrants: Sequence[Entrant], seed: str, patience: float):
        """`patience` is how many seconds a player may take over a choice."""
        label = entrants[0].label.partition("@@@")[0]
        self.id, self.users = f"battle-{label}-{number}", [entrant.user for entrant in entrants]
        self._match = Match(battle_format, f"sodium,{seed}", rated=False, timestamps=True)
        for index, (user, _, _, team, _) in enumerate(entrants):
            with using(battle_format.variant):
                self._match.set_player(index, PlayerOptions(user.name, user.avatar, "", team, f"{seed}/{index}"))
        # Showdown's own spelling of a choice does not always replay, so the log holds the players' words.
        self.input_log = self._match.input_log[:OPENING_LINES]
        self._choices: dict[int, str] = {}
        self._patience, self._deadline = patience, 0.0
        self._request_count, self._request_ids = 0, [0, 0]
        self._offers_sheets = "openteamsheets" in battle_format.rule_ids
        self._wants_sheets: dict[int, bool] = {}

    @property
    def is_over(self) -> bool:
        return is_over(self._match.battle) or self._match.battle.fault

    @_in_own_variant
    def open(self) -> None:
        for user in self.users:
            user.connection.send(_opening(self.id, self.users))
        self._deadline = time.monotonic() + self._patience
        self._send(self._match.news())

    @_in_own_variant
    def command(self, user: User, name: str, argument: str) -> bool:
        """Whether a room knows the command. The user must be one of its two."""
        index = self.users.index(user)
        match name:
            case "choose":
                self._choose(index, argument)
            case "move" | "switch" | "team":
                self._choose(index, f"{name} {argument}")
            case "undo":
                self._choose(index, name)
            case "forfeit":
                self.give_up([index], "forfeited")
            case "timer" if argument.strip() != "off":
                self._patience = min(self._patience, limits.TIMER_SECONDS)
                self._deadline = min(self._deadline, time.monotonic() + self._patience)
            case "acceptopenteamsheets" | "rejectopenteamsheets":
                self._answer_sheets(index, name.startswith("accept"))
            case _:
                return name == "timer"
        return True

    def _choose(self, index: int, argument: str) -> None:
        match, (text, _, request_id) = self._match, argument.partition("|")
        if request_id and request_id != str(self._request_ids[index]):
            self._send(News([(index, "|error|[Invalid choice] Sorry, too late: that request is over.")], [], []))
            return
        if len(text) > limits.CHOICE_LENGTH or not text.isprintable():
            self._send(News([(index, "|error|[Invalid choice] The choice is too long or not text.")], [], []))
            return
        if text == "undo":
            match.undo(index)
        else:
            match.choose(index, text)
        news, line = match.news(), f">p{index + 1} {text}"
        if not news.refusals and text != "undo" and (news.lines or not news.requests):
            self._choices[index] = line
        elif news.requests:  # the try has revealed something, which a replay needs too
            self.input_log.append(line)
        if news.lines or match.battle.fault:
            self.input_log += sorted(self._choices.values())
            self._choices.clear()
            self._deadline = time.monotonic() + self._patience
        if match.battle.fault:
            news = News([], ["|bigerror|The battle passed a fixed limit of the engine, and cannot go on.", "|tie"], [])
        self._send(news)

    def _answer_sheets(self, index: int, wanted: bool) -> None:
        if not self._offers_sheets or self._match.battle.turn or index in self._wants_sheets:
            self.users[index].tell("Open team sheets are answered once, at team preview, in a format that has them.")
            return
        if wanted and False in self._wants_sheets.values():
            return
        self._wants_sheets[index] = wanted
        answer = "has agreed to" if wanted else "rejected"  # poke-env waits for these very words
        self._match.lines.append(f"{self.users[index].name} {answer} open team sheets.")
        if list(self._wants_sheets.values()) == [True, True]:
            self._match.show_team_sheets()
            self.input_log.append(">show-openteamsheets")
        self._send(self._match.news())

    @_in_own_variant
    def give_up(self, losers: Sequence[int], why: str) -> None:
        """With two losers it is a tie."""
        self._match.lines += [f"|-message|{self.users[index].name} {why}." for index in losers]
        line = f">forcelose p{losers[0] + 1}" if len(losers) == 1 else ">forcetie"
        self._match.force_end(1 - losers[0] if len(losers) == 1 else Winner.TIE, line)
        self.input_log.append(line)
        self._send(self._match.news())

    @_in_own_variant
    def check_clock(self, now: float) -> None:
        if now > self._deadline:
            battle = self._match.battle
            asked = [side for side in battle.sides if side.request.phase != Phase.WAIT]
            self.give_up([side.index for side in asked if not has_chosen(battle, side)], "ran out of time")

    def _send(self, news: News) -> None:
        """Each part goes in a message of its own, as on Showdown, so that a client that trips on one reads the next."""
        parts: tuple[list[str], list[str]] = [], []
        for index, line in news.refusals:
            parts[index].append(f">{self.id}\n{line}")
        if news.lines:
            parts[0].append("\n".join([f">{self.id}", *seen_by("p1", news.lines)]))
            parts[1].append("\n".join([f">{self.id}", *seen_by("p2", news.lines)]))
        for index, line in news.requests:
            self._request_count += 1
            self._request_ids[index] = self._request_count
            parts[index].append(f'>{self.id}\n{line[:-1]},"rqid":{self._request_count}}}')
        for user, messages in zip(self.users, parts, strict=True):
            if messages:
                user.connection.send(*messages)
