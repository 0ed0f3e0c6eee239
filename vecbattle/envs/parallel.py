"""The PettingZoo `ParallelEnv`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from vecbattle.batch.checks import IllegalActionError
from vecbattle.dex.names import quoted
from vecbattle.envs import spaces
from vecbattle.envs.base import RENDER_MODES, OneBattleEnv, Seat
from vecbattle.envs.step.errors import checked_actions
from vecbattle.observations.layouts import layout_for

_ByAgent = dict[str, Any]


class ParallelBattleEnv(OneBattleEnv, ParallelEnv):  # type: ignore[misc]
    """A player who is not asked has only action 0 in its mask, and may be left out of `step`."""

    metadata = {"name": "vecbattle_v0", "render_modes": RENDER_MODES, "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self,
        format: str = "gen9randombattle",
        seed: int | None = None,
        *,
        render_mode: str | None = "ansi",
        slot_by_slot: bool = True,
        **options: Any,
    ) -> None:
        if "opponent" in options:
            raise TypeError("all players of a ParallelEnv are agents; for an opponent, use gymnasium.make or make_vec")
        self._start({"format": format, "slot_by_slot": slot_by_slot, **options}, seed, render_mode)
        self.possible_agents, self.agents = list(self._seats), list(self._seats)
        self.observation_spaces = self._by_agent(lambda _: spaces.observation_space(self._stepper, ()))
        self.action_spaces = self._by_agent(lambda _: spaces.action_space(self._options, ()))
        self.state_space = spaces.layout_space(layout_for(self._options.rules, "full"))
        self._link_spaces()

    def _link_spaces(self) -> None:
        for agent, seat in self._seats.items():
            self.action_spaces[agent].sampler = partial(self._sample, seat)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[_ByAgent, _ByAgent]:
        self._reset_battle(seed)
        self.agents = list(self._seats)
        return self._by_agent(self._observation), self._by_agent(self._info)

    def step(self, actions: _ByAgent) -> tuple[_ByAgent, _ByAgent, _ByAgent, _ByAgent, _ByAgent]:
        if not isinstance(actions, dict) or not set(actions) <= self._seats.keys():
            raise IllegalActionError(
                f"actions go in a dict under {' and '.join(map(repr, self._seats))}, not {quoted(actions)}"
            )
        chosen = np.zeros((1, len(self._seats), *self._options.action_shape), np.int64)
        self._stepper.recover()
        for agent, seat in self._seats.items():
            if self.agents and self._stepper.results["to_act"][seat]:
                chosen[seat] = checked_actions(f"{agent}'s action", actions.get(agent), self._options.action_shape)
        terminated, truncated = self._step_battle(chosen)
        if terminated or truncated:
            self.agents = []
        endings = dict.fromkeys(self._seats, terminated), dict.fromkeys(self._seats, truncated)
        return self._by_agent(self._observation), self._by_agent(self._reward), *endings, self._by_agent(self._info)

    def state(self) -> Any:
        """The true state, with p1's side first. It is for a critic only."""
        return self._stepper.full_state(0, 0)

    @property
    def _seats(self) -> dict[str, Seat]:
        return {agent: (0, player) for player, agent in enumerate(self._options.sampler.players)}

    def _by_agent(self, of_seat: Callable[[Seat], Any]) -> _ByAgent:
        return {agent: of_seat(seat) for agent, seat in self._seats.items()}
