"""The PettingZoo `ParallelEnv`."""

from functools import partial
from typing import Any

import numpy as np
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from vecbattle.batch.checks import PLAYERS, IllegalActionError
from vecbattle.dex.names import quoted
from vecbattle.envs import spaces
from vecbattle.envs.lone import RENDER_MODES, Lone
from vecbattle.envs.step.errors import checked_actions
from vecbattle.envs.step.options import EnvOptions
from vecbattle.envs.step.stepper import Arrays
from vecbattle.observations.layouts import layout_for

_SEATS = {agent: (0, player) for player, agent in enumerate(PLAYERS)}
_ByAgent = dict[str, Any]


class ParallelBattleEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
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
        EzPickle.__init__(self, format, seed, render_mode=render_mode, slot_by_slot=slot_by_slot, **options)
        if "opponent" in options:
            raise TypeError("both players of a ParallelEnv are agents; for an opponent, use gymnasium.make or make_vec")
        self._options = own = EnvOptions(format, None, slot_by_slot=slot_by_slot, **options)
        self._lone = lone = Lone(own, seed, render_mode)
        self.render_mode, self.battles, self.layout = render_mode, lone.stepper.battles, own.layout
        self.possible_agents, self.agents = list(PLAYERS), list(PLAYERS)
        self.observation_spaces = {agent: spaces.observation_space(lone.stepper, ()) for agent in PLAYERS}
        self.action_spaces = _by_agent(lambda seat: spaces.action_space(own, (), partial(lone.sample, seat)))
        self.state_space = spaces.layout_space(layout_for(own.slots, "full"))

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Arrays], _ByAgent]:
        self._lone.reset(seed)
        self.agents = list(PLAYERS)
        return _by_agent(self._lone.observation), _by_agent(self._lone.info)

    def step(self, actions: _ByAgent) -> tuple[dict[str, Arrays], _ByAgent, _ByAgent, _ByAgent, _ByAgent]:
        if not isinstance(actions, dict) or not set(actions) <= set(PLAYERS):
            raise IllegalActionError(f"actions go in a dict under 'p1' and 'p2', not {quoted(actions)}")
        lone, both = self._lone, np.zeros((1, 2, *self._options.action_shape), np.int64)
        for agent, seat in _SEATS.items():
            if self.agents and lone.stepper.results["to_act"][seat]:
                both[seat] = checked_actions(f"{agent}'s action", actions.get(agent), self._options.action_shape)
        terminated, truncated = lone.step(both)
        if terminated or truncated:
            self.agents = []
        endings = dict.fromkeys(PLAYERS, terminated), dict.fromkeys(PLAYERS, truncated)
        return _by_agent(lone.observation), _by_agent(lone.reward), *endings, _by_agent(lone.info)

    def state(self) -> Any:
        """The true state, with p1's side first. It is for a critic only."""
        return self._lone.stepper.full_state(0, 0)

    def render(self) -> str | None:
        return self._lone.render()


def _by_agent(of_seat: Any) -> _ByAgent:
    return {agent: of_seat(seat) for agent, seat in _SEATS.items()}
