"""The Gymnasium `VectorEnv`; docs/environments.md is the manual."""

import weakref
from typing import Any

import numpy as np
from gymnasium.error import AlreadyPendingCallError, NoAsyncCallError
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions.numbering import FORFEIT
from vecbattle.actions.pairs import second_mask
from vecbattle.batch.threads import ThreadJob
from vecbattle.dex.names import quoted
from vecbattle.envs import spaces
from vecbattle.envs.base import RENDER_MODES, NumpyEnv
from vecbattle.envs.step.errors import checked_actions
from vecbattle.envs.step.options import one_of
from vecbattle.envs.step.state import Autoreset
from vecbattle.envs.step.stepper import Arrays

StepResults = tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]


def _autoreset_mode(given: Any) -> AutoresetMode:
    for mode in AutoresetMode:
        if given in (mode, mode.value, mode.name.lower()):
            return mode
    raise ValueError(f"autoreset_mode must be 'same_step', 'next_step' or 'disabled', not {quoted(given)}")


class VectorBattleEnv(NumpyEnv, VectorEnv[Arrays, Any, NDArray[Any]]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 2, "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012
    action_space: Any
    single_action_space: Any
    _sent: ThreadJob[StepResults] | None = None

    def __init__(
        self,
        format: str = "gen9randombattle",
        num_envs: int = 1,
        opponent: Any = "random",
        seed: int | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        render_mode: str | None = "ansi",
        threads: int | None = None,
        first_index: int = 0,
        copy: bool = True,
        row_per_player: bool = False,
        **options: Any,
    ) -> None:
        mode, batching = _autoreset_mode(autoreset_mode), {"threads": threads, "first_index": first_index, "copy": copy}
        options |= {"format": format, "opponent": opponent}
        self._arguments = options | batching | {"num_envs": num_envs, "autoreset_mode": mode.value}
        self._arguments["row_per_player"] = one_of("row_per_player", row_per_player, (False, True))
        if row_per_player and opponent is not None:
            raise ValueError("row_per_player is for several learners, so it needs opponent=None")
        self.metadata, self.render_mode = {**self.metadata, "autoreset_mode": mode}, render_mode
        stepper = self._make_stepper(options, num_envs, seed, Autoreset[mode.name], **batching)
        self._rows_per_battle, players = (self._options.sides, ()) if row_per_player else (1, self._options.players)
        self.num_envs = stepper.count * self._rows_per_battle
        self.single_observation_space = spaces.observation_space(stepper, players)
        self.single_action_space = spaces.action_space(self._options, players)
        self.action_space = spaces.action_space(self._options, (self.num_envs, *players))
        self._observation_space: Any = None
        self._every_row = np.ones(self.num_envs, np.bool_)
        self._every_row.flags.writeable = False
        self._link_spaces()

    def _link_spaces(self) -> None:
        self.action_space.sampler, self.single_action_space.vector_space = self._sample, self.action_space

    def _sample(self, random: np.random.Generator) -> NDArray[np.int64]:
        self._check_received()
        return self._player_rows(self._stepper.random_actions(random))

    @property
    def observation_space(self) -> Any:
        """Made when first needed, since it holds bounds for every number of every row."""
        if self._observation_space is None:
            self._observation_space = batch_space(self.single_observation_space, self.num_envs)
        return self._observation_space

    @observation_space.setter
    def observation_space(self, space: Any) -> None:
        self._observation_space = space

    def _player_rows(self, values: NDArray[Any]) -> NDArray[Any]:
        """With `row_per_player`, merges the axes of battles and of players."""
        return values if self._rows_per_battle == 1 else values.reshape(-1, *values.shape[2:])

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Arrays, dict[str, Any]]:
        """`seed` is one number, or a list with one for each row. `options={"reset_mask": mask}` resets some rows."""
        self._check_received()
        if not isinstance(options, dict | None):
            raise TypeError(f"options must be a dict, not {type(options).__name__}")
        battles = None
        if (given := (options or {}).get("reset_mask")) is not None:
            if (mask := np.asarray(given)).dtype != np.bool_ or mask.shape != (self.num_envs,):
                raise ValueError(
                    f"reset_mask must be booleans of shape ({self.num_envs},), not {mask.dtype} of shape {mask.shape}"
                )
            battles = np.flatnonzero(mask.reshape(-1, self._rows_per_battle).any(axis=1))
        if isinstance(seed, list | tuple) or np.ndim(seed):
            if len(seed) != self.num_envs:
                raise ValueError(f"a list of seeds needs one for each of the {self.num_envs} rows, not {len(seed)}")
            self._stepper.reset(list(seed[:: self._rows_per_battle]), battles)
        else:
            self._stepper.reset(seed, battles)
            super().reset(seed=None if seed is None else int(seed))
        return self._observe(self._now()), self._info()

    def step(self, actions: ArrayLike) -> StepResults:
        self._check_received()
        return self._step(actions)

    def send(self, actions: ArrayLike) -> None:
        """Starts a step on another thread, and returns at once."""
        self._check_received()
        job = ThreadJob(self._step, checked_actions("actions", actions, self.action_space.shape).copy())
        self._wait_at_exit = weakref.finalize(self, job.complete)  # Python must not free what the step uses
        self._sent = job
        job.start()

    def recv(self) -> StepResults:
        """Waits for the step that `send` started, and returns or raises what `step` would have."""
        if (job := self._sent) is None:
            raise NoAsyncCallError("no step is under way: call send() first", "send")
        job.complete()
        self._wait_at_exit.detach()
        del self._sent, self._wait_at_exit
        return job.result()

    def _check_received(self) -> None:
        if self._sent:
            raise AlreadyPendingCallError("a step is under way: call recv() first", "send")

    def __getstate__(self) -> dict[str, Any]:
        self._check_received()
        return super().__getstate__()

    def _set_option(self, name: str, value: Any) -> None:
        self._check_received()
        super()._set_option(name, value)

    def _step(self, actions: ArrayLike) -> StepResults:
        if self._rows_per_battle > 1:
            shape = self._options.action_shape
            actions = checked_actions("actions", actions, (self.num_envs, *shape)).reshape(
                -1, self._rows_per_battle, *shape
            )
        self._stepper.step(actions)
        results, info = self._stepper.results, self._info()
        terminated, truncated = self._for_each_row(results["terminated"]), self._for_each_row(results["truncated"])
        if len(rows := (ended := terminated | truncated).nonzero()[0]):
            info["winner"], info["_winner"] = self._for_each_row(results["winner"]), ended
            if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP:
                self._add_finals(info, ended, rows)
        return self._observe(self._now()), self._player_rows(results["reward"].copy()), terminated, truncated, info

    def _for_each_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """A copy for the user to keep, in which each of a battle's rows has the battle's value."""
        return values.copy() if self._rows_per_battle == 1 else values.repeat(self._rows_per_battle, axis=0)

    def _now(self) -> Arrays:
        now = self._stepper.now
        return now if self._rows_per_battle == 1 else {name: self._player_rows(each) for name, each in now.items()}

    def _info(self) -> dict[str, Any]:
        info = {}
        for name in self._options.info_keys:
            info[name], info[f"_{name}"] = self._player_rows(self._stepper.results[name]).copy(), self._every_row
        if self._options.report_teams:
            info["teams"], info["_teams"] = self._for_each_row(self._stepper.results["teams"]), self._every_row
        if self._options.full_state:
            info["full_state"], info["_full_state"] = self._now()["full_state"], self._every_row
        return info

    def _add_finals(self, info: dict[str, Any], ended: NDArray[np.bool_], rows: NDArray[np.intp]) -> None:
        """In the forms that Gymnasium's own vector environments use."""
        arrays = {name: self._player_rows(self._stepper.results[f"final.{name}"])[rows] for name in self._stepper.now}
        seen = spaces.observed(self._options, arrays)
        observations = np.empty(self.num_envs, object)
        finals: list[Arrays] = [{} for _ in range(len(rows))]
        for name, values in seen.items():  # much quicker than a `dict(zip(...))` for each row
            for final, value in zip(finals, values, strict=True):
                final[name] = value
        observations[rows] = np.fromiter(finals, object, len(finals))
        final_info = {"winner": info["winner"], "_winner": ended}
        if self._options.full_state:
            final_info["full_state"], final_info["_full_state"] = np.zeros_like(info["full_state"]), ended
            final_info["full_state"][rows] = arrays["full_state"]
        info.update(final_obs=observations, _final_obs=ended, final_info=final_info, _final_info=ended)

    def action_masks(self) -> NDArray[np.bool_]:
        """A new array of the latest observation's masks."""
        self._check_received()
        return self._player_rows(self._stepper.action_masks())

    def second_mask(self, first_actions: ArrayLike) -> NDArray[np.bool_]:
        """Doubles and triples: the second slot's actions that go with these of the first."""
        if self._slots_at_once() > 2:
            return self._of_learners(self.battles.second_mask(self._of_players(first_actions)))
        mask: NDArray[np.bool_] = second_mask(self.action_masks(), first_actions)
        return mask

    def third_mask(self, first_actions: ArrayLike, second_actions: ArrayLike) -> NDArray[np.bool_]:
        """Triples: the third slot's actions that go with these of the others."""
        self._slots_at_once()
        return self._of_learners(self.battles.third_mask(*map(self._of_players, (first_actions, second_actions))))

    def _slots_at_once(self) -> int:
        if not self._options.action_shape:
            raise ValueError("this environment chooses one slot a step, so `action_masks()` says all that is legal")
        self._stepper.recover()
        return self._options.slots

    def _of_players(self, actions: ArrayLike) -> NDArray[Any]:
        """One slot's actions as a batch takes them. A forfeit is the opponent's, since anything goes with it."""
        given = checked_actions("actions", actions, self.action_space.shape[:-1]).reshape(self._stepper.count, -1)
        return np.pad(given.astype(np.int64), ((0, 0), (0, 2 - given.shape[1])), constant_values=FORFEIT)

    def _of_learners(self, masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return self._player_rows(masks) if self._options.players else masks[:, 0]

    def render(self) -> Any:
        """A few lines of text for each row, or with `render_mode="rgb_array"` a picture."""
        return tuple(self._render_row(row // self._rows_per_battle) for row in range(self.num_envs))
