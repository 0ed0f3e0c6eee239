"""`Observer`: one player's text from any Showdown server, as the observations and masks of training."""

import json
import operator
import re
from typing import Any, Literal, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions import numbering as actions
from vecbattle.actions.any_shape import choice_text, choose, decision_of
from vecbattle.actions.numbering import FORFEIT, PASS, Options
from vecbattle.dex.formats import find_format, narrow
from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import MAX_LEVEL
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Phase, Side, mon_at, side_at
from vecbattle.engine.state.groups import each_side, is_doubles, members
from vecbattle.engine.state.records import Record
from vecbattle.jit import clear, sized, using
from vecbattle.observations import kernels
from vecbattle.observations.events.encoding import observe_events
from vecbattle.observations.events.history import EventHistory, note_event
from vecbattle.protocol.reading_lines import LINES, LineParser, ProtocolError, side_named, split_line
from vecbattle.protocol.reading_requests import RequestReader, side_of_request
from vecbattle.protocol.rejoining import MissedRequests
from vecbattle.teams.builds import Build
from vecbattle.teams.convert import team_bytes
from vecbattle.teams.packed import unpack_line
from vecbattle.tracking.roster import show_sheet
from vecbattle.tracking.state import Views
from vecbattle.tracking.tracker import reset_views

LINE_LIMIT = 100_000  # characters; a request has about 3,000
_NEEDED = {*LINES, "request", "showteam"} - {"", "message", "-message"}
_ORDINALS = ("first", "second", "third")


def public_room(room: str) -> str:
    """Showdown renames a battle's room when a player hides it, by adding a password."""
    return re.sub(r"-[a-z0-9]+pw$", "", room)


