"""The JAX environment; docs/environments.md is the manual."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.actions.numbering import DOUBLES_ACTIONS, FORFEIT
from vecbattle.batch.battles import Battles
from vecbattle.batch.checks import check_memory, checked_row, whole_number
from vecbattle.batch.history import CAPACITY
from vecbattle.batch.store import Store
from vecbattle.envs.doubles import second_mask
from vecbattle.envs.step.options import EnvOptions, one_of, sees_as_learner
from vecbattle.envs.xla.calls import ROW_WORDS, Arrays, XlaRunner
from vecbattle.envs.xla.rows import NOT_ASKED, ROW_STRIDE, JaxRow, Operation
from vecbattle.jit import copy
from vecbattle.players.lineups import Policy
from vecbattle.protocol.simulator import Viewer

if TYPE_CHECKING:  # chex ships no types
    from dataclasses import dataclass
else:
    from chex import dataclass


@dataclass(frozen=True, kw_only=True)
class State:
    """`cells` is opaque: its rows may be kept, picked or mixed between states, but not altered."""

    cells: jax.Array
    observation: jax.Array | None = None  # kept only for the user's own reward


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


def _as_actions(who: str, actions: Any, shape: tuple[int, ...]) -> jax.Array:
    """As int32 [rows, -1], in which no illegal number has wrapped round to a legal one."""
    given = actions if isinstance(actions, jax.Array) else np.asarray(actions)
    if given.shape != shape or not jnp.issubdtype(given.dtype, jnp.integer):
        raise ValueError(f"{who} must be integers of shape {shape}, not {given.dtype} values of shape {given.shape}")
    lowest = FORFEIT - 2 if jnp.issubdtype(given.dtype, jnp.signedinteger) else 0
    return jnp.asarray(given.clip(lowest, DOUBLES_ACTIONS).astype(np.int32)).reshape(shape[0], -1)


def _traced_or_on_host(function: Callable[[Any], Any], seen: Arrays, shape: tuple[int, ...]) -> Any:
    try:
        return function(dict(seen))
    except (jax.errors.TracerArrayConversionError, jax.errors.ConcretizationTypeError):
        pass

    def on_host(arrays: Arrays) -> Any:
        return np.asarray(function(jax.tree.map(np.asarray, arrays))).astype(np.int32, casting="same_kind")

    return jax.pure_callback(on_host, jax.ShapeDtypeStruct(shape, np.int32), seen, vmap_method="sequential")


class JaxEnv:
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
        self._options = own = EnvOptions(format, opponent, **options)
        if own.settings.has_team_maker:
            raise ValueError("pure functions cannot call a team maker or a Teambuilder: give make_jax a list of teams")
        self._policies = {index: each for index, each in own.python_opponents.items() if isinstance(each, Policy)}
        if strangers := [each for each in own.python_opponents.values() if not isinstance(each, Policy)]:
            raise ValueError(f"{type(strangers[0]).__name__} reads battles from Python, so it plays only in make_vec")
        self.format, self.layout, self.num_actions = own.sampler.format.id, own.layout, own.action_count
        self.action_shape = (self.num_envs, *own.players, *own.action_shape)
        self._shows_finals = one_of("final_observation", final_observation, (False, True))
        finals = self._shows_finals or own.reward is not None
        self._run = XlaRunner(own, self.num_envs, finals, one_of("host_callback", host_callback, (False, True)))
        self._reset, self._step = jax.jit(self._reset_traced), jax.jit(self._step_traced)

    def reset(self, key: jax.Array) -> tuple[State, TimeStep]:
        """`jax.random.key(s)` starts the battles that `make_vec` does with `seed=s`."""
        dtype = getattr(key, "dtype", None)
        is_typed = dtype is not None and jnp.issubdtype(dtype, jax.dtypes.prng_key)
        if (key.shape != ()) if is_typed else (dtype != np.uint32 or key.shape != (2,)):
            raise TypeError("reset takes one key, such as jax.random.key(0); use jax.vmap for more")
        result: tuple[State, TimeStep] = self._reset(jax.random.key_data(key) if is_typed else key)
        return result

    def step(self, state: State, actions: Any) -> tuple[State, TimeStep]:
        """Plays each battle to the next decision, starting a new one where it ends."""
        self._check(state)
        result: tuple[State, TimeStep] = self._step(state, _as_actions("actions", actions, self.action_shape))
        return result

    def _check(self, state: State) -> None:
        if not isinstance(state, State):
            raise TypeError(f"expected the state that reset or step gave, not {type(state).__name__}")
        if state.cells.shape != (self.num_envs, ROW_WORDS) or state.cells.dtype != np.uint32:
            raise ValueError(
                f"a state of {self.num_envs} battles has uint32 cells of shape {(self.num_envs, ROW_WORDS)}, "
                f"not {state.cells.dtype} of shape {state.cells.shape}"
            )

    def _reset_traced(self, words: jax.Array) -> tuple[State, TimeStep]:
        seed = jnp.broadcast_to(jax.lax.bitcast_convert_type(words[:2], jnp.int32), (self.num_envs, 2))
        inputs = jnp.concatenate([seed, jnp.arange(self.num_envs, dtype=jnp.int32)[:, None]], axis=1)
        return self._finish(self._run(Operation.RESET, inputs, self._run.blanks("final", "asked")), None)

    def _step_traced(self, state: State, actions: jax.Array) -> tuple[State, TimeStep]:
        carried = {"cells": state.cells, **self._run.blanks("final", "asked")}
        return self._finish(self._run(Operation.STEP, actions, carried), state.observation)

    def _reply(self, arrays: Arrays) -> Arrays:
        """Each policy sees every row, and only its own rows' actions are used."""
        replies, options = jnp.zeros((self.num_envs, 2), jnp.int32), self._options
        for index, policy in self._policies.items():
            seen = options.seen_by(policy, lambda name: arrays[f"asked.{name}"], jnp)
            seen["action_mask"] = seen["action_mask"].at[..., 0].max(~seen["action_mask"].any(axis=-1))
            shape = (self.num_envs, *options.slot_axis(options.by_slot and sees_as_learner(policy)))
            actions = _as_actions("the opponent's actions", _traced_or_on_host(policy.function, seen, shape), shape)
            replies = jnp.where((arrays["asking"] == index)[:, None], actions, replies)
        return self._run(Operation.REPLY, replies, arrays)

    def _finish(self, arrays: Arrays, before: jax.Array | None) -> tuple[State, TimeStep]:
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
            action_mask=arrays["now.slot_mask" if options.by_slot else "now.action_mask"],
            reward=reward,
            first_action=arrays.get("now.first_action"),
            full_state=arrays.get("now.full_state"),
            final_observation=options.encoded(final, jnp) if self._shows_finals else None,
            final_full_state=arrays.get("final.full_state") if self._shows_finals else None,
            **{name: arrays[name] for name in ("terminated", "truncated", "winner", "to_act", "illegal", "opponent")},
        )
        return State(cells=arrays["cells"], observation=now if options.reward else None), timestep

    def _printable(self, state: State, i: int) -> Battles:
        """A batch with nothing but that row's history, which is all that printing reads."""
        self._check(state)
        history = JaxRow.from_buffer_copy(np.asarray(state.cells[checked_row(i, self.num_envs)])).history
        if history.archive or not 0 <= history.length <= CAPACITY:
            raise ValueError(f"battle {i} cannot be printed: it has more steps than a state keeps")
        store = Store(self._options.sampler, 1, 0, 0, 1)
        copy(store.history(0), history)
        return object.__new__(Battles)._adopt(store)

    def input_log(self, state: State, i: int) -> str:
        """As `Battles.input_log`. It works outside `jit` only."""
        return self._printable(state, i).input_log(0)

    def log(self, state: State, i: int, viewer: Viewer = "omniscient") -> str:
        """As `Battles.log`. It works outside `jit` only."""
        return self._printable(state, i).log(0, viewer)
