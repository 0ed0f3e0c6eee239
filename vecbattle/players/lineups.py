"""Turns whatever a user gives as a player into a `Lineup`: who may take the seat, and how often."""

import importlib
import math
import numbers
import operator
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol, cast, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle import entry_points
from vecbattle.dex.names import quoted
from vecbattle.players.policies import Policy as Policy  # the first release's pickles look for it here

if TYPE_CHECKING:
    from vecbattle.batch.battles import Battles


class Baseline(IntEnum):
    """The compiled players."""

    RANDOM, MAX_BASE_POWER, HEURISTIC = range(3)


BASELINES = tuple(kind.name.lower() for kind in Baseline)
NAMES = (*BASELINES, *entry_points.PLAYERS)


@runtime_checkable
class Chooser(Protocol):
    """A player that reads the battles itself."""

    def choose_actions(self, battles: "Battles", rows: NDArray[np.int64], side: int) -> ArrayLike:
        """Actions for player `side` (0 or 1), who is asked in all of `rows`: [rows] in singles, [rows, 2] in doubles.

        It must leave the battles as they are.
        """


SinglePlayer = Baseline | Policy | Chooser


def checked_weight(weight: Any) -> float:
    if not isinstance(weight, numbers.Real) or not 0 <= float(weight) < math.inf:
        raise ValueError(f"a pool's weights are finite numbers from 0 up, not {quoted(weight)}")
    return float(weight)


class Pool:
    """Players of any sort, of which one is drawn for each battle. `players` may be a dict of weights."""

    def __init__(self, players: Iterable[Any] | Mapping[Any, float], weights: Iterable[float] | None = None) -> None:
        if isinstance(players, str):
            raise TypeError(f"a pool takes a list or a dict of players, not {quoted(players)}")
        self.players = tuple(players)
        if weights is None:
            weights = players.values() if isinstance(players, Mapping) else [1.0] * len(self.players)
        self.weights = tuple(weights)
        if len(self.weights) != len(self.players):
            raise ValueError(f"a pool of {len(self.players)} players cannot have {len(self.weights)} weights")
        for weight in self.weights:
            checked_weight(weight)
        if not any(self.weights):
            raise ValueError("a pool needs a player with a weight above 0")

    def __repr__(self) -> str:
        return f"Pool({list(self.players)!r}, {list(self.weights)!r})"


@dataclass(frozen=True)
class Lineup:
    """A player with its names looked up and its pools flattened."""

    members: tuple[SinglePlayer, ...]
    shares: tuple[float, ...]  # each above 0, adding up to 1

    @property
    def only_baseline(self) -> Baseline | None:
        """The compiled player that always plays, if there is one."""
        first = self.members[0]
        return first if len(self.members) == 1 and isinstance(first, Baseline) else None

    def draw(self, uniforms: NDArray[np.float64]) -> NDArray[np.int64]:
        """A place in `members` for each number from 0 up to 1."""
        return np.searchsorted(np.cumsum(self.shares[:-1]), uniforms, side="right").astype(np.int64)


def _named(name: str) -> SinglePlayer:
    if name not in NAMES:
        raise ValueError(f"unknown player {quoted(name)}; the players are {', '.join(NAMES)}, and module:attribute")
    return Baseline[name.upper()] if name in BASELINES else resolve_name(entry_points.PLAYERS[name])()


def _imported(name: str) -> Lineup:
    """`module:attribute` is a player, and `module:attribute()` is a function or a class that makes one."""
    if not re.fullmatch(r"[\w.]+:[\w.]+(\(\))?", name) or not all(re.split("[.:]", name)):
        raise ValueError(f"a player in a module is named as in 'agents.best:policy', not {quoted(name)}")
    module, _, attribute = name.removesuffix("()").partition(":")
    try:
        found = importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ValueError(f"the player {name} cannot be imported: {error}") from error
    try:
        player = operator.attrgetter(attribute)(found)
    except AttributeError as error:
        raise ValueError(f"there is no player {name}: {error}") from None
    try:
        return lineup_of(player() if name.endswith("()") else player)
    except TypeError as error:
        raise ValueError(f"{name} cannot play: {error}") from error


def _member(player: Any) -> SinglePlayer:
    if isinstance(player, str):
        return _named(player)
    if isinstance(player, type):
        raise TypeError(f"a player is an instance, not the class {player.__name__}")
    if isinstance(player, Baseline | Policy | Chooser):
        return player
    for (module, name), adapter in entry_points.PLAYER_ADAPTERS.items():
        if isinstance(player, getattr(sys.modules.get(module), name, ())):  # it has none until it is imported
            return cast("SinglePlayer", resolve_name(adapter)(player))
    if callable(player):
        return Policy(player)
    raise TypeError(
        f"a player is a name ({', '.join(NAMES)}), a batched function, a pool, a poke-env Player, an SB3 model or an "
        f"object with `choose_actions`, not {quoted(player)}"
    )


def _as_pool(given: Mapping[Any, float] | list[Any] | tuple[Any, ...]) -> Pool:
    if not isinstance(given, Mapping) and given and all(_is_weighted(each) for each in given):
        return Pool(*zip(*given, strict=True))
    return Pool(given)


def _is_weighted(entry: Any) -> bool:
    return isinstance(entry, list | tuple) and len(entry) == 2 and isinstance(entry[1], numbers.Real)


def lineup_of(player: Any) -> Lineup:
    """A dict of weights, a list of players and a list of (player, weight) pairs are all pools."""
    if isinstance(player, Lineup):
        return player
    if isinstance(player, str) and ":" in player:
        return _imported(player)
    if hasattr(type(player), "as_pool"):  # a league
        player = player.as_pool()
    if isinstance(player, Mapping | list | tuple):
        player = _as_pool(player)
    if not isinstance(player, Pool):
        return Lineup((_member(player),), (1.0,))
    members: list[SinglePlayer] = []
    shares: list[float] = []
    for each, weight in zip(player.players, player.weights, strict=True):
        inner = lineup_of(each)
        if weight:
            members += inner.members
            shares += [share * weight / sum(player.weights) for share in inner.shares]
    return Lineup(tuple(members), tuple(shares))