class Observer:
    """Follows one battle for one player. Feed it all that the server sends, and read it once a request has come.

    `player` is needed only where the text holds both players' requests, as the simulator's output does.
    """

    def __init__(self, format: str = "gen9randombattle", player: Literal["p1", "p2", "p3", "p4"] | None = None) -> None:
        self._format = find_format(format, any_shape=True)
        self._room, self._turn_of_request = "", 0
        with using(self._format.variant):
            self._player, self._player_given = None if player is None else side_named(player), player is not None
            self._views, self._requests = sized(Views)(), RequestReader(self._format.rules)
            self._start_over()

    def _start_over(self) -> None:
        """What earlier requests said is kept, since the server does not send those again."""
        earlier = sized(Views).from_buffer_copy(self._views)
        reset_views(self._views, self._format.rules, detailed=True)
        self._views.notes = earlier.notes
        self._missed = [MissedRequests(side) for side in range(SHAPE.sides)]  # empty once a request has come
        self._withdraw_request()
        self._parser, self._record = LineParser(self._format.rules.slots), Record()
        self._lines: list[str] = []
        self._split: list[bool] = []  # for each line still to come of a `|split|`, whether to read it
        self._done = False
        self._events, self._lines_in_events = EventHistory(), 0

    def _withdraw_request(self) -> None:
        for side in each_side(self._requests.battle):
            clear(side.request)

    def __repr__(self) -> str:
        return f"<Observer {self._format.id}: {self.player or 'no request yet'}, turn {self.turn}>"

    @property
    def player(self) -> str | None:
        return None if self._player is None else f"p{self._player + 1}"

    @property
    def turn(self) -> int:
        return self._views.public.turn

    @property
    def done(self) -> bool:
        return self._done

    @property
    def to_act(self) -> bool:
        """Whether the latest request asks for a choice."""
        return self._player is not None and self._options().slots[0] != 0

    @property
    def text(self) -> str:
        """This battle's lines so far, as this player was sent them."""
        return "\n".join(self._lines)

    def feed(self, text: str) -> None:
        """Takes whole lines. A line that matters and cannot be read raises ValueError, once the rest have been read."""
        if not isinstance(text, str):
            raise TypeError(f"an Observer is fed text, not {type(text).__name__}")
        errors, elsewhere = [], False
        for line in text.removeprefix("\ufeff").removesuffix("\n").split("\n"):
            line = line.removesuffix("\r")
            if line.startswith(">"):
                self._room = self._room or (public_room(line) if line.startswith(">battle-") else "")
                elsewhere = public_room(line) != self._room
            elif not elsewhere and (not self._split or self._split.pop(0)) and line.startswith("|"):
                try:
                    with using(self._format.variant):
                        self._read(line)
                except ValueError as error:
                    if line.startswith("|request|"):  # an earlier request's mask must not pass for this one's
                        self._withdraw_request()
                    errors.append(f"cannot read the line {quoted(line)}: {error}")
        if errors:
            raise ProtocolError(errors[0])

    def _read(self, line: str) -> None:
        text = split_line(line)
        kind, rest = text.kind, line[len(text.kind) + 2 :]
        if len(line) > LINE_LIMIT and kind in _NEEDED:
            raise ProtocolError(f"it is longer than {LINE_LIMIT:,} characters")
        if kind == "split":
            is_own = side_named(rest) == self._player
            self._split = [is_own, not is_own]
            return
        if kind == "request" and not self._read_request(rest):
            return
        if kind == "init" and rest == "battle":  # after a reconnection the server sends everything again
            self._start_over()
        elif kind == "gametype" and rest != self._format.game_type:
            raise ProtocolError(f"{self._format.id} is a {self._format.game_type} format")
        elif kind == "showteam":
            self._read_sheet(rest)
        elif kind in ("win", "tie"):
            self._done = True
            self._withdraw_request()
        elif self._parser.parse(text, self._record):
            view = self._views.public
            kernels.run_track_record(self._format.rules, view, self._record, self._parser.benched_family(text, view))
            for missed in self._missed:
                missed.note(text, view)
        self._lines.append(line)

    def _read_request(self, text: str) -> bool:
        """Whether it is this player's."""
        try:
            request = json.loads(text or "null")
        except RecursionError:
            raise ProtocolError("it is nested too deeply") from None
        if request is None:
            return False
        player = side_of_request(request)
        if self._player not in (None, player):
            if self._player_given:
                return False
            raise ProtocolError(f"earlier requests were for {self.player}; give the Observer a `player`")
        is_first = not side_at(self._requests.battle, player).size
        names = self._requests.read(request, player)
        if self._missed:
            missed, self._missed = self._missed[player], []
            if is_first:
                indexes = missed.team_indexes(self._requests.battle, names)
                self._requests = RequestReader(self._format.rules, indexes)
                self._requests.read(request, player)
            missed.fill_in(self._views, self._requests.battle, names, self._turn_of_request)
        self._player, self._turn_of_request = player, self.turn
        kernels.run_note_request(self._views, self._requests.battle, player)
        return True

    def _read_sheet(self, text: str) -> None:
        side, _, packed = text.partition("|")
        team = self._views.public.teams[side_named(side)]
        for index, build in enumerate(team_bytes(unpack_line(packed), MAX_LEVEL)):
            show_sheet(team, index, Build.from_buffer_copy(build))

    def _seat(self) -> tuple[Battle, int]:
        battle = self._requests.battle
        if self._player is None or not any(self._requests.expected):
            raise ValueError("no |request| has been fed yet, so the player's own team is unknown")
        return battle, self._player

    def _options(self) -> Options:
        options = Options()
        kernels.run_find_options(self._requests.battle, self._player or 0, options)
        return options

    def observation(self, form: Literal["vector", "ids", "events"] = "vector") -> NDArray[Any]:
        if form not in ("vector", "ids", "events"):
            raise ValueError(f"a player's observation is 'vector', 'ids' or 'events', not {quoted(form)}")
        if form == "events":
            return observe_events(narrow(self._format).rules, self._event_history(), self._seat()[1])
        return kernels.observe(self._views, *self._seat(), form)

    def _event_history(self) -> EventHistory:
        """It is brought up to date only for those who ask."""
        with using(self._format.variant):
            for line in self._lines[self._lines_in_events :]:
                if self._parser.parse(split_line(line), self._record):
                    note_event(self._format.rules, self._events, self._record)
        self._lines_in_events = len(self._lines)
        return self._events

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Legal actions: [26] in singles, [2, 107] in doubles, and as a row of a batch elsewhere. A wait has only 0."""
        return kernels.masks(*self._seat())

    def second_mask(self, first_action: SupportsIndex) -> NDArray[np.bool_]:
        """Doubles and triples: the second slot's actions that go with this one of the first slot's."""
        return self._later_mask(operator.index(first_action))

    def third_mask(self, first_action: SupportsIndex, second_action: SupportsIndex) -> NDArray[np.bool_]:
        """Triples: the third slot's actions that go with these of the others."""
        return self._later_mask(operator.index(first_action), operator.index(second_action))

    def _later_mask(self, *earlier: int) -> NDArray[np.bool_]:
        if self._format.rules.slots <= len(earlier):
            nth = _ORDINALS[len(earlier)]
            raise ValueError(f"{self._format.id} is a {self._format.game_type} format, which has no {nth} slot")
        mask = self.mask[0]
        for slot, action in enumerate(earlier):
            if not (0 <= action < len(mask) and mask[action]):
                raise ValueError(f"{action} is not a legal action for the {_ORDINALS[slot]} slot")
            mask = kernels.later_mask(*self._seat(), *earlier[: slot + 1])
        return cast("NDArray[np.bool_]", mask)

    def choice(self, action: ArrayLike) -> str | None:
        """What to send after `/choose `, for a number for each slot.

        A team preview that takes several steps gives None until the last; the mask and observation follow the picks.
        """
        battle, player = self._seat()
        with using(battle):
            side, decision = side_at(battle, player), self._decision(action)
            text = choice_text(battle, side, decision)
            if text is None:
                choose(battle, side, decision)
            else:
                self._requests.expected = _party_after(battle, side, decision)
        return text

    def _decision(self, action: ArrayLike) -> int:
        given, slots, options = np.asarray(action), self._format.rules.slots, self._options()
        if given.dtype.kind not in "iu" or given.size != slots:
            wanted = ("one integer", "two integers", "three integers")[slots - 1]
            raise ValueError(f"an action in {self._format.id} is {wanted}, not {quoted(action)}")
        first, second, third = [*given.reshape(-1).tolist(), PASS, PASS][:3]
        if not options.slots[0]:
            raise ValueError("the latest request asks for no choice")
        if FORFEIT in (first, second, third):
            raise ValueError("forfeiting is not a choice; send the server /forfeit")
        if (decision := decision_of(options, first, second, third)) < 0:
            legal = " with ".join(str(np.flatnonzero(mask).tolist()) for mask in np.atleast_2d(self.mask))
            raise ValueError(f"the action {given.tolist()} is illegal; the mask allows {legal}")
        return decision


def _party_after(battle: Battle, side: Side, decision: int) -> list[int]:
    """Requests do not say which of two identical Pokémon is which, but the player knows whom it sent in."""
    party = list(side.party)[: side.size]
    chosen = [actions.action_in(decision, slot) for slot in range(battle.rules.slots)]
    sent = {
        slot: actions.incoming(battle, side, action).id
        for slot, action in enumerate(chosen)
        if action >= int(is_doubles(battle)) and not actions.is_move(battle, action)
    }
    if side.request.phase == Phase.TEAM_PREVIEW:
        picks = [mon.id for mon in members(battle, side.choice.chosen_mons)]
        return list(dict.fromkeys([*picks, *sent.values(), *party]))
    for slot, mon_id in sent.items():
        if not mon_at(battle, mon_id).fainted:
            party[party.index(mon_id)], party[slot] = party[slot], mon_id
    return party


def state_of(observer: Observer, any_shape: bool = False) -> tuple[Views, Battle, int]:
    """For the rest of the package: the views, the battle that holds the requests' facts, and the player's index."""
    if not any_shape:
        narrow(observer._format)
    return observer._views, *observer._seat()
