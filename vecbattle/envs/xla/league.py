"""A league as the opponent of the JAX environment. Its members are an argument of the step, so they can change."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.batch.history import History
from vecbattle.batch.play import Origin
from vecbattle.envs.step.options import EnvOptions
from vecbattle.envs.step.state import BASELINE_REPLY
from vecbattle.envs.xla.calls import Arrays
from vecbattle.envs.xla.opponents import States, traced_act, where_rows
from vecbattle.envs.xla.rows import NOT_ASKED, JaxRow
from vecbattle.players.league import NOBODY, NOT_COMPILED, League, Roster, seat_members
from vecbattle.players.policies import fresh_states

_SEED_WORD = (vars(JaxRow)["history"].offset + vars(History)["origin"].offset + vars(Origin)["seed"].offset) // 4


class TracedLeague:
    def __init__(self, league: League, options: EnvOptions, count: int) -> None:
        self._network, self._options, self._count = league.network, options, count
        self._group_size = min(count, max(32, count // 16))
        if self._network is not None:
            options.seat_alone(self._network)

    def fresh_states(self) -> States:
        return {
            "number": jnp.full(self._count, NOBODY, jnp.int32),
            "place": jnp.zeros(self._count, jnp.int32),
            "is_whole": jnp.ones(self._count, bool),  # the member has played the battle from its start
            "seed_word": jnp.zeros(self._count, jnp.uint32),
            "memory": self._network and fresh_states(self._network, self._count, jnp),
        }

    def draw(self, states: States, roster: Roster) -> States:
        places, is_drawn = seat_members(roster, states["number"], states["seed_word"], jnp)
        return states | {
            "number": roster.numbers[places],
            "place": places.astype(np.int32),
            "is_whole": states["is_whole"] & ~(is_drawn & (states["number"] != NOBODY)),
            "memory": where_rows(is_drawn, self.fresh_states()["memory"], states["memory"]),
        }

    def reply(self, arrays: Arrays, states: States, roster: Roster) -> tuple[jax.Array, States]:
        """The network runs on one member's rows at a time, so its cost does not grow with the league's capacity."""
        network, options, places = self._network, self._options, states["place"]
        replies = jnp.repeat(BASELINE_REPLY + roster.kinds[places][:, None], 2, axis=1)
        if network is None or roster.parameters is None:
            return replies, states
        shape = (self._group_size, *options.opponent_action_shape(network))

        def answer_a_group(position: tuple[Any, ...]) -> tuple[Any, ...]:
            waiting, _, memory = position
            place = places[first := waiting.argmax()]
            (rows,) = jnp.nonzero(waiting & (places == place), size=self._group_size, fill_value=self._count)
            read = jnp.where(rows < self._count, rows, first.astype(rows.dtype))
            seen = options.seen_by(network, lambda name: arrays[f"asked.{name}"][read], jnp)
            parameters = jax.tree.map(lambda values: values[place], roster.parameters)
            actions, later = traced_act(network, seen, jax.tree.map(lambda each: each[read], memory), shape, parameters)
            changes = False, jnp.broadcast_to(actions, (self._group_size, 2)), later
            answered: tuple[Any, ...] = jax.tree.map(
                lambda old, new: old.at[rows].set(new, mode="drop"), position, changes
            )
            return answered

        waiting = (arrays["asking"] != NOT_ASKED) & (roster.kinds[places] == NOT_COMPILED)
        position = waiting, replies, states["memory"]
        _, replies, memory = jax.lax.while_loop(lambda each: each[0].any(), answer_a_group, position)
        return replies, states | {"memory": memory}

    def after_step(self, arrays: Arrays, states: States) -> tuple[Arrays, States]:
        numbers = jnp.where(states["is_whole"], states["number"], NOBODY).astype(np.int16)
        states = where_rows(arrays["terminated"] | arrays["truncated"], self.fresh_states(), states)
        return arrays | {"opponent": numbers}, states | {"seed_word": arrays["cells"][:, _SEED_WORD]}
