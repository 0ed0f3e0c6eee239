"""Turns the `team_weights` option into the thresholds that compiled code draws teams by."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.sampling import TeamSampler, TeamSource
from vecbattle.dex.names import quoted
from vecbattle.teams.pools import TeamPool


def _thresholds(player: str, source: TeamSource, given: Any) -> NDArray[np.float64]:
    if not isinstance(source, TeamPool):
        raise ValueError(f"team_weights needs a list of teams, but {player}'s come from a function")
    weights = np.asarray(given)
    if weights.dtype.kind not in "biuf" or weights.shape != (len(source),):
        raise ValueError(f"team_weights needs a number for each of {player}'s {len(source)} teams, not {quoted(given)}")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError(f"team_weights must be finite, from 0 up and not all 0, but {player}'s are {quoted(given)}")
    sums: NDArray[np.float64] = np.cumsum(weights / weights.max(), dtype=np.float64)
    return sums / float(sums[-1])


def team_thresholds(sampler: TeamSampler, given: Any) -> dict[int, NDArray[np.float64]]:
    """For each side that has weights, by number: the sum of the shares up to each team."""
    by_side = given if isinstance(given, Mapping) else dict.fromkeys(sampler.players, given)
    if strays := [key for key in by_side if key not in sampler.players]:
        sides = " and ".join(map(repr, sampler.players))
        raise ValueError(f"team_weights for each side go under {sides}, not {quoted(strays[0])}")
    return {
        number: _thresholds(player, sampler.sources[number], by_side[player])
        for number, player in enumerate(sampler.players)
        if by_side.get(player) is not None
    }
