"""The answers to an array of damage questions."""

from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.calc import kernels
from vecbattle.calc.layout import DamageSummary, InputArrays, Query, QueryInputs
from vecbattle.calc.verdict.verdicts import MOST_USES, Chances, Verdict
from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import NAMES, TYPE_NAMES
from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import whole_number
from vecbattle.dex.variants import MECHANICS
from vecbattle.jit import using
from vecbattle.jit.structs import dtype_of

QUERY_DTYPE, _SUMMARY_DTYPE = dtype_of(Query), dtype_of(DamageSummary)
_ROUNDING = 1e-12
_MOVE_NAMES = np.array([*NAMES, *(f"Hidden Power {name}" for name in TYPE_NAMES)], object)


@cache
def _roll_count(variant: int) -> int:
    with using(Rules(variant=variant)):
        return MECHANICS.damage_rolls


class Damage:
    """The arrays have the shape of the questions. `rolls` has a last axis too: 16, or 39 in Gens 1 and 2."""

    def __init__(self, inputs: InputArrays, queries: NDArray[np.void]) -> None:
        self._inputs, self._queries = inputs, queries
        self._rolls = np.zeros((*queries.shape, _roll_count(inputs.rules.variant)), np.int32)
        self._summaries = np.empty(queries.shape, _SUMMARY_DTYPE)
        kernels.run(kernels.total_rolls, QueryInputs(*inputs), queries, self._rolls, self._summaries, queries.size)
        self._summaries.flags.writeable = False  # it sizes the kernels' buffers

    @property
    def shape(self) -> tuple[int, ...]:
        return self._queries.shape

    def __getitem__(self, key: Any) -> Self:
        return type(self)(self._inputs, np.array(self._queries[key], order="C"))

    @property
    def rolls(self) -> NDArray[np.int32]:
        """[..., 16]: all hits together, if each takes the same roll, from the weakest. Not capped at the HP left."""
        return self._rolls

    @property
    def percent(self) -> NDArray[np.float64]:
        """[..., 16]: `rolls` as a percentage of the defender's maximum HP."""
        return np.asarray(self._rolls * 100.0 / np.maximum(1, self.max_hp)[..., None])

    @cached_property
    def hit_rolls(self) -> NDArray[np.int32]:
        """[..., most hits, 16]: each hit on its own, and zeros after the last."""
        most = int(self.hits.max(initial=1))
        rolls = np.zeros((*self.shape, most, self._rolls.shape[-1]), np.int32)
        kernels.run(kernels.each_hits_rolls, QueryInputs(*self._inputs), self._queries, rolls, most, self._queries.size)
        return rolls

    @property
    def hits(self) -> NDArray[np.uint8]:
        """How many hits land: 0 for a status move, a move that fails, or an immune defender."""
        return self._summaries["hits"]

    @property
    def hp(self) -> NDArray[np.int32]:
        return self._summaries["hp"]

    @property
    def max_hp(self) -> NDArray[np.int32]:
        return self._summaries["max_hp"]

    @property
    def substitute(self) -> NDArray[np.int32]:
        """The HP of a Substitute that is in the move's way, or 0."""
        return self._summaries["substitute"]

    @property
    def endures(self) -> NDArray[np.bool_]:
        """Whether Sturdy, Focus Sash, Endure or False Swipe keeps the last hit from knocking the defender out."""
        return self._summaries["endures"]

    @property
    def moves(self) -> NDArray[np.object_]:
        """Each question's move by name, or "" where there is none."""
        return np.asarray(_MOVE_NAMES[self._queries["move"]], object)

    def ko_chance(self, hits: int = 1) -> NDArray[np.float64]:
        """The chance that so many uses of the move in a row knock the defender out.

        Every use connects, each hit rolls on its own, and nothing else deals or heals damage. A later use meets what
        the weakest rolls of the earlier ones leave behind: stat drops, a spent berry, a broken Multiscale.
        """
        return self._chance_of_losing(self.hp, self.hp, whole_number("hits", hits, 1, MOST_USES))

    def verdict(self, *, accuracy: bool = False, critical_hits: bool = False, varying_hits: bool = False) -> Verdict:
        """How soon the move knocks out, counting all that the engine does between hits and at the end of each turn.

        The keywords add the chances of a miss, of a critical hit, and of each number of hits.
        """
        chances = Chances(accuracy, critical_hits, varying_hits)
        return Verdict(self._inputs, self._queries[..., None], chances, self._summaries)

    def fits(self, damage: ArrayLike | None = None, *, percent: ArrayLike | None = None) -> NDArray[np.bool_]:
        """Whether one use can take just so many HP, or make the percentage that a foe is shown fall by so much."""
        if (damage is None) == (percent is None):
            raise ValueError("give the damage seen either in HP or as percent=")
        seen = np.asarray(percent if damage is None else damage)
        if seen.dtype.kind not in "iu" or (seen < 0).any() or (seen > 2**31).any():
            raise ValueError(f"the damage seen must be whole numbers from 0, not {quoted(seen.tolist())}")
        if seen.ndim > len(self.shape) or any(
            given not in (1, ours) for given, ours in zip(seen.shape[::-1], self.shape[::-1], strict=False)
        ):
            raise ValueError(f"damage seen of shape {seen.shape} does not fit results of shape {self.shape}")
        seen, full = seen.astype(np.int64), self.max_hp.astype(np.int64)
        if percent is None:
            return self._chance_of_losing(seen, seen, 1) > 0
        # Shown percentages round up, so only a full bar is exact; and any scratch shows as 99%.
        least = np.where(seen > 1, -(-seen * full // 100), seen)
        least = np.where(self.hp == full, least, (seen - 1) * full // 100 + 1)
        most = np.where((self.hp == full) & (seen == 0), 0, ((seen + 1) * full - 1) // 100)
        return self._chance_of_losing(least, most, 1) > 0

    def _chance_of_losing(self, least: NDArray[Any], most: NDArray[Any], uses: int) -> NDArray[np.float64]:
        bounds, chances = np.empty((*self.shape, 2), np.int64), np.empty(self.shape)
        bounds[..., 0], bounds[..., 1] = least, most
        odds = np.empty(int((self.hp + self.substitute).max(initial=0)) + 1)
        kernels.run(
            kernels.loss_chances, QueryInputs(*self._inputs), self._queries, uses, bounds, odds, chances, chances.size
        )
        chances[chances > 1 - _ROUNDING] = 1
        return chances[()]

    def __repr__(self) -> str:
        return f"<Damage of shape {self.shape}>" if self.shape else f"<Damage {self}>"

    def __str__(self) -> str:
        if self.shape:
            return repr(self)
        return damage_range(self._rolls, int(self.max_hp), str(self.verdict()) if self.hits else "no damage")


def damage_range(rolls: NDArray[np.int32], max_hp: int, verdict: str) -> str:
    """The end of a line. Percentages round down."""
    least, most = int(rolls.min()), int(rolls.max())
    shares = [f"{1000 * damage // max(1, max_hp) / 10:g}" for damage in (least, most)]
    return f"{least}-{most} ({shares[0]} - {shares[1]}%){verdict and ' -- '}{verdict}"


def parts_of_result(result: Damage) -> tuple[InputArrays, NDArray[np.void]]:
    return result._inputs, result._queries
