"""The JAX environment; docs/environments.md is the manual."""

import contextlib
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.actions.numbering import DOUBLES_ACTIONS, FORFEIT
from vecbattle.batch.battles import Battles
from vecbattle.batch.checks import PLAYERS, check_memory, checked_row, whole_number
from vecbattle.envs.base import BaseEnv
from vecbattle.envs.doubles import second_mask
from vecbattle.envs.step.options import checked_options, one_of
from vecbattle.envs.step.state import Operation
from vecbattle.envs.xla import saving
from vecbattle.envs.xla.calls import ROW_WORDS, Arrays, XlaRunner
from vecbattle.envs.xla.rows import NOT_ASKED, ROW_STRIDE
from vecbattle.players.lineups import Policy
from vecbattle.protocol.simulator import Viewer
from vecbattle.teams.pools import TeamPool

if TYPE_CHECKING:  # chex ships no types
    from dataclasses import dataclass
else:
    from chex import dataclass


@dataclass(frozen=True, kw_only=True)
class JaxState:
    """`cells` is opaque: its rows may be picked or mixed between states, but not altered. `env.dump` stores it."""

    cells: jax.Array
    observation: jax.Array | None = None  # kept only for the user's own reward


State = JaxState  # the name in pickles of the first release


@dataclass(frozen=True, kw_only=True)
class TimeStep:
    """Where an episode has ended, the observation and the mask are the next episode's first."""

    observation: Any
    action_mask: jax.Array
    reward: jax.Array
    terminated: jax.Array
    truncated: jax.Array
    winner: jax.Array
    to_act: jax.Array
    illegal: jax.Array
    opponent: jax.Array
    # These are None unless asked for.
    first_action: jax.Array | None
    full_state: jax.Array | None
    final_observation: Any
    final_full_state: jax.Array | None

    @property
    def done(self) -> jax.Array:
        return self.terminated | self.truncated


def _as_actions(who: str, actions: Any, shape: tuple[int, ...]) -> Any:
    """As int32 [rows, -1], in which no illegal number has wrapped round to a legal one."""
    given = actions if isinstance(actions, jax.Array) else np.asarray(actions)
    if given.shape != shape or not jnp.issubdtype(given.dtype, jnp.integer):
        raise ValueError(f"{who} must be integers of shape {shape}, not {given.dtype} values of shape {given.shape}")
    lowest = FORFEIT - 2 if jnp.issubdtype(given.dtype, jnp.signedinteger) else 0
    return given.clip(lowest, DOUBLES_ACTIONS).astype(np.int32).reshape(shape[0], -1)


def _opponent_actions(function: Callable[[Any], Any], seen: Arrays, shape: tuple[int, ...]) -> Any:
    """Traces the function if it can be traced, and otherwise calls it on the host with numpy arrays of its own."""
    traced = None
    # Numpy code fails on tracers in many ways. A true fault of the function is raised again on the host.
    with contextlib.suppress(Exception):
        traced = function(dict(seen))
    # Anything else would be a constant, such as numpy's random numbers, drawn once for all steps.
    if isinstance(traced, jax.core.Tracer):
        return _as_actions("the opponent's actions", traced, shape)

    def on_host(arrays: Arrays) -> Any:
        return _as_actions("the opponent's actions", np.asarray(function(jax.tree.map(np.array, arrays))), shape)

    result = jax.ShapeDtypeStruct((shape[0], math.prod(shape[1:])), np.int32)
    return jax.pure_callback(on_host, result, seen, vmap_method="sequential")


