"""A tree as Python holds it: its memory, how it starts, and what it found."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions.numbering import action_in
from vecbattle.dex.formats import Format
from vecbattle.jit import array
from vecbattle.jit.structs import dtype_of
from vecbattle.search.mcts import tree
from vecbattle.search.mcts.evaluation import SampledRoot
from vecbattle.search.roots.sampler import RootSampler
from vecbattle.search.text import Action

MOST_SAMPLES, _MOST_NODES = 4096, 2**17


@dataclass(frozen=True)
class Statistics:
    """What a search found. The arrays are shaped like the player's mask."""

    action: Action
    visits: NDArray[np.int64]
    values: NDArray[np.float32]  # the mean for each action, where more is better; NaN if it was never tried


class TreeMemory:
    """The memory of one tree, which is reused from decision to decision."""

    def __init__(self, iterations: int, samples: int, exploration: float, has_network: bool = False) -> None:
        count = min(_MOST_NODES, 4 * iterations + 64)
        self._roots, self._nodes = array(SampledRoot, samples), np.empty(count, dtype_of(tree.Node))
        self._table = np.empty(1 << (2 * count - 1).bit_length(), np.int32)
        self.tree = tree.Tree(self._roots, self._nodes, self._table, samples, count, len(self._table))
        self.tree.exploration, self.tree.has_network = exploration, has_network

    def start(self, sampler: RootSampler, seed: int) -> bool:
        """Empties the tree and draws its roots. Returns whether the player has more than one legal decision."""
        tree.draw_roots(sampler.knowledge, self.tree, sampler.sampled, sampler.library.set_index, seed)
        options = self.tree.roots[0].position.legal.players[sampler.knowledge.player]
        if not options.slots[0]:
            raise ValueError("the player is not asked for a choice")
        return sum(bits.bit_count() for bits in options.slots) > sampler.format.rules.slots

    def statistics(self, format: Format, baseline: float = 0.0) -> Statistics:
        """`baseline` is what was taken from every value on its way into the tree."""
        slots, count = format.rules.slots, format.action_count
        visits, totals = np.zeros((2, count) if slots == 1 else (2, slots, count), np.float32)
        decision = tree.read_root(self.tree, visits, totals, count)
        action = action_in(decision, 0) if slots == 1 else (action_in(decision, 0), action_in(decision, 1))
        means = totals / np.where(visits > 0, visits, np.float32("nan"))
        return Statistics(action, visits.astype(np.int64), means + np.float32(baseline))


def checked_values(whose: str, given: ArrayLike, count: int) -> NDArray[np.float32]:
    values = np.array(np.asarray(given), np.float32).reshape(-1)
    if len(values) != count or not np.isfinite(values).all():
        found = f"{len(values)} values" if len(values) != count else "one that is not finite"
        raise ValueError(f"{whose} must return a finite number for each of {count} observations, not {found}")
    return values
