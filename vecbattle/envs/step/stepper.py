"""Steps a batch's episodes from Python. Every environment but JAX's is a face of this."""

import ctypes
import secrets
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn, Self

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.battles import Battles, Where
from vecbattle.batch.checks import INDEX_LIMIT, check_memory, checked_seed, whole_number
from vecbattle.batch.play import Setup
from vecbattle.batch.replaying import event_histories
from vecbattle.batch.rows import BATTLE_STRIDE
from vecbattle.batch.store import Rows, Store
from vecbattle.batch.threads import in_shares, thread_count
from vecbattle.engine.state.battle import Battle
from vecbattle.envs.step import kernels, saving
from vecbattle.envs.step.buffers import BufferPool
from vecbattle.envs.step.errors import checked_actions, illegal_action
from vecbattle.envs.step.league import LeagueOpponent
from vecbattle.envs.step.options import EnvOptions, one_of
from vecbattle.envs.step.state import Autoreset, Episode, ObservationOutputs, OnIllegal, Operation, Stage
from vecbattle.jit import array, as_numpy, bound, size_of, sized, using
from vecbattle.observations.kernels import observe
from vecbattle.players.asking import Asker
from vecbattle.players.league import League
from vecbattle.players.policies import Policy, SeatedPolicy

Arrays = dict[str, NDArray[Any]]
_NO_ROWS = np.zeros(0, np.int64)
_NOW = {name: place for place, name in enumerate(ObservationOutputs.__annotations__)}


