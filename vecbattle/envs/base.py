"""What the environments share besides the step: options as attributes, copying and pickling, and rendering."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium.error import ResetNeeded

from vecbattle.batch.battles import Battles
from vecbattle.envs import rendering, spaces
from vecbattle.envs.step import saving
from vecbattle.envs.step.options import OPTION_NAMES, EnvOptions, checked_options, one_of
from vecbattle.envs.step.state import Autoreset
from vecbattle.envs.step.stepper import Arrays, Stepper
from vecbattle.observations.layouts import Layout
from vecbattle.teams.pools import TeamPool

RENDER_MODES = ["ansi", "human", "rgb_array"]
Seat = tuple[int, ...]  # an index into the stepper's arrays: `(0,)` with one learner, and `(0, player)` with more


class BaseEnv:
    """Each option reads as an attribute. Setting one takes effect or raises, and is never ignored."""

    _options: EnvOptions
    _arguments: dict[str, Any]  # the constructor's, by name

    @property
    def layout(self) -> Layout:
        return self._options.layout

    def _set_option(self, name: str, value: Any) -> None:
        raise AttributeError(f"{name} cannot change once this environment is made; make a new one")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The keys are those of Gymnasium's `EzPickle`, which is all that the first release's pickles hold."""
        type(self).__init__(self, *state.get("_ezpickle_args", ()), **state["_ezpickle_kwargs"])


def _option_attribute(name: str) -> property:
    return property(lambda env: getattr(env._options, name), lambda env, value: env._set_option(name, value))


for _name in OPTION_NAMES:
    setattr(BaseEnv, _name, _option_attribute(_name))


class NumpyEnv(BaseEnv):
    """An environment that steps from Python. A copy or a pickle of it continues from where it stood."""

    render_mode: str | None
    _REBUILT = ("_options", "_arguments", "_stepper", "_observation_space", "_observations", "_every_row")

    def _make_stepper(self, options: dict[str, Any], *arguments: Any, **batching: Any) -> Stepper:
        one_of("render_mode", self.render_mode, (*RENDER_MODES, None))
        self._options = checked_options(options)
        self._stepper = Stepper(self._options, *arguments, saved=vars(self).pop("_saved", None), **batching)
        return self._stepper

    def _link_spaces(self) -> None:
        """Lets the action spaces sample this environment's legal actions."""
        raise NotImplementedError

    @property
    def battles(self) -> Battles:
        return self._stepper.battles

    def _set_option(self, name: str, value: Any) -> None:
        self._options = self._options.changed(name, value)
        self._arguments[name] = value
        self._stepper.use_options(self._options)

    def __getstate__(self) -> dict[str, Any]:
        """Teams go in the saved episodes, so a pickle does not need their files. Only team makers cannot."""
        sources = zip(self._options.sampler.players, self._options.sampler.sources, strict=True)
        makers = {side: source for side, source in sources if not isinstance(source, TeamPool)}
        return {
            "_ezpickle_kwargs": self._arguments | {"teams": makers},
            "episodes": self._stepper.dump(),
            "policy_states": {at: (each.states, each.episodes) for at, each in self._stepper.policies.items()},
            "league": self._stepper.league and self._stepper.league.kept(),
            "attributes": {name: value for name, value in vars(self).items() if name not in self._REBUILT},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "episodes" in state:
            arguments = state["_ezpickle_kwargs"]
            self._saved = saving.load(state["episodes"], arguments.get("threads"), arguments["teams"])
            sampler = self._saved.store.sampler
            teams = dict(zip(sampler.players, sampler.sources, strict=True))
            state = state | {"_ezpickle_kwargs": arguments | {"teams": teams}}
        super().__setstate__(state)
        for at, kept in state.get("policy_states", {}).items():
            self._stepper.policies[at].states, self._stepper.policies[at].episodes = kept
        if self._stepper.league:
            self._stepper.league.restore(state["league"])
        vars(self).update(state.get("attributes", {}))
        self._link_spaces()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        for opponent in self._options.python_opponents.values():
            # A poke-env player holds an event loop, which cannot be copied, so the copy shares the player.
            if hasattr(player := getattr(opponent, "player", None), "ps_client"):
                memo.update({id(player): player, id(opponent): opponent})
        memo[id(self)] = twin = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _observe(self, arrays: Arrays) -> Arrays:
        if self.render_mode == "human":
            print(self._render_row(0))
        return spaces.observed(self._options, arrays)

    def _render_row(self, row: int) -> Any:
        return self._stepper.read_battle(row, rendering.draw if self.render_mode == "rgb_array" else rendering.describe)


class OneBattleEnv(NumpyEnv):
    """For the interfaces that have no batch axis."""

    def _start(self, options: dict[str, Any], seed: int | None, render_mode: str | None) -> None:
        self.render_mode, self._arguments = render_mode, {**options, "render_mode": render_mode}
        self._make_stepper({"opponent": None, **options}, 1, seed, Autoreset.DISABLED, threads=1)

    def _sample(self, seat: Seat, random: np.random.Generator) -> Any:
        return self._stepper.random_actions(random)[seat]

    def _reset_battle(self, seed: int | None) -> None:
        self._stepper.reset(seed)
        self._observations = self._observe(self._stepper.now)

    def _step_battle(self, actions: Any) -> tuple[bool, bool]:
        """Returns `terminated` and `truncated`."""
        self._stepper.recover()
        if self._stepper.ended()[0]:
            raise ResetNeeded("the episode is over: call reset()")
        self._stepper.step(actions)
        self._observations = self._observe(self._stepper.now)
        return bool(self._stepper.results["terminated"][0]), bool(self._stepper.results["truncated"][0])

    def _observation(self, seat: Seat) -> Arrays:
        return {name: values[seat] for name, values in self._observations.items()}

    def _reward(self, seat: Seat) -> float:
        return float(self._stepper.results["reward"][seat])

    def _info(self, seat: Seat) -> dict[str, Any]:
        results = self._stepper.results
        info = {name: results[name][seat].item() for name in self._options.info_keys}
        if self._stepper.ended()[0]:
            info["winner"] = int(results["winner"][0])
        if self._options.report_teams:
            info["teams"] = results["teams"][0].copy()
        if self._options.full_state:
            info["full_state"] = self._stepper.now["full_state"][seat]
        return info

    def render(self) -> Any:
        if self.render_mode != "human":
            return self._render_row(0)
        print(self._render_row(0))
        return None
