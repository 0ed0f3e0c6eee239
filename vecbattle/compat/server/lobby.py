"""Users, their commands, and the pairing of them into rooms. Everything here runs on one event loop."""

import asyncio
import hashlib
import itertools
import logging
import math
import secrets
import time
from pathlib import Path
from typing import NamedTuple

from websockets.frames import CloseCode

from vecbattle.compat.server import limits
from vecbattle.compat.server.entrants import Client, Entrant, User, make_entrant, one_field
from vecbattle.compat.server.room import BattleRoom, call_off
from vecbattle.compat.server.warming import cold_format, warm_up
from vecbattle.dex.ids import to_id
from vecbattle.dex.names import quoted

LOGGER = logging.getLogger("vecbattle.server")
_NOT_IN_NAMES = ("|", ",", ";", "[", "]", ">", " vs. ")  # each would break a line that the other player has to read


class Challenge(NamedTuple):
    entrant: Entrant
    deadline: float


class Lobby:
    def __init__(self, seed: int | None, log_folder: Path | None, patience: float, validate_teams: bool) -> None:
        self._seed, self._log_folder, self._patience = seed, log_folder, patience
        self._validate_teams = validate_teams
        self.connections: set[Client] = set()
        self.unflushed: set[Client] = set()
        self.rooms: dict[str, BattleRoom] = {}
        self.finished = 0
        self._users: dict[Client, User] = {}
        self._named: dict[str, User] = {}
        self._challenges: dict[tuple[User, User], Challenge] = {}  # by sender and receiver
        self._searches: dict[str, Entrant] = {}  # by format
        self._held: dict[User, list[tuple[str, str]]] = {}  # commands that wait for a build
        self._numbers = itertools.count(1)

    def flush(self) -> None:
        while self.unflushed:
            self.unflushed.pop().flush()

    def battles_of(self, connection: Client) -> int:
        return len(self._users[connection].rooms) if connection in self._users else 0

    def enter(self, connection: Client) -> None:
        self._users[connection] = User(connection)
        connection.send(f"|challstr|4|{secrets.token_hex(16)}")

    def leave(self, connection: Client) -> None:
        if (user := self._users.pop(connection, None)) is None:
            return
        self._named.pop(to_id(user.name), None)
        self._stop_searching(user)
        for pair in [pair for pair in self._challenges if user in pair]:
            self._withdraw(pair, f"{user.name} has left")
        for room_id in list(user.rooms):
            self._abandon(self.rooms[room_id], user)

    def check_clocks(self) -> None:
        now = time.monotonic()
        for room in list(self.rooms.values()):
            room.check_clock(now)
            self._free_if_over(room)
        for pair in [pair for pair, challenge in self._challenges.items() if now > challenge.deadline]:
            self._withdraw(pair, "the challenge has lapsed")
        for connection in list(self.connections):
            user = self._users.get(connection)
            if not (user and user.name) and now > connection.opened_at + limits.LOGIN_SECONDS:
                connection.close(CloseCode.POLICY_VIOLATION, "no login")
        self.flush()

    def close(self) -> None:
        """Battles in progress end in ties, so that their players stop waiting."""
        for room in list(self.rooms.values()):
            room.give_up([0, 1], "was cut off by the server's stopping")
            self._free_if_over(room)
        for connection in list(self.connections):
            connection.close(CloseCode.NORMAL_CLOSURE, "the server has stopped")

    def receive(self, connection: Client, message: str) -> None:
        user = self._users[connection]
        room_id, _, text = message.partition("|")
        if not text.startswith("/"):
            return  # chat is not passed on
        name, _, argument = text[1:].partition(" ")
        room = self.rooms.get(room_id)
        if room is not None and room_id in user.rooms and room.command(user, name, argument):
            self._free_if_over(room)
        elif name == "leave":
            self._leave_room(user, one_field(argument or room_id))
        elif room_id.startswith(("battle-", "game-")) and room is None:
            return  # a choice that crossed the battle's end; an error would make poke-env choose again
        else:
            self._hold_or_run(user, name, argument.strip())

    def _hold_or_run(self, user: User, name: str, argument: str) -> None:
        """A generation's first battle needs a build. On this thread, that would outlast every client's ping."""
        wanted = argument.partition(",")[2] if name == "challenge" else argument if name == "search" else ""
        if user in self._held:
            self._held[user].append((name, argument))
            if len(self._held[user]) > limits.HELD_COMMANDS:
                user.connection.close(CloseCode.POLICY_VIOLATION, "too many commands")
        elif user.name and (format_id := cold_format(wanted)):
            self._held[user] = [(name, argument)]
            build = asyncio.get_running_loop().run_in_executor(None, warm_up, format_id)
            build.add_done_callback(lambda _: self._release(user, build.exception()))
        else:
            self._command(user, name, argument)

    def _release(self, user: User, failure: BaseException | None) -> None:
        commands = self._held.pop(user)
        if failure is not None:
            LOGGER.error("cannot build the engine: %s", failure)
            user.connection.close(CloseCode.INTERNAL_ERROR, "the engine cannot be built")
        elif user.connection in self._users:
            for name, argument in commands:
                self._hold_or_run(user, name, argument)
        self.flush()

    def _command(self, user: User, name: str, argument: str) -> None:
        match name:
            case "trn":
                self._log_in(user, argument.partition(",")[0])
            case "utm":
                user.team = "" if argument == "null" else argument
            case "avatar":
                user.avatar = to_id(argument)[: limits.NAME_LENGTH] or user.avatar
            case _ if not user.name:
                user.tell("Log in first, with /trn NAME.")
            case "challenge":
                target, _, format_name = argument.partition(",")
                self._challenge(make_entrant(user, format_name, self._validate_teams), target)
            case "accept":
                self._accept(user, argument)
            case "reject" | "cancelchallenge":
                other = self._named.get(to_id(argument), user)
                if (pair := (other, user) if name == "reject" else (user, other)) in self._challenges:
                    self._withdraw(pair, f"{user.name} has rejected the challenge" if name == "reject" else "")
            case "search":
                self._search(make_entrant(user, argument, self._validate_teams))
            case "cancelsearch":
                self._stop_searching(user)
            case _:
                user.tell(f"The command {quoted('/' + name)} is not supported, or is for the players of a battle.")

    def _log_in(self, user: User, name: str) -> None:
        if user.name not in ("", name):
            problem = "A connection keeps its first name."
        elif not (to_id(name) and len(name) <= limits.NAME_LENGTH and name.isprintable()):
            problem = f"A name has up to {limits.NAME_LENGTH} printable characters, with a letter or digit among them."
        elif forbidden := [part for part in _NOT_IN_NAMES if part in f" {name} "]:
            problem = f"A name cannot hold {forbidden[0]!r}."
        elif self._named.setdefault(to_id(name), user) is not user:
            problem = "Someone is already using that name."
        else:
            user.name = name
            user.connection.send(f"|updateuser| {name}|1|{user.avatar}|{{}}")
            return
        user.connection.send(f"|nametaken|{one_field(name)[: limits.NAME_LENGTH]}|{one_field(problem)}")

    def _challenge(self, entrant: Entrant, target_name: str) -> None:
        user, target = entrant.user, self._named.get(to_id(target_name))
        if entrant.problem:
            user.tell(entrant.problem)
        if target is None or target is user:
            self._call_off([entrant], f"The battle cannot start: no other user is named {quoted(target_name)}.")
        elif (user, target) in self._challenges:
            user.tell(f"You are already challenging {target.name}.")
        else:
            deadline = time.monotonic() + limits.DOOMED_CHALLENGE_SECONDS if entrant.problem else math.inf
            self._challenges[user, target] = Challenge(entrant, deadline)
            target.connection.send(f"|pm| {user.name}| {target.name}|/challenge {entrant.label}|{entrant.label}|||")

    def _accept(self, user: User, sender_name: str) -> None:
        challenge = self._challenges.pop((self._named.get(to_id(sender_name), user), user), None)
        if challenge is None:
            user.tell(f"{quoted(sender_name)} is not challenging you.")
            return
        entrant = make_entrant(user, challenge.entrant.label, self._validate_teams)
        if entrant.problem:
            user.tell(entrant.problem)
        self._start([challenge.entrant, entrant])

    def _withdraw(self, pair: tuple[User, User], why: str) -> None:
        entrant = self._challenges.pop(pair).entrant
        if why:
            self._call_off([entrant], f"The battle cannot start: {why}.")

    def _search(self, entrant: Entrant) -> None:
        if entrant.problem or entrant.format is None:
            entrant.user.tell(entrant.problem)
            self._call_off([entrant])
        elif (waiting := self._searches.pop(entrant.format.id, entrant)).user is entrant.user:
            self._searches[entrant.format.id] = entrant
        else:
            self._start([waiting, entrant])

    def _stop_searching(self, user: User) -> None:
        self._searches = {key: entrant for key, entrant in self._searches.items() if entrant.user is not user}

    def _call_off(self, entrants: list[Entrant], problem: str = "") -> None:
        call_off(next(self._numbers), entrants, problem)

    def _start(self, entrants: list[Entrant]) -> None:
        battle_format = entrants[0].format
        if battle_format is None or any(entrant.problem for entrant in entrants):
            self._call_off(entrants)
        elif len(self.rooms) >= limits.ROOMS:
            self._call_off(entrants, f"The battle cannot start: the server has its limit of {limits.ROOMS} battles.")
        else:
            number = next(self._numbers)
            key = secrets.token_hex() if self._seed is None else f"{self._seed}/{number}"
            room = BattleRoom(number, battle_format, entrants, hashlib.sha256(key.encode()).hexdigest(), self._patience)
            self.rooms[room.id] = room
            for user in room.users:
                user.rooms.add(room.id)
            room.open()
            self._free_if_over(room)

    def _leave_room(self, user: User, room_id: str) -> None:
        if room_id in user.rooms:
            self._abandon(self.rooms[room_id], user)
        user.connection.send(f">{room_id}\n|deinit")

    def _abandon(self, room: BattleRoom, user: User) -> None:
        room.give_up([room.users.index(user)], "left the battle")
        self._free_if_over(room)

    def _free_if_over(self, room: BattleRoom) -> None:
        if not room.is_over:
            return
        del self.rooms[room.id]
        for user in room.users:
            user.rooms.remove(room.id)
        self.finished += 1
        if self._log_folder is not None:
            _write_log(self._log_folder, room)


def _write_log(folder: Path, room: BattleRoom) -> None:
    """Rooms are numbered from 1 in every run, so an earlier run's file may have the name."""
    names = (f"{room.id}{f'.{copy}' if copy > 1 else ''}.txt" for copy in itertools.count(1))
    path = next(folder / name for name in names if not (folder / name).exists())
    try:
        path.write_text("\n".join([*room.input_log, ""]), encoding="utf-8", newline="\n")
    except OSError as error:
        LOGGER.error("cannot write the input log of %s: %s", room.id, error)