class EnvBattles(Battles):
    """An environment's battles. Moving them from outside would leave its observations behind."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("only their environment moves these battles; `clone()` gives a batch that you can play")

    step = reset = copy_from = _refuse

    def clone(self, rows: Where = None) -> Self:
        twin = super().clone(rows)
        twin.__class__ = Battles  # type: ignore[assignment]
        return twin


class Stepper:
    """After a reset or a step, `now` has new arrays for the user to keep, and `results` has ones to copy."""

    def __init__(
        self,
        options: EnvOptions,
        count: int,
        seed: int | None,
        autoreset: Autoreset,
        *,
        threads: int | None = None,
        first_index: int = 0,
        copy: bool = True,
        saved: saving.SavedEpisodes | None = None,
    ) -> None:
        self.options, self.count = options, whole_number("num_envs", count, 1, INDEX_LIMIT)
        variant = options.sampler.format.variant
        shapes = options.shapes(finals=autoreset == Autoreset.SAME_STEP)
        output_size = sum(int(np.prod(each.dimensions)) * np.dtype(each.dtype).itemsize for each in shapes.values())
        check_memory(self.count, options.sides // 2 * (BATTLE_STRIDE + 2 * size_of(Episode)) + 2 * output_size)
        seed = secrets.randbits(63) if seed is None else checked_seed(seed)
        first_index = whole_number("first_index", first_index, 0, INDEX_LIMIT)
        self._store = (
            saved.store if saved else Store(options.sampler, self.count, seed, first_index, thread_count(threads))
        )
        self.battles: Battles = object.__new__(EnvBattles)._adopt(self._store)
        self._episodes = saved.episodes if saved else array(sized(Episode, variant), self.count)
        self._stages = as_numpy(self._episodes)["stage"]
        self._env = sized(kernels.EnvData, variant)()
        self._env.episodes = self._episodes
        self._addresses = as_numpy(self._env.outputs)
        self._now_addresses = (ctypes.c_int64 * len(_NOW)).from_buffer(self._env.outputs.now)  # the quickest to set
        self._all_rows, self._setup = np.arange(self.count, dtype=np.int64), self._store.sample(_NO_ROWS).setup
        self._autoreset, self._copies = autoreset, one_of("copy", copy, (True, False))
        self._actions = np.zeros((self.count, *options.players, *options.action_shape), np.int64)
        step = Operation.STEP, self._all_rows, self._actions
        self._find_illegal = bound(kernels.find_illegal, self._store.batch, self._env, *step, self.count)
        self._step_rows = bound(kernels.run_episodes, self._store.batch, self._env, self._setup, *step)
        self._has_battles = saved is not None
        self._lock: threading.RLock = self.battles._lock
        self._buffers: dict[str, BufferPool] = {}
        self.results: Arrays = {}
        self.now: Arrays = {}
        self._applied: EnvOptions | None = None
        self.policies: dict[int, SeatedPolicy] = {}  # by their places in the pool, with p2's rows, then p3's and p4's
        self.league: LeagueOpponent | None = None
        self._is_whole = self._is_unused = self._was_interrupted = False
        if saved and saved.header["is_whole"]:
            self._change(self._reset_rows, None, _NO_ROWS)
            self._is_unused = saved.header["is_unused"]
        else:  # a copy of a failed environment holds the battles of its next reset
            self.reset(None if saved else seed & 2**64 - 1)
            self._is_whole, self._is_unused, self._has_battles = not saved, True, True

    def dump(self) -> bytes:
        with self._lock:
            self.recover()
            return saving.dump(self._store, self._episodes, {"is_whole": self._is_whole, "is_unused": self._is_unused})

    def use_options(self, options: EnvOptions) -> None:
        """They take effect at once. Their learners' arrays must have the shapes that the present ones have."""
        with self._lock:
            self.recover()
            self.options, is_unused = options, self._is_unused and self._is_whole
            if self._is_whole:
                self._change(self._reset_rows, None, _NO_ROWS)
            self._is_unused = is_unused

    def _apply_options(self) -> None:
        """No array is ever replaced, so the kernels hold no stale address wherever this is interrupted."""
        self.options.settings.autoreset = self._autoreset
        for path, (dimensions, dtype) in self.options.shapes(self._autoreset == Autoreset.SAME_STEP).items():
            group, _, name = path.rpartition(".")
            if path == "event_histories" and path not in self.results and self._has_battles:
                self.results[path] = event_histories(self._store)
            if group != "now":
                values = self.results.setdefault(path, np.zeros((self.count, *dimensions), dtype))
                (self._addresses[group] if group else self._addresses)[name] = values.ctypes.data
            elif name not in self._buffers:
                self._buffers[name] = BufferPool((self.count, *dimensions), dtype)
        if self._applied is None or self._applied.opponent is not self.options.opponent:
            self.league = self._league_opponent()
        self.policies = {
            at: self._seated(at, each) for at, each in self.options.python_opponents.items() if isinstance(each, Policy)
        }
        self.options.weigh_teams(self._setup)
        self._env.settings, self._applied = self.options.settings, self.options

    def _seated(self, place: int, policy: Policy) -> SeatedPolicy:
        """A policy that stays in its place in the pool keeps its states."""
        kept = self.policies.get(place)
        return kept if kept and kept.policy == policy else SeatedPolicy(policy, self.count * (self.options.sides - 1))

    def _league_opponent(self) -> LeagueOpponent | None:
        if not isinstance(league := self.options.opponent, League):
            return None
        episodes = as_numpy(self._episodes)
        asker = Asker(self.battles, episodes["views"], self.results.get("event_histories"))
        return LeagueOpponent(league, self._store, asker, self.options.resolved, episodes["steps"])

    def _take_buffers(self) -> None:
        self.now, overwrite = {}, not self._copies and self.options.reward is None
        for name, pool in self._buffers.items():
            self.now[name], self._now_addresses[_NOW[name]] = pool.take(overwrite)

    def reset(self, seed: int | list[int | None] | None = None, rows: Rows | None = None) -> None:
        """A list has a seed for each row. The first reset with no seed keeps the battles made at the start."""
        if isinstance(seed, list):
            seed = [None if each is None else checked_seed(each) for each in seed]
        elif seed is not None:
            seed = checked_seed(seed)
        with self._lock:
            if rows is not None:
                self._check_whole()
            elif seed is None and self._is_unused:
                self._is_whole, self._is_unused = True, False
                return
            self._change(self._reset_rows, seed, rows)

    def _reset_rows(self, seed: int | list[int | None] | None, rows: Rows | None) -> None:
        """The other rows get their outputs written again."""
        if self._applied is not self.options:
            self._apply_options()
        self._take_buffers()
        if rows is None:
            self._store.batch.fault = 0
        self._start(Operation.RESET, self._all_rows if rows is None else rows, seed)
        self._help_waiting_rows()
        if rows is not None:
            self._run(self._setup, Operation.RESUME, self._all_rows, self._actions)
            self._help_waiting_rows()
        if self.league:
            self.results["opponent"][:] = self.league.under_way()

    def _change(self, change: Callable[..., None], *arguments: object) -> None:
        """Makes a change that takes several kernel calls, and notes whether it got through."""
        was_whole = self._is_whole or self._was_interrupted
        try:
            self._is_whole = self._is_unused = self._was_interrupted = False
            change(*arguments)
            self._is_whole = True
        except (KeyboardInterrupt, SystemExit):
            self._was_interrupted = was_whole
            raise

    def recover(self) -> None:
        """After Ctrl-C, finishes the rows that stopped half-way, and shows every row as it then stands."""
        if self._was_interrupted:
            with self._lock:
                self._change(self._reset_rows, None, _NO_ROWS)

    def _check_whole(self) -> None:
        self.recover()
        if not self._is_whole:
            raise ResetNeeded("an error stopped the last call half-way, so the environment needs a full reset()")

    def step(self, actions: ArrayLike) -> None:
        given, options = checked_actions("actions", actions, self._actions.shape), self.options
        with self._lock:
            if not self._is_whole:
                self._check_whole()
            self._actions[...] = given
            if options.settings.illegal == OnIllegal.RAISE and (seat := self._find_illegal()) >= 0:
                row, player = divmod(seat, options.sides)
                raise self._illegal_action(row, player, self._actions[(row, player) if options.players else row])
            self._change(self._step_all if self.league is None else partial(self._step_against, self.league))

    def _step_against(self, league: LeagueOpponent) -> None:
        were_playing = self._stages != Stage.OVER
        league.draw(self._all_rows)
        self._step_all()
        self.results["opponent"][:] = league.reported()
        league.record(were_playing, self.results["winner"])

    def _step_all(self) -> None:
        before = (self.now[self.options.observation_name], self._stages == Stage.OVER) if self.options.reward else None
        self._take_buffers()
        waiting = in_shares(self._step_rows, self.count, self._store.threads, slow_rows=True)
        if any(waiting) or self._store.batch.needs_attention:
            self._help_waiting_rows()
        if before is not None:
            self._reward(*before)

    def _illegal_action(self, row: int, player: int, actions: NDArray[np.int64]) -> Exception:
        seat, options = self._episodes[row].seats[player], self._store.legal(row).players[player]
        with using(self._store.batch):
            return illegal_action(row, player, seat, options, actions, player < self.options.settings.learners)

    def ended(self) -> NDArray[np.bool_]:
        ended: NDArray[np.bool_] = self.results["terminated"] | self.results["truncated"]
        return ended

    def action_masks(self) -> NDArray[np.bool_]:
        self.recover()
        return self.now[self.options.mask_name].copy()

    def full_state(self, row: int, player: int) -> NDArray[Any]:
        with self._lock:
            return observe(self._episodes[row].views, self._store.battle(row), player, "full")

    def _reward(self, before: NDArray[Any], was_over: NDArray[np.bool_]) -> None:
        after, ended, reward = self.now[self.options.observation_name], self.ended(), self.results["reward"]
        if (final := self.results.get(f"final.{self.options.observation_name}")) is not None and ended.any():
            after = after.copy()
            after[ended] = final[ended]
        reward[...] = self.options.rewarded(before, after, reward.copy(), np)
        reward[was_over] = 0

    def _run(self, setup: Setup, operation: Operation, rows: Rows, inputs: NDArray[np.int64]) -> None:
        self._store.run(kernels.run_episodes, len(rows), self._env, setup, operation, rows, inputs)

    def _start(self, operation: Operation, rows: Rows, seed: int | list[int | None] | None = None) -> None:
        """One seed gives each row battles of its own. A seed in a list gives those of a single environment."""
        seeds = np.full((len(rows), 2), -1, np.int64)
        if isinstance(seed, list):
            for place, row in enumerate(rows.tolist()):
                seeds[place] = (0, -1) if seed[row] is None else (seed[row], 0)
        elif seed is not None:
            seeds[:, 0], seeds[:, 1] = seed, self._store.batch.first_index + rows
        for policy in self.policies.values():
            policy.forget((rows + self.count * np.arange(self.options.sides - 1)[:, None]).ravel())
        if self.league:
            self.league.forget(rows)
        sampled = self._store.sample(rows, None if isinstance(seed, list) else seed)
        self.options.weigh_teams(sampled.setup)
        self._run(sampled.setup, operation, rows, seeds)

    def _help_waiting_rows(self) -> None:
        """Helps the rows that stopped in the middle of a step, until none is left."""
        while True:
            if self._store.batch.needs_attention:
                self._store.attend()
            rows = np.flatnonzero(self._stages >= Stage.NEEDS_OPPONENT)
            if not len(rows):
                return
            needs_teams = self._stages[rows] == Stage.NEEDS_TEAMS
            if needs_teams.any():
                same_step = self._autoreset == Autoreset.SAME_STEP
                self._start(Operation.NEXT_EPISODE if same_step else Operation.RESET, rows[needs_teams])
            rows = rows[~needs_teams]
            self._run(self._setup, Operation.REPLY, rows, self._replies(rows))

    def _replies(self, rows: Rows) -> NDArray[np.int64]:
        replies, options = np.zeros((len(rows), max(2, self.options.slots)), np.int64), self.options
        players = as_numpy(self._episodes)["asked"].astype(np.int64)
        asked = np.where(self._stages[rows] == Stage.NEEDS_OPPONENT, as_numpy(self._episodes)["opponent"][rows], -1)
        if self.league:
            replies[asked >= 0] = self.league.replies(rows[asked >= 0])
        for index in [] if self.league else np.unique(asked[asked >= 0]).tolist():
            member, own_rows = options.python_opponents[index], rows[asked == index]
            if isinstance(member, Policy):
                seated, seats = self.policies[index], own_rows + self.count * (players[own_rows] - 1)
                seated.follow(seats, self._store.histories["episode"][own_rows])
                actions = seated.call(seats, options.seen_by(member, partial(self._asked, own_rows), np))
            else:
                actions = member.choose_actions(self.battles, own_rows.copy(), 1)
            shape = (len(own_rows), *options.opponent_action_shape(member))
            given = checked_actions("the opponent's actions", actions, shape).reshape(len(own_rows), -1)
            replies[asked == index, : given.shape[1]] = given
        if (seat := kernels.find_illegal(self._store.batch, self._env, Operation.REPLY, rows, replies, len(rows))) >= 0:
            place, player = divmod(seat, options.sides)
            raise self._illegal_action(int(rows[place]), player, replies[place])
        return replies

    def _asked(self, rows: Rows, name: str) -> NDArray[Any]:
        return self.results[f"asked.{name}"][rows]

    def random_actions(self, random: np.random.Generator) -> NDArray[np.int64]:
        actions, seats = np.zeros_like(self._actions), self.count * self.options.settings.learners
        noise = random.integers(-(2**63), 2**63, seats, np.int64)
        with self._lock:
            self.recover()
            kernels.draw_actions(self._store.batch, self._env, noise, actions, self.count)
        return actions

    def read_battle(self, row: int, reader: Callable[[Battle], Any]) -> Any:
        with self._lock, using(self._store.batch):
            return reader(self._store.battle(row))
