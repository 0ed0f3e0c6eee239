"""`Battles`, the public face of a batch; docs/batches.md is the manual."""

import os
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle import entry_points
from vecbattle.actions.numbering import DEFAULT
from vecbattle.batch import kernels, saving
from vecbattle.batch.checks import (
    INDEX_LIMIT,
    IllegalActionError,
    checked_actions,
    checked_row,
    checked_rows,
    checked_seed,
    checked_side,
    distinct_rows,
    illegal_action,
    whole_number,
)
from vecbattle.batch.history import HistoryEntry, entries
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.sampling import TeamPreview, TeamSampler, with_sheets
from vecbattle.batch.store import Rows, Store, read_only
from vecbattle.batch.threads import share_count, thread_count
from vecbattle.dex.formats import narrow
from vecbattle.jit import bound
from vecbattle.protocol.simulator import Viewer, battle_log
from vecbattle.teams.pools import TeamPool
from vecbattle.writing import write

if TYPE_CHECKING:
    from poke_env.battle import AbstractBattle

Where = ArrayLike | slice | None


class Battles:
    """`n` battles of one format, all stepped by one call.

    Row i's battle depends only on `seed`, `first_index + i`, how often the row has been reset, and its own actions.
    `teams` is a team, a list, a file, a folder, a callable or a Teambuilder, or a dict of those under "p1" and "p2".

    `mask`, `to_act`, `done`, `winner` and `turn` are read-only views that every call overwrites: copy what you keep.
    """

    def __init__(
        self,
        format: str = "gen9randombattle",
        n: int = 1,
        seed: int = 0,
        *,
        threads: int | None = None,
        teams: Any = None,
        team_preview: TeamPreview = "choose",
        open_team_sheets: bool = False,
        first_index: int = 0,
    ) -> None:
        count, seed = whole_number("the number of battles", n, 1, INDEX_LIMIT), checked_seed(seed)
        first_index = whole_number("first_index", first_index, 0, INDEX_LIMIT)
        sampler = TeamSampler(with_sheets(format, open_team_sheets), teams, team_preview, any_shape=True)
        self._adopt(Store(sampler, count, seed, first_index, thread_count(threads)))
        self._store.start(np.arange(count, dtype=np.int64), seed)
        self._attend()

    def _adopt(self, store: Store) -> Self:
        self._store, self._batch, self._lock = store, store.batch, threading.RLock()
        self._mask, self._to_act, self._done = map(read_only, (store.masks, store.to_act, store.done))
        self._winner, self._turn = read_only(store.winners), read_only(store.turns)
        self._actions = np.zeros(store.masks.shape[:-1], np.int64)
        self._sample = bound(kernels.sample_rows, store.batch, self._actions, store.count)
        if share_count(store.count, store.threads) == 1:
            self._step = bound(kernels.check_and_step, store.batch, self._actions, store.count)
        else:
            self._step = partial(_step_in_shares, store, self._actions)
        return self

    def _attend(self) -> None:
        """Comes before a kernel as well as after, since Ctrl-C may have come in between."""
        if self._batch.needs_attention:
            self._store.attend()

    def __len__(self) -> int:
        return self._store.count

    def __repr__(self) -> str:
        return f"<Battles {self.format}: {len(self):,} battles, {self._done.sum():,} done>"

    @property
    def format(self) -> str:
        return self._store.sampler.format.id

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Legal actions: [n, 2, 26] in singles, [n, 2, 2, 107] in doubles, and fewer before Gen 9.

        Triples has [n, 2, 3, 148], and four players have [n, 4, 107]. A player who is not asked has only 0.
        """
        return self._mask

    @property
    def to_act(self) -> NDArray[np.bool_]:
        """[n, players]: whose actions the next step reads."""
        return self._to_act

    @property
    def done(self) -> NDArray[np.bool_]:
        return self._done

    @property
    def winner(self) -> NDArray[np.int8]:
        """0 for p1 or its team, 1 for p2 or its team, 2 for a tie, 3 for p3, 4 for p4, and -1 until the battle ends."""
        return self._winner

    @property
    def turn(self) -> NDArray[np.int32]:
        """0 at team preview."""
        return self._turn

    def step(self, actions: ArrayLike) -> None:
        """Takes integers in the shape of `mask` less its last axis, and plays each battle to its next decision."""
        given = checked_actions(actions, self._actions.shape)
        with self._lock:
            self._attend()
            self._actions[...] = given
            if (seat := self._step()) >= 0:
                raise self._illegal(seat, self._actions)
            self._attend()

    def _illegal(self, seat: int, actions: NDArray[np.int64]) -> IllegalActionError:
        row, player = divmod(seat, self._store.sides)
        options = self._store.legal(row).players[player]
        return illegal_action(row, player, options, actions[row, player].reshape(-1).tolist())

    def second_mask(self, first_actions: ArrayLike) -> NDArray[np.bool_]:
        """Doubles and triples: a new mask of the second slot's actions that go with the first slot's [n, 2]."""
        self._check_slot(2, "second")
        if self._batch.slots > 2:
            return self._triples_mask(first_actions)
        firsts = np.array(checked_actions(first_actions, (len(self), 2)), np.int64, order="C")
        masks = np.empty((len(self), 2, self._store.sampler.format.action_count), np.bool_)
        with self._lock:
            if (seat := kernels.write_second_masks(self._batch, firsts, masks, len(self))) >= 0:
                raise self._illegal(seat, firsts)
        return masks

    def third_mask(self, first_actions: ArrayLike, second_actions: ArrayLike) -> NDArray[np.bool_]:
        """Triples: a new mask of the third slot's actions that go with the others', each [n, 2]."""
        self._check_slot(3, "third")
        return self._triples_mask(first_actions, second_actions)

    def _check_slot(self, number: int, ordinal: str) -> None:
        if self._batch.slots < number:
            shape = self._store.sampler.format.game_type
            raise ValueError(f"{self.format} is a {shape} format, which has no {ordinal} slot")

    def _triples_mask(self, *earlier: ArrayLike) -> NDArray[np.bool_]:
        actions, masks = np.full_like(self._actions, DEFAULT), np.empty_like(self._mask[:, :, 0], order="C")
        for slot, given in enumerate(earlier):
            actions[..., slot] = checked_actions(given, (len(self), 2))
        with self._lock:
            if (seat := kernels.write_triples_masks(self._batch, actions, len(earlier), masks, len(self))) >= 0:
                raise self._illegal(seat, actions)
        return masks

    def random_actions(self) -> NDArray[np.int64]:
        """New actions for `step`, uniform over each player's legal ones. They change only when the row does."""
        with self._lock:
            self._sample()
            return self._actions.copy()

    def reset(self, where: Where = None, *, seed: int | None = None) -> None:
        """Starts new battles in the rows that a mask, numbers or a slice picks; by default in all.

        With a `seed`, the whole batch starts over as if it had been made with that seed.
        """
        if seed is not None and where is not None:
            raise ValueError("a seed starts the whole batch over, so it cannot go with `where`")
        with self._lock:
            rows = distinct_rows(where, len(self))
            if len(rows):
                self._store.start(rows, None if seed is None else checked_seed(seed))
                self._attend()

    def reseed(self, seed: ArrayLike, where: Where = None) -> None:
        """Changes the luck to come, as Showdown's `>reseed` does. Finished battles stay as they are.

        One number gives each row a seed of its own. An array holds Showdown's 64-bit seed for each picked row.
        """
        with self._lock:
            self._attend()
            rows = distinct_rows(where, len(self))
            kernels.reseed_rows(self._batch, rows, self._seeds(seed, rows), len(rows))
            self._attend()

    def _seeds(self, seed: Any, rows: Rows) -> NDArray[np.int64]:
        if not np.ndim(seed):
            seeds = np.zeros(len(rows), np.int64)
            kernels.draw_seeds(self._batch, checked_seed(seed), rows, seeds, len(rows))
            return seeds
        if np.shape(seed) != rows.shape:
            raise ValueError(f"expected one seed, or one for each of {len(rows)} rows, not the shape {np.shape(seed)}")
        if isinstance(seed, np.ndarray) and seed.dtype.kind in "iu" and not (seed < 0).any():
            return seed.astype(np.int64)
        return np.array([checked_seed(each) for each in seed], np.int64)

    def clone(self, rows: Where = None) -> Self:
        """A new batch of copies of these rows, in this order; by default of all. A row may come many times."""
        store, sources = self._store, checked_rows(rows, len(self))
        if not len(sources):
            raise ValueError("a clone needs at least one row")
        twin = Store(store.sampler, len(sources), store.seed, self._batch.first_index, store.threads)
        with self._lock:
            self._attend()
            twin.copy(store, sources, np.arange(len(sources), dtype=np.int64))
            twin.histories["episode"] = store.histories["episode"][sources]
            twin.histories["action_seed"] = store.histories["action_seed"][sources]
            if rows is not None:
                kernels.split_action_seeds(twin.batch, twin.count)
        return object.__new__(type(self))._adopt(twin)

    def copy_from(self, other: "Battles", source_rows: Where = None, target_rows: Where = None) -> None:
        """Overwrites rows with copies of another batch's, or of this one's. One source may fill many targets."""
        if not isinstance(other, Battles):
            raise TypeError(f"rows are copied from Battles, not from {type(other).__name__}")
        if (other.format, other._store.sampler.skips_preview) != (self.format, self._store.sampler.skips_preview):
            raise ValueError("rows can be copied only between batches of one format and one `team_preview`")
        sources, targets = checked_rows(source_rows, len(other)), distinct_rows(target_rows, len(self))
        if len(sources) == 1:
            sources = sources.repeat(len(targets))
        if len(sources) != len(targets):
            raise ValueError(f"{len(sources)} source rows cannot fill {len(targets)} target rows")
        if other is self and np.isin(sources, targets, kind="table").any():
            needed, sources = np.unique(sources, return_inverse=True)
            other, sources = self.clone(needed), sources.astype(np.int64)
        first, second = sorted((self, other), key=id)
        with first._lock, second._lock:
            other._attend()
            self._store.copy(other._store, sources, targets)

    def input_log(self, i: int) -> str:
        """Row i's battle so far, as the input that makes Showdown's `simulate-battle` play it."""
        with self._lock:
            replay = RowReplay(self._store, checked_row(i, len(self)), tracked=False)
        return "\n".join([*replay.opening_lines(), *replay.input_lines()])

    def log(self, i: int, viewer: Viewer = "omniscient") -> str:
        """Row i's battle so far, in Showdown's protocol."""
        viewers = ("omniscient", *self._store.sampler.players, "spectator")
        if viewer not in viewers:
            raise ValueError(f"the viewer must be one of {', '.join(viewers)}, not {viewer!r}")
        return battle_log(self.input_log(i), viewer)

    def view(self, i: int, side: Literal["p1", "p2"] | int = "p1") -> "AbstractBattle":
        """Row i as that player sees it, as a poke-env `Battle` or `DoubleBattle`. Each call brings it up to date."""
        view_of: Callable[..., AbstractBattle] = resolve_name(entry_points.BATTLE_VIEW)
        with self._lock:
            self._attend()
            return view_of(store_of(self), checked_row(i, len(self)), checked_side(side))

    def save(self, path: str | os.PathLike[str]) -> None:
        """An earlier file at the path is replaced only once the new one is whole."""
        with self._lock:
            write(Path(path), saving.dump(self._store))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, threads: int | None = None, teams: Any = None) -> Self:
        """A saved batch, which continues as the original would. `teams` replaces its teams for later resets."""
        return object.__new__(cls)._adopt(saving.read(Path(path), thread_count(threads), teams))

    def saved_choices(self) -> dict[int, list[Any]]:
        """For each row that played differently when it was loaded, all the choices that its file held.

        A step is the row's actions, as `step` takes them. A lone number is a seed that `reseed` gave the row.
        """
        store, shape = self._store, self._actions.shape[1:]
        width = store.sides * store.batch.slots
        with self._lock:
            originals = store.histories["original"]
            return {
                row: [
                    entry.seed % 2**64 if entry.is_reseed else np.reshape(list(entry.actions)[:width], shape).tolist()
                    for entry in entries(
                        HistoryEntry(variant=store.batch.variant), store.archives[originals[row]], width
                    )
                ]
                for row in np.flatnonzero(originals).tolist()
            }

    def __getstate__(self) -> tuple[bytes, int, Any]:
        sources = zip(self._store.sampler.players, self._store.sampler.sources, strict=True)
        makers = {name: each for name, each in sources if not isinstance(each, TeamPool)}
        with self._lock:
            return saving.dump(self._store), self._store.threads, makers

    def __setstate__(self, state: tuple[bytes, int, Any]) -> None:
        self._adopt(saving.restore(*state))


def _step_in_shares(store: Store, actions: NDArray[np.int64]) -> int:
    seat = kernels.find_illegal(store.batch, actions, store.count)
    if seat < 0:
        store.run(kernels.step_rows, store.count, actions)
    return seat


def store_of(battles: Battles, any_shape: bool = False) -> Store:
    """For the rest of the package: `store_of(battles).battle(i)` is row i's struct, with its `rng.state`."""
    if not isinstance(battles, Battles):
        raise TypeError(f"expected Battles, not {type(battles).__name__}")
    if not any_shape:
        narrow(battles._store.sampler.format)
    return battles._store
