"""Checks the options that all the environments share, and works out the shapes of their arrays."""

import dataclasses
import math
import numbers
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from vecbattle.batch.checks import INDEX_LIMIT, whole_number
from vecbattle.batch.play import Setup
from vecbattle.batch.sampling import TeamPreview, TeamSampler, with_sheets
from vecbattle.dex.names import quoted
from vecbattle.envs.step.state import OPPONENT_LIMIT, PYTHON_PLAYER, Autoreset, OnIllegal, OpponentEntry, StepSettings
from vecbattle.envs.step.team_weights import team_thresholds
from vecbattle.jit import size_of
from vecbattle.observations.events.history import EventHistory
from vecbattle.observations.layouts import in_half_precision, layout_for
from vecbattle.players.league import League
from vecbattle.players.lineups import Baseline, Chooser, Policy, SinglePlayer, lineup_of
from vecbattle.teams.pools import TeamPool

_REWARD_WEIGHTS = ("fainted_value", "hp_value", "status_value", "victory_value")
_CHANGEABLE = ("opponent", "illegal", "reward", "team_weights", *_REWARD_WEIGHTS)


class RowShape(NamedTuple):
    """Of one row of an array."""

    dimensions: tuple[int, ...]
    dtype: Any


def one_of(name: str, value: Any, choices: tuple[Any, ...]) -> Any:
    if not isinstance(value, str | bool | np.bool_ | None) or value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {quoted(value)}")
    return value


