"""A pool of opponents that changes while an environment runs; docs/league.md is the manual."""

import dataclasses
import os
import threading
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.checks import whole_number
from vecbattle.dex.names import quoted
from vecbattle.engine.state.battle import Winner
from vecbattle.players import league_file
from vecbattle.players.lineups import NAMES, Baseline, Pool, SinglePlayer, checked_weight, lineup_of
from vecbattle.players.policies import Policy, copied_numbers, map_arrays

NOBODY, VACANT = -1, -2  # as a member's number: in a battle that has yet to draw one, and in a place that has none
NOT_COMPILED = -1  # as a member's kind
_NUMBER_LIMIT = 2**15  # environments report a member's number in 16 bits
_RECENT = 500  # battles, after which a result counts 1/e as much in `prioritise`
_WEIGHTINGS = {"hard": lambda rates: (1 - rates) ** 2, "even": lambda rates: rates * (1 - rates)}
_RECORDING = threading.Lock()  # environments on several threads may share a league


@dataclasses.dataclass
class Member:
    """`wins`, `losses` and `ties` are the learner's, against this member. No other member ever has its `number`."""

    name: str
    number: int
    weight: float
    wins: int = 0
    losses: int = 0
    ties: int = 0
    recent_points: float = 0.0
    recent_battles: float = 0.0

    @property
    def win_rate(self) -> float:
        """The learner's, with later battles counting for more. It starts at a half."""
        return (self.recent_points + 0.5) / (self.recent_battles + 1)


@dataclasses.dataclass
class _Place:
    """A dropped member stays in its place, to finish its battles, until another needs the room."""

    member: Member
    player: SinglePlayer
    parameters: Any
    built_in: str  # its player's name, if it has one
    dropped_at: int = 0  # counts the drops up to this one


class Roster(NamedTuple):
    """A league as arrays with an element for each place."""

    numbers: Any
    thresholds: Any  # the sum of the shares up to this one
    kinds: Any
    parameters: Any = None


