"""The JAX environment; docs/environments.md is the manual."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.actions.pairs import second_mask
from vecbattle.batch.battles import Battles
from vecbattle.batch.checks import PLAYERS, check_memory, checked_row, whole_number
from vecbattle.batch.replaying import event_histories
from vecbattle.batch.threads import thread_count
from vecbattle.dex.formats import find_format
from vecbattle.envs.base import BaseEnv
from vecbattle.envs.step.options import checked_options, one_of
from vecbattle.envs.step.state import Operation
from vecbattle.envs.xla import saving
from vecbattle.envs.xla.calls import ROW_WORDS, Arrays, XlaRunner
from vecbattle.envs.xla.league import TracedLeague
from vecbattle.envs.xla.opponents import States, TracedOpponents, as_actions, decoded_states, encoded_states, where_rows
from vecbattle.envs.xla.rows import NOT_ASKED, ROW_STRIDE
from vecbattle.players.league import League, Roster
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
    opponent_states: States = None  # of the opponents that carry one
    event_histories: jax.Array | None = None  # kept only if some player reads events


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
    teams: jax.Array | None = None
    events: jax.Array | None = None
    final_events: jax.Array | None = None

    @property
    def done(self) -> jax.Array:
        return self.terminated | self.truncated


def _carried(state: JaxState) -> Arrays:
    arrays = {"cells": state.cells, "event_histories": state.event_histories}
    return {name: values for name, values in arrays.items() if values is not None}


def _is_asking(position: tuple[Arrays, States]) -> jax.Array:
    return (position[0]["asking"] != NOT_ASKED).any()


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
        threads: int | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, 2**31 - 1)
        check_memory(self.num_envs, 2 * ROW_STRIDE)
        options |= {"format": format, "opponent": opponent}
        find_format(format)  # refuses the wide shapes
        self._options = own = checked_options(options)
        self._arguments = options | {"num_envs": num_envs, "final_observation": final_observation}
        self._arguments |= {"host_callback": host_callback, "threads": threads}
        if own.settings.has_team_maker:
            raise ValueError("pure functions cannot call a team maker or a Teambuilder: give make_jax a list of teams")
        self._opponents: TracedOpponents | TracedLeague = TracedOpponents(own, self.num_envs)
        if isinstance(opponent, League):
            self._opponents = TracedLeague(opponent, own, self.num_envs)
        self.num_actions = own.action_count
        self.action_shape = (self.num_envs, *own.players, *own.action_shape)
        self._shows_finals = one_of("final_observation", final_observation, (False, True))
        finals = self._shows_finals or own.reward is not None
        one_of("host_callback", host_callback, (False, True))
        self._run = XlaRunner(own, self.num_envs, finals, host_callback, thread_count(threads))
        self._keeps_events = "event_histories" in own.shapes(finals)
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

    def step(self, state: JaxState, actions: Any, members: Roster | None = None) -> tuple[JaxState, TimeStep]:
        """Plays each battle to the next decision, starting a new one where it ends.

        Against a league, `members` is what its `for_jax()` gave.
        """
        self._check(state)
        if not isinstance(members, Roster if isinstance(self._opponents, TracedLeague) else type(None)):
            raise TypeError(
                "step takes league.for_jax() as a third argument if the opponent is a league, and only then"
            )
        result: tuple[JaxState, TimeStep] = self._step(
            state, as_actions("actions", actions, self.action_shape), members
        )
        return result

    def observe(self, state: JaxState) -> TimeStep:
        """The observation and the masks of a state, such as one that `restore` gave. Nothing moves."""
        self._check(state)
        result: TimeStep = self._resume(_carried(state), state.opponent_states)[1]
        return result

    def dump(self, state: JaxState) -> bytes:
        """The way to store a state: `restore` checks these bytes, and reads them in any later release."""
        self._check(state, any_vmap_axes=True)
        states = encoded_states(state.opponent_states)
        return saving.dump(self._options.sampler, self._run.config, np.asarray(state.cells), states)

    def restore(self, data: bytes) -> JaxState:
        """The state that `dump` stored, for an environment with the same format, teams and number of battles."""
        cells, states = saving.load(self._options.sampler, self._run.config, self.num_envs, data)
        resume: Callable[..., tuple[JaxState, TimeStep]] = self._resume
        for _ in cells.shape[:-2]:
            resume = jax.vmap(resume)
        state = JaxState(cells=jnp.asarray(cells), event_histories=self._replayed_events(cells))
        return resume(_carried(state), decoded_states(states, self._opponents.fresh_states(), cells.shape[:-2]))[0]

    def _replayed_events(self, cells: Any) -> Any:
        if not self._keeps_events:
            return None
        store = saving.as_batch(self._options.sampler, self._run.config, cells.reshape(-1, cells.shape[-1]))[0]
        return event_histories(store).reshape(*cells.shape[:-1], -1)

    def _check(self, state: JaxState, any_vmap_axes: bool = False) -> None:
        if not isinstance(state, JaxState):
            raise TypeError(f"expected the state that reset or step gave, not {type(state).__name__}")
        if (state.event_histories is None) == self._keeps_events:
            raise ValueError("the state came from an environment that differs in whether a player reads events")
        shape = state.cells.shape[-2:] if any_vmap_axes else state.cells.shape
        if shape != (self.num_envs, ROW_WORDS) or state.cells.dtype != np.uint32:
            raise ValueError(
                f"a state of {self.num_envs} battles has uint32 cells of shape {(self.num_envs, ROW_WORDS)}, "
                f"not {state.cells.dtype} of shape {state.cells.shape}"
            )

    def _reset_traced(self, words: jax.Array) -> tuple[JaxState, TimeStep]:
        seed = jnp.broadcast_to(jax.lax.bitcast_convert_type(words[:2], jnp.int32), (self.num_envs, 2))
        inputs = jnp.concatenate([seed, jnp.arange(self.num_envs, dtype=jnp.int32)[:, None]], axis=1)
        return self._finish(self._run(Operation.RESET, inputs, {}), None, self._opponents.fresh_states())

    def _step_traced(self, state: JaxState, actions: jax.Array, members: Any) -> tuple[JaxState, TimeStep]:
        arrays = self._run(Operation.STEP, actions, _carried(state))
        opponents, states = self._opponents, state.opponent_states
        if isinstance(opponents, TracedLeague):
            states = opponents.draw(states, members)
        return self._finish(arrays, state.observation, states, members)

    def _resume_traced(self, carried: Arrays, states: States) -> tuple[JaxState, TimeStep]:
        unread = jnp.zeros((self.num_envs, 2), jnp.int32)
        return self._finish(self._run(Operation.RESUME, unread, carried), None, states)

    def _reply(self, members: Any, position: tuple[Arrays, States]) -> tuple[Arrays, States]:
        replies, states = self._opponents.reply(*position, members)
        return self._run(Operation.REPLY, replies, position[0]), states

    def _finish(
        self, arrays: Arrays, before: jax.Array | None, states: States, members: Any = None
    ) -> tuple[JaxState, TimeStep]:
        options, has_league = self._options, isinstance(self._opponents, TracedLeague)
        if members is not None if has_league else options.python_opponents:  # only a step asks a league
            states = where_rows(arrays["asking"] == NOT_ASKED, states, states)  # marks them as varying, for shard_map
            arrays, states = jax.lax.while_loop(_is_asking, partial(self._reply, members), (arrays, states))
        arrays, states = self._opponents.after_step(arrays, states)
        now, final, reward = (
            arrays[f"now.{options.observation_name}"],
            arrays.get(f"final.{options.observation_name}"),
            arrays["reward"],
        )
        if options.reward is not None and before is not None:
            done = (arrays["terminated"] | arrays["truncated"]).reshape(-1, *[1] * (now.ndim - 1))
            reward = options.rewarded(
                before, jnp.where(done, arrays[f"final.{options.observation_name}"], now), reward, jnp
            )
        timestep = TimeStep(
            observation=options.encoded(now, jnp),
            action_mask=arrays[f"now.{options.mask_name}"],
            reward=reward,
            teams=arrays.get("teams"),
            first_action=arrays.get("now.first_action"),
            full_state=arrays.get("now.full_state"),
            final_observation=options.encoded(final, jnp) if self._shows_finals else None,
            final_full_state=arrays.get("final.full_state") if self._shows_finals else None,
            events=arrays.get("now.events"),
            final_events=arrays.get("final.events") if self._shows_finals else None,
            **{name: arrays[name] for name in ("terminated", "truncated", "winner", "to_act", "illegal", "opponent")},
        )
        kept = now if options.reward else None
        histories = arrays.get("event_histories")
        state = JaxState(cells=arrays["cells"], observation=kept, opponent_states=states, event_histories=histories)
        return state, timestep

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