class JaxEnv(BaseEnv):
    """`reset` and `step` are pure functions, which work inside `jit`, `lax.scan` and `vmap`."""

    second_mask = staticmethod(second_mask)

    def __init__(
        self,
        format: str = "gen9randombattle",
        num_envs: int = 1,
        opponent: Any = "random",
        *,
        final_observation: bool = False,
        host_callback: bool = False,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, 2**31 - 1)
        check_memory(self.num_envs, 2 * ROW_STRIDE)
        options |= {"format": format, "opponent": opponent}
        self._options = own = checked_options(options)
        self._arguments = options | {"num_envs": num_envs, "final_observation": final_observation}
        self._arguments["host_callback"] = host_callback
        if own.settings.has_team_maker:
            raise ValueError("pure functions cannot call a team maker or a Teambuilder: give make_jax a list of teams")
        self._policies = {index: each for index, each in own.python_opponents.items() if isinstance(each, Policy)}
        if strangers := [each for each in own.python_opponents.values() if not isinstance(each, Policy)]:
            raise ValueError(f"{type(strangers[0]).__name__} reads battles from Python, so it plays only in make_vec")
        self.num_actions = own.action_count
        self.action_shape = (self.num_envs, *own.players, *own.action_shape)
        self._shows_finals = one_of("final_observation", final_observation, (False, True))
        finals = self._shows_finals or own.reward is not None
        self._run = XlaRunner(own, self.num_envs, finals, one_of("host_callback", host_callback, (False, True)))
        self._reset, self._step = jax.jit(self._reset_traced), jax.jit(self._step_traced)
        self._resume = jax.jit(self._resume_traced)

    def __getstate__(self) -> dict[str, Any]:
        """It holds the teams themselves, so a pickle does not need their files."""
        teams = {
            side: [pool.team(index) for index in range(len(pool))]
            for side, pool in zip(PLAYERS, self._options.sampler.sources, strict=True)
            if isinstance(pool, TeamPool) and not pool.name
        }
        return {"_ezpickle_kwargs": self._arguments | {"teams": teams}}

    def reset(self, key: jax.Array) -> tuple[JaxState, TimeStep]:
        """`jax.random.key(s)` starts the battles that `make_vec` does with `seed=s`."""
        dtype = getattr(key, "dtype", None)
        is_typed = dtype is not None and jnp.issubdtype(dtype, jax.dtypes.prng_key)
        if (key.shape != ()) if is_typed else (dtype != np.uint32 or key.shape not in ((2,), (4,))):
            raise TypeError("reset takes one key, such as jax.random.key(0); use jax.vmap for more")
        result: tuple[JaxState, TimeStep] = self._reset(jax.random.key_data(key) if is_typed else key)
        return result

    def step(self, state: JaxState, actions: Any) -> tuple[JaxState, TimeStep]:
        """Plays each battle to the next decision, starting a new one where it ends."""
        self._check(state)
        result: tuple[JaxState, TimeStep] = self._step(state, _as_actions("actions", actions, self.action_shape))
        return result

    def observe(self, state: JaxState) -> TimeStep:
        """The observation and the masks of a state, such as one that `restore` gave. Nothing moves."""
        self._check(state)
        result: TimeStep = self._resume(state.cells)[1]
        return result

    def dump(self, state: JaxState) -> bytes:
        """The way to store a state: `restore` checks these bytes, and reads them in any later release."""
        self._check(state, any_vmap_axes=True)
        return saving.dump(self._options.sampler, self._run.config, np.asarray(state.cells))

    def restore(self, data: bytes) -> JaxState:
        """The state that `dump` stored, for an environment with the same format, teams and number of battles."""
        cells = saving.load(self._options.sampler, self._run.config, self.num_envs, data)
        resume: Callable[..., tuple[JaxState, TimeStep]] = self._resume
        for _ in cells.shape[:-2]:
            resume = jax.vmap(resume)
        return resume(cells)[0]

    def _check(self, state: JaxState, any_vmap_axes: bool = False) -> None:
        if not isinstance(state, JaxState):
            raise TypeError(f"expected the state that reset or step gave, not {type(state).__name__}")
        shape = state.cells.shape[-2:] if any_vmap_axes else state.cells.shape
        if shape != (self.num_envs, ROW_WORDS) or state.cells.dtype != np.uint32:
            raise ValueError(
                f"a state of {self.num_envs} battles has uint32 cells of shape {(self.num_envs, ROW_WORDS)}, "
                f"not {state.cells.dtype} of shape {state.cells.shape}"
            )

    def _reset_traced(self, words: jax.Array) -> tuple[JaxState, TimeStep]:
        seed = jnp.broadcast_to(jax.lax.bitcast_convert_type(words[:2], jnp.int32), (self.num_envs, 2))
        inputs = jnp.concatenate([seed, jnp.arange(self.num_envs, dtype=jnp.int32)[:, None]], axis=1)
        return self._finish(self._run(Operation.RESET, inputs, {}), None)

    def _step_traced(self, state: JaxState, actions: jax.Array) -> tuple[JaxState, TimeStep]:
        return self._finish(self._run(Operation.STEP, actions, {"cells": state.cells}), state.observation)

    def _resume_traced(self, cells: jax.Array) -> tuple[JaxState, TimeStep]:
        unread = jnp.zeros((self.num_envs, 2), jnp.int32)
        return self._finish(self._run(Operation.RESUME, unread, {"cells": cells}), None)

    def _reply(self, arrays: Arrays) -> Arrays:
        """Each policy sees every row, and only its own rows' actions are used."""
        replies, options = jnp.zeros((self.num_envs, 2), jnp.int32), self._options
        for index, policy in self._policies.items():
            seen = options.seen_by(policy, lambda name: arrays[f"asked.{name}"], jnp)
            seen["action_mask"] = seen["action_mask"].at[..., 0].max(~seen["action_mask"].any(axis=-1))
            actions = _opponent_actions(policy.function, seen, (self.num_envs, *options.opponent_action_shape(policy)))
            replies = jnp.where((arrays["asking"] == index)[:, None], actions, replies)
        return self._run(Operation.REPLY, replies, arrays)

    def _finish(self, arrays: Arrays, before: jax.Array | None) -> tuple[JaxState, TimeStep]:
        options = self._options
        if self._policies:
            arrays = jax.lax.while_loop(lambda each: (each["asking"] != NOT_ASKED).any(), self._reply, arrays)
        now, final, reward = (
            arrays[f"now.{options.observation}"],
            arrays.get(f"final.{options.observation}"),
            arrays["reward"],
        )
        if options.reward is not None and before is not None:
            done = (arrays["terminated"] | arrays["truncated"]).reshape(-1, *[1] * (now.ndim - 1))
            reward = options.rewarded(before, jnp.where(done, arrays[f"final.{options.observation}"], now), reward, jnp)
        timestep = TimeStep(
            observation=options.encoded(now, jnp),
            action_mask=arrays[f"now.{options.mask_name}"],
            reward=reward,
            first_action=arrays.get("now.first_action"),
            full_state=arrays.get("now.full_state"),
            final_observation=options.encoded(final, jnp) if self._shows_finals else None,
            final_full_state=arrays.get("final.full_state") if self._shows_finals else None,
            **{name: arrays[name] for name in ("terminated", "truncated", "winner", "to_act", "illegal", "opponent")},
        )
        return JaxState(cells=arrays["cells"], observation=now if options.reward else None), timestep

    def _printable(self, state: JaxState, i: int) -> Battles:
        self._check(state)
        cells = np.asarray(state.cells[checked_row(i, self.num_envs)])[None]
        store, _, too_long = saving.as_batch(self._options.sampler, self._run.config, cells)
        if too_long:
            raise ValueError(f"battle {i} cannot be printed: it is longer than a state can remember")
        return object.__new__(Battles)._adopt(store)

    def input_log(self, state: JaxState, i: int) -> str:
        """As `Battles.input_log`. It works outside `jit` only."""
        return self._printable(state, i).input_log(0)

    def log(self, state: JaxState, i: int, viewer: Viewer = "omniscient") -> str:
        """As `Battles.log`. It works outside `jit` only."""
        return self._printable(state, i).log(0, viewer)