class League:
    """Opponents that can be added, dropped and weighted anew at any time, with the learner's results against each.

    `network` is for members that are snapshots. It is a policy whose function takes their parameters first.
    """

    def __init__(self, network: Policy | Callable[..., Any] | None = None, *, capacity: int = 64) -> None:
        self.network = network if isinstance(network, Policy | None) else Policy(network)
        self._capacity = whole_number("capacity", capacity, 1, 4096)
        self._places: list[_Place] = []
        self._added = 0
        self._stacked: Any = None

    def __repr__(self) -> str:
        return f"<League of {len(self)}: {quoted(list(self.members))}>"

    def __len__(self) -> int:
        return len(self._present())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_stacked": None}

    def _present(self) -> dict[str, _Place]:
        places = sorted(self._places, key=lambda place: place.member.number)
        return {place.member.name: place for place in places if not place.dropped_at}

    def _named(self, name: str) -> _Place:
        if not isinstance(name, str) or name not in (present := self._present()):
            raise ValueError(f"the league has no member {quoted(name)}")
        return present[name]

    @property
    def members(self) -> dict[str, Member]:
        """Copies, by name and oldest first."""
        return {name: dataclasses.replace(place.member) for name, place in self._present().items()}

    def parameters(self, name: str) -> Any:
        """A copy of a snapshot's."""
        return copied_numbers("parameters", self._named(name).parameters)

    def add(self, name: str, player: Any = None, *, parameters: Any = None, weight: float = 1.0) -> None:
        """Adds a player, or a snapshot of the network with a copy of `parameters`. With neither, `name` is a player."""
        if not isinstance(name, str):
            raise TypeError(f"a member needs a name, as in add('first', player), not {quoted(name)}")
        if name in self._present():
            raise ValueError(f"the league already has a member {quoted(name)}")
        if len(self) == self._capacity:
            raise ValueError(f"the league has its capacity of {self._capacity} members, so drop one first")
        if self._added == _NUMBER_LIMIT:
            raise ValueError(f"a league takes {_NUMBER_LIMIT:,} members in its whole life, and this one has had them")
        place = self._place_for(Member(name, self._added, checked_weight(weight)), player, parameters)
        if len(self._places) < self._capacity:
            self._places.append(place)
        else:
            self._places[min((each.dropped_at, at) for at, each in enumerate(self._places) if each.dropped_at)[1]] = (
                place
            )
        self._added, self._stacked = self._added + 1, None

    def _place_for(self, member: Member, player: Any, parameters: Any) -> _Place:
        if parameters is None:
            player = member.name if player is None else player
            if len(players := lineup_of(player).members) > 1:
                raise ValueError(f"the member {quoted(member.name)} is a pool; add its players one at a time")
            return _Place(member, players[0], None, player if isinstance(player, str) and player in NAMES else "")
        if player is not None:
            raise ValueError(f"the member {quoted(member.name)} can have a player or parameters, but not both")
        if self.network is None:
            raise ValueError(f"the member {quoted(member.name)} is a snapshot, so the league needs its `network`")
        parameters = copied_numbers("parameters", parameters)
        map_arrays(_check_alike, self._any_parameters(), parameters)
        player = dataclasses.replace(self.network, function=partial(self.network.function, parameters))
        return _Place(member, player, parameters, "")

    def _any_parameters(self) -> Any:
        return next((place.parameters for place in self._places if place.parameters is not None), None)

    def drop(self, name: str) -> None:
        """No new battle draws the member. It finishes those under way, unless a new member needs its room first."""
        place = self._named(name)
        self._check_some_weight({name: 0.0})
        place.dropped_at = 1 + max(each.dropped_at for each in self._places)

    def _check_some_weight(self, changes: Mapping[str, float]) -> None:
        if not any(changes.get(name, place.member.weight) for name, place in self._present().items()):
            raise ValueError("a league needs a member with a weight above 0")

    def set_weights(self, weights: Mapping[str, float]) -> None:
        """By name. The other members keep theirs."""
        if not isinstance(weights, Mapping):
            raise TypeError(f"weights come in a dict by name, not as {quoted(weights)}")
        members = {name: self._named(name).member for name in weights}
        self._check_some_weight(checked := {name: checked_weight(weight) for name, weight in weights.items()})
        for name, member in members.items():
            member.weight = checked[name]

    def prioritise(self, weighting: Literal["hard", "even"] | Callable[[Any], ArrayLike] = "hard") -> None:
        """Prioritised fictitious self-play: sets each member's weight from the learner's `win_rate` p against it.

        "hard" gives (1 - p)², and "even" gives p(1 - p). A function gets an array of all the rates.
        """
        if not callable(weighting) and not (isinstance(weighting, str) and weighting in _WEIGHTINGS):
            raise ValueError(f"the weighting is 'hard', 'even' or a function, not {quoted(weighting)}")
        members, weigh = self.members, weighting if callable(weighting) else _WEIGHTINGS[weighting]
        weights = np.asarray(weigh(np.array([member.win_rate for member in members.values()])))
        if weights.shape != (len(members),):
            raise ValueError(f"the weighting must give {len(members)} weights, not the shape {weights.shape}")
        self.set_weights(dict(zip(members, weights.tolist(), strict=True)))

    def record(self, opponent: ArrayLike, winner: ArrayLike) -> None:
        """Counts results from a JAX environment's timesteps, of any shape. The others do this themselves."""
        numbers, winners = np.asarray(opponent), np.asarray(winner)
        if numbers.shape != winners.shape or not {numbers.dtype.kind, winners.dtype.kind} <= {"i", "u"}:
            raise ValueError("`opponent` and `winner` must be integers of one shape, as a timestep's are")
        numbers, winners = numbers[winners != Winner.NOT_YET], winners[winners != Winner.NOT_YET]
        members = {place.member.number: place.member for place in self._places}
        with _RECORDING:
            for number, won in zip(numbers.tolist(), winners.tolist(), strict=True):
                if member := members.get(number):
                    member.wins += won == Winner.P1
                    member.losses += won == Winner.P2
                    member.ties += won == Winner.TIE
                    points = (won == Winner.P1) + (won == Winner.TIE) / 2
                    member.recent_points += points - member.recent_points / _RECENT
                    member.recent_battles += 1 - member.recent_battles / _RECENT

    def as_pool(self) -> Pool:
        """The members as they are now."""
        self._check_some_weight({})
        present = self._present().values()
        return Pool([place.player for place in present], [place.member.weight for place in present])

    def for_jax(self) -> Roster:
        """The members as they are now, for a JAX environment's `step`. The arrays always have the same shapes."""
        import jax

        for name, place in self._present().items():
            if place.parameters is None and not isinstance(place.player, Baseline):
                raise ValueError(f"in JAX a league holds only snapshots and compiled baselines, and {name} is neither")
        if self._stacked is None and (some := self._any_parameters()) is not None:
            own = [some if place.parameters is None else place.parameters for place in self._places]
            own += [some] * (self._capacity - len(own))
            self._stacked = jax.device_put(map_arrays(lambda *arrays: np.stack(arrays), *own))
        roster: Roster = jax.device_put(roster_of(self))
        return roster._replace(parameters=self._stacked)

    def save(self, path: str | os.PathLike[str]) -> None:
        """An earlier file at the path is replaced only once the new one is whole."""
        places = [
            {"member": vars(place.member)} | {key: vars(place)[key] for key in ("parameters", "built_in", "dropped_at")}
            for place in self._places
        ]
        league_file.write(Path(path), {"capacity": self._capacity, "added": self._added}, places)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        network: Policy | Callable[..., Any] | None = None,
        *,
        players: Mapping[str, Any] | None = None,
    ) -> Self:
        """A file holds no code. So give the `network` again, and by name any `players` that are not built in."""
        header, places = league_file.read(Path(path))
        league = cls(network, capacity=header["capacity"])
        for saved in places:
            member, built_in = Member(**saved["member"]), saved["built_in"] if saved["built_in"] in NAMES else None
            player = (players or {}).get(member.name, built_in) if saved["parameters"] is None else None
            if player is None and saved["parameters"] is None:
                if saved["dropped_at"]:
                    continue
                raise ValueError(
                    f"{path} cannot hold the code of the member {quoted(member.name)}; give it in `players`"
                )
            league._places.append(league._place_for(member, player, saved["parameters"]))
            league._places[-1].dropped_at = saved["dropped_at"]
        league._added = header["added"]
        return league