def _finite(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {quoted(value)}")
    return float(value)


def _is_half(form: str, given: Any) -> bool:
    """Checks `observation_dtype`."""
    names = ("float32", "float16") if form == "vector" else ("int16",)
    try:
        dtype = np.dtype(names[0] if given is None else given)
    except (TypeError, ValueError, SyntaxError):
        dtype = np.dtype(object)
    if dtype not in map(np.dtype, names):
        raise ValueError(f"observation_dtype must be {' or '.join(names)} for {form!r}, not {quoted(given)}")
    return dtype == np.float16


@dataclasses.dataclass(kw_only=True, eq=False)
class EnvOptions:
    """The fields are the options, which docs/environments.md describes."""

    format: str
    opponent: Any
    observation: Literal["vector", "ids"] = "vector"
    encoder: Callable[[Any], Any] | None = None
    full_state: bool = False
    reward: Callable[[Any, Any, Any], Any] | None = None
    fainted_value: float = 0.0
    hp_value: float = 0.0
    status_value: float = 0.0
    victory_value: float = 1.0
    illegal: Literal["raise", "default", "random"] = "raise"
    max_episode_steps: int | None = None
    slot_by_slot: bool = False
    teams: Any = None
    team_preview: TeamPreview = "choose"
    open_team_sheets: bool = False
    team_weights: Any = None
    report_teams: bool = False
    events: bool = False
    observation_dtype: Any = None

    def __post_init__(self) -> None:
        format_id = with_sheets(self.format, self.open_team_sheets)
        self.sampler = TeamSampler(format_id, self.teams, self.team_preview, any_shape=True)
        self.sides = len(self.sampler.players)
        self.format = self.sampler.format.id
        self.rules = self.sampler.format.rules
        self.slots: int = self.rules.slots
        self.layout = layout_for(self.rules, one_of("observation", self.observation, ("vector", "ids")))
        self.observation_name: str = self.observation  # of the learners' array in `ObservationOutputs`
        if _is_half(self.observation, self.observation_dtype):
            self.layout, self.observation_name = in_half_precision(self.layout), "half_vector"
        for name in ("encoder", "reward"):
            if not (getattr(self, name) is None or callable(getattr(self, name))):
                raise TypeError(f"{name} must be a batched function, not {quoted(getattr(self, name))}")
        self.team_thresholds = team_thresholds(self.sampler, self.team_weights)
        one_of("report_teams", self.report_teams, (False, True))
        one_of("full_state", self.full_state, (False, True))
        one_of("events", self.events, (False, True))
        self.by_slot: bool = one_of("slot_by_slot", self.slot_by_slot, (False, True)) and self.slots > 1
        limit = INDEX_LIMIT if self.max_episode_steps is None else self.max_episode_steps
        self.settings = StepSettings(
            **{name: _finite(name, getattr(self, name)) for name in _REWARD_WEIGHTS},
            step_limit=whole_number("max_episode_steps", limit, 1, INDEX_LIMIT),
            observation_size=self.layout.size,
            learners=self.sides if self.opponent is None else 1,
            illegal=OnIllegal[one_of("illegal", self.illegal, ("raise", "default", "random")).upper()],
            autoreset=Autoreset.SAME_STEP,
            by_slot=self.by_slot,
            has_team_maker=not all(isinstance(source, TeamPool) for source in self.sampler.sources),
        )
        self.players: tuple[int, ...] = (self.sides,) if self.opponent is None else ()  # as an axis
        self.action_count = self.sampler.format.action_count
        self.action_shape = self._slot_axis(self.by_slot)
        self.mask_name = "slot_mask" if self.by_slot else "action_mask"
        self.python_opponents: dict[int, Policy | Chooser] = {}
        self._list_opponents("random" if self.opponent is None else self.opponent)
        is_pool = self.settings.opponents[0].threshold < 1 or isinstance(self.opponent, League)
        can_vary = {"illegal": self.illegal != "raise", "to_act": self.opponent is None, "opponent": is_pool}
        self.info_keys = [name for name, varies in can_vary.items() if varies]

    def _list_opponents(self, opponent: Any) -> None:
        lineup = lineup_of(opponent)
        if isinstance(opponent, League):
            if self.sampler.format.variant.shape.is_wide:
                raise ValueError(f"a league plays singles and doubles, which {self.format} is not")
            self.settings.opponents[0] = OpponentEntry(1.0, PYTHON_PLAYER, False)
            return
        if len(lineup.members) > OPPONENT_LIMIT:
            raise ValueError(f"a pool of opponents holds at most {OPPONENT_LIMIT}, not {len(lineup.members)}")
        thresholds = [*np.cumsum(lineup.shares[:-1]), 1.0]
        for index, member in enumerate(lineup.members):
            self._check_shape(member)
            kind = member if isinstance(member, Baseline) else PYTHON_PLAYER
            self.settings.opponents[index] = OpponentEntry(thresholds[index], kind, self._goes_by_slot(member))
            if not isinstance(member, Baseline):
                self.python_opponents[index] = member

    def _check_shape(self, opponent: SinglePlayer) -> None:
        plays_any = isinstance(opponent, Policy) or opponent in (Baseline.RANDOM, Baseline.MAX_BASE_POWER)
        if self.sampler.format.variant.shape.is_wide and not plays_any:
            raise ValueError(
                f"{self.format} is a {self.sampler.format.game_type} format, in which an opponent is random, "
                "max_base_power or a function of observations"
            )

    def seat_alone(self, policy: Policy) -> None:
        """Has the step write what a league's network reads, as if that were the only opponent."""
        self.python_opponents[0], self.settings.opponents[0].by_slot = policy, self._goes_by_slot(policy)

    def resolved(self, policy: Policy) -> Policy:
        """The policy with whatever it takes from the environment."""
        if not _sees_as_learner(policy):
            return policy
        encoder = partial(self.encoded, xp=np)
        return dataclasses.replace(
            policy, observation=self.observation, encoder=encoder, slot_by_slot=self.by_slot, events=self.events
        )

    def changed(self, name: str, value: Any) -> Self:
        """A copy with one option changed, if battles in progress can go on under it."""
        if name not in _CHANGEABLE:
            raise AttributeError(f"{name} cannot change once an environment is made; {', '.join(_CHANGEABLE)} can")
        if name == "opponent" and (value is None) != (self.opponent is None):
            raise ValueError("the number of learners cannot change once an environment is made")
        return dataclasses.replace(
            self, teams=dict(zip(self.sampler.players, self.sampler.sources, strict=True)), **{name: value}
        )

    def weigh_teams(self, setup: Setup) -> None:
        """The setup then points into these options' arrays."""
        for side in range(self.sides):
            thresholds = self.team_thresholds.get(side)
            setup.pools[side].thresholds = 0 if thresholds is None else thresholds.ctypes.data

    def _goes_by_slot(self, opponent: SinglePlayer) -> bool:
        if _sees_as_learner(opponent):
            return self.by_slot
        return isinstance(opponent, Policy) and bool(opponent.slot_by_slot) and self.slots > 1

    def _reads_events(self, policy: Policy) -> bool:
        return self.events if _sees_as_learner(policy) else policy.events

    def _slot_axis(self, by_slot: bool) -> tuple[int, ...]:
        return () if by_slot or self.slots == 1 else (self.slots,)

    def opponent_action_shape(self, opponent: SinglePlayer) -> tuple[int, ...]:
        return self._slot_axis(self._goes_by_slot(opponent))

    def _observation_shapes(self, form: str, by_slot: bool, players: tuple[int, ...]) -> dict[str, RowShape]:
        layout = layout_for(self.rules, form)
        mask = RowShape((*players, *self._slot_axis(by_slot), self.action_count), bool)
        earlier = RowShape((*players, 2, self.action_count), bool) if self.slots > 2 else mask
        masks = {"slot_mask": mask, "first_action": earlier} if by_slot else {"action_mask": mask}
        return {form: RowShape((*players, layout.size), layout.dtype), **masks}

    def shapes(self, finals: bool) -> dict[str, RowShape]:
        """The arrays that the kernel writes, by their paths in `StepOutputs`."""
        own = self._observation_shapes(self.observation, self.by_slot, self.players)
        own[self.observation_name] = own.pop(self.observation)._replace(dtype=self.layout.dtype)
        if self.full_state:
            own["full_state"] = RowShape((*self.players, layout_for(self.rules, "full").size), np.int16)
        if self.events:
            own["events"] = RowShape((*self.players, layout_for(self.rules, "events").size), np.int16)
        groups = {"now": own, "final": own if finals else {}, "asked": {}}
        for member in self.python_opponents.values():
            if isinstance(member, Policy):
                form = member.observation or self.observation
                groups["asked"] |= self._observation_shapes(form, self._goes_by_slot(member), ())
                if self._reads_events(member):
                    groups["asked"]["events"] = RowShape((layout_for(self.rules, "events").size,), np.int16)
        keeps_events = self.events or "events" in groups["asked"]
        return {
            **({"event_histories": RowShape((size_of(EventHistory),), np.uint8)} if keeps_events else {}),
            **{f"{group}.{name}": shape for group, shapes in groups.items() for name, shape in shapes.items()},
            "reward": RowShape(self.players, np.float32),
            **dict.fromkeys(("illegal", "to_act"), RowShape(self.players, bool)),
            **dict.fromkeys(("terminated", "truncated"), RowShape((), bool)),
            "winner": RowShape((), np.int8),
            "opponent": RowShape((), np.int16),
            **({"teams": RowShape((self.sides,), np.int32)} if self.report_teams else {}),
        }

    def encoded(self, observations: Any, xp: Any) -> Any:
        """What the learners are given. `xp` is numpy or jax.numpy."""
        if observations.dtype != self.layout.dtype:  # an opponent's are written at full precision
            observations = observations.astype(self.layout.dtype)
        return observations if self.encoder is None else _per_seat("encoder", self.encoder, [observations], xp)

    def rewarded(self, before: Any, after: Any, reward: Any, xp: Any) -> Any:
        """The user's own reward."""
        result = _per_seat("reward", self.reward, [before, after, reward], xp)
        if result.shape != reward.shape:
            raise ValueError(
                f"the reward function must give one number a row, not {result.shape[reward.ndim :]} of them"
            )
        return result.astype(np.float32)

    def seen_by(self, policy: Policy, asked: Callable[[str], Any], xp: Any) -> dict[str, Any]:
        """An opponent's observation, from the arrays that `asked` gives by name."""
        values = asked(policy.observation or self.observation)
        seen = {"observation": self.encoded(values, xp) if _sees_as_learner(policy) else values}
        seen |= {"events": asked("events")} if self._reads_events(policy) else {}
        if self._goes_by_slot(policy):
            return seen | {"action_mask": asked("slot_mask"), "first_action": asked("first_action")}
        return seen | {"action_mask": asked("action_mask")}


OPTION_NAMES = tuple(field.name for field in dataclasses.fields(EnvOptions))


def checked_options(given: dict[str, Any]) -> EnvOptions:
    if unknown := [name for name in given if name not in OPTION_NAMES]:
        raise TypeError(f"this environment has no option {quoted(unknown[0])}")
    return EnvOptions(**given)


def _per_seat(name: str, function: Any, arrays: list[Any], xp: Any) -> Any:
    """Calls a user's function with one leading axis, where two players have two. The first array is observations."""
    seats = arrays[0].shape[:-1]
    count = math.prod(seats)
    result = xp.asarray(function(*(array.reshape(count, *array.shape[len(seats) :]) for array in arrays)))
    if result.shape[:1] != (count,) or result.dtype == object:
        raise ValueError(f"the {name} function was given {count} rows, but gave {result.dtype} of shape {result.shape}")
    return result.reshape(*seats, *result.shape[1:])


def _sees_as_learner(member: SinglePlayer) -> bool:
    """Whether an opponent is given just what the learner is, as a frozen copy of the learner needs."""
    return isinstance(member, Policy) and member.observation is None
