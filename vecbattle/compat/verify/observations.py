"""Holds the observations of training against those that an `Observer` makes of Showdown's text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.play import must_act
from vecbattle.batch.replaying import RowReplay
from vecbattle.compat.verify.batches import random_batches
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.compat.verify.reports import Difference, DifferenceError, Report, counted_in
from vecbattle.engine.state.battle import Phase, side_at
from vecbattle.jit import as_numpy, using
from vecbattle.observations import kernels
from vecbattle.observations.layouts import layout_for
from vecbattle.protocol.reading import Observer, state_of
from vecbattle.protocol.simulator import Viewer, seen_by

Showdown = Callable[[list[str]], Iterable[str]]  # input lines to the simulator's messages

_CONTEXT_LINES = 12


def told_to(side: Viewer, messages: Iterable[str]) -> str:
    """What a server passes on to one player."""
    lines = []
    for message in messages:
        kind, *rest = message.split("\n")
        if kind == "update":
            lines += seen_by(side, rest)
        elif kind == "sideupdate" and rest[0] == side:
            lines += rest[1:]
    return "\n".join(lines)


def _differing_fields(one: NDArray[Any], other: NDArray[Any], path: str = "") -> Iterator[str]:
    if one.dtype.names:
        for name in one.dtype.names:
            yield from _differing_fields(one[name], other[name], f"{path}.{name}".lstrip("."))
    elif not np.array_equal(one, other):
        yield f"{path} {one.tolist()}"


class RowComparison:
    """The server is sent the Observers' words for the batch's actions, so those are checked too."""

    def __init__(self, battles: Battles, row: int, server: Showdown, name: str) -> None:
        self._replay, self._server, self._name = RowReplay(store_of(battles, any_shape=True), row), server, name
        self._players = cast("Sequence[Viewer]", self._replay.players)
        self._observers = [Observer(battles.format) for _ in self._players]
        self._slots, self._input_log = self._replay.battle.rules.slots, list[str]()
        self._opening = battles.input_log(row).split("\n")[: 1 + len(self._players)]

    def run(self) -> int:
        """Raises at the first difference. Gives the number of steps."""
        self._send(self._opening)
        steps = 0
        for _ in self._replay.steps():
            self._send([line for player in range(len(self._players)) if (line := self._answer(player))])
            steps += 1
        self._expect(0, "end of the battle", self._observers[0].done, True)
        return steps

    def _send(self, lines: list[str]) -> None:
        self._input_log += lines
        messages = list(self._server(lines))
        for name, observer in zip(self._players, self._observers, strict=True):
            observer.feed(told_to(name, messages))

    def _answer(self, player: int) -> str | None:
        replay, observer = self._replay, self._observers[player]
        asked = must_act(replay.legal, player)
        # A player who has answered while the other is asked again is told nothing new.
        with using(replay.battle):
            waits = side_at(replay.battle, player).request.phase == Phase.WAIT
        if asked or waits:
            self._compare(player)
        if not asked:
            return None
        action = replay.actions(player)
        for slot in range(1, self._slots):
            theirs = observer.third_mask(*action[:2]) if slot > 1 else observer.second_mask(action[0])
            masks = theirs, kernels.later_mask(replay.battle, player, *action[:slot])
            self._expect(player, f"mask of slot {slot + 1}", *(np.flatnonzero(mask).tolist() for mask in masks))
        text = observer.choice(action)
        return text and f">{self._players[player]} {text}"

    def _compare(self, player: int) -> None:
        replay, observer = self._replay, self._observers[player]
        views = state_of(observer, any_shape=True)[0].public, replay.views.public
        if bytes(views[0]) != bytes(views[1]):
            theirs, ours = map(as_numpy, views)
            self._expect(player, "view", list(_differing_fields(theirs, ours)), list(_differing_fields(ours, theirs)))
        masks = observer.mask, kernels.masks(replay.battle, player)
        self._expect(player, "mask", *(np.flatnonzero(mask).tolist() for mask in masks))
        for form in ("ids", "vector"):
            pair = observer.observation(form), replay.observation(player, form)
            if len(places := np.flatnonzero(pair[0] != pair[1])):
                names = layout_for(replay.battle.rules, form).names
                self._expect(
                    player, f"{form} observation", *([(names[i], each[i].item()) for i in places] for each in pair)
                )

    def _expect(self, player: int, subject: str, theirs: object, ours: object) -> None:
        if theirs != ours:
            context = tuple(self._observers[player].text.split("\n")[-_CONTEXT_LINES:])
            subject = f"{subject} of {self._players[player]}"
            raise DifferenceError(Difference(self._name, subject, str(theirs), str(ours), context, (*self._input_log,)))


def compare_batch(batch: Battles, names: list[str], server: Showdown, report: Report) -> None:
    """Plays the batch out at random, and adds each of its battles to the report."""
    while not batch.done.all():
        batch.step(batch.random_actions())
    for row, name in enumerate(names):
        with counted_in(report, name):
            report.steps += RowComparison(batch, row, server, name).run()


def verify_observations(
    format: str = "gen9randombattle", battles: int = 100, seed: int = 0, teams: Any = None
) -> Report:
    """At every decision of random battles, compares both observations and the masks. Needs Node.js.

    `teams` is "wild" or anything that `Battles` takes.
    """
    report = Report(seed)
    with Oracle() as oracle:
        for batch, names in random_batches(oracle, format, battles, seed, teams):
            compare_batch(batch, names, oracle.messages, report)
    return report