def _check_alike(earlier: NDArray[Any], new: Any) -> None:
    if not isinstance(new, np.ndarray) or (new.shape, new.dtype) != (earlier.shape, earlier.dtype):
        found = f"{new.dtype} of shape {new.shape}" if isinstance(new, np.ndarray) else quoted(new)
        raise ValueError(f"the other snapshots have {earlier.dtype} of shape {earlier.shape} where this has {found}")


def players_of(league: League) -> dict[int, SinglePlayer]:
    """By number, with the dropped members that still have their places."""
    return {place.member.number: place.player for place in league._places}


def roster_of(league: League) -> Roster:
    league._check_some_weight({})
    places = list(league._places)
    (numbers, kinds), weights = np.full((2, league._capacity), VACANT, np.int32), np.zeros(league._capacity)
    numbers[: len(places)] = [place.member.number for place in places]
    kinds[: len(places)] = [place.player if isinstance(place.player, Baseline) else NOT_COMPILED for place in places]
    weights[: len(places)] = [0.0 if place.dropped_at else place.member.weight for place in places]
    sums = np.cumsum(weights / weights.max())
    return Roster(numbers, (sums / sums[-1]).astype(np.float32), kinds)


def seat_members(roster: Roster, numbers: Any, seed_words: Any, xp: Any) -> tuple[Any, Any]:
    """Each battle's place in the roster, and whether that is newly drawn because its member has no place.

    `seed_words` has the low 32 bits of each battle's seed. `xp` is numpy or jax.numpy.
    """
    found = numbers[:, None] == roster.numbers[None, :]
    uniforms = (seed_words >> np.uint32(8)).astype(np.float32) / np.float32(1 << 24)
    is_drawn = ~found.any(axis=1)
    return xp.where(
        is_drawn, xp.searchsorted(roster.thresholds, uniforms, side="right"), found.argmax(axis=1)
    ), is_drawn
