"""The Gymnasium environment "vecbattle/Red-v0"."""

import os
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import whole_number
from vecbattle.red import addresses, names
from vecbattle.red.battle import is_in_battle
from vecbattle.red.console import KEYS
from vecbattle.red.game import Game
from vecbattle.red.memory import read_money
from vecbattle.red.milestones import BADGES, MILESTONES, read_badges, read_milestones, score_of
from vecbattle.red.party import PARTY_SIZE, party_records
from vecbattle.red.screenshots import HEIGHT, WIDTH
from vecbattle.red.states import StateSource, state_bytes

Observation = dict[str, NDArray[Any]]
_EVENT_COUNT = 8 * (addresses.EVENTS.stop - addresses.EVENTS.start)
_KINDS = ("both", "screen", "memory")


def _spaces(observation: str) -> dict[str, spaces.Space[Any]]:
    screen: dict[str, spaces.Space[Any]] = {"screen": spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8)}
    memory: dict[str, spaces.Space[Any]] = {
        "position": spaces.Box(0, 255, (4,), np.int32),
        "party": spaces.Box(0, 2**16 - 1, (PARTY_SIZE, 5), np.int32),
        "money": spaces.Box(0, 999_999, (1,), np.int32),
        "in_battle": spaces.MultiBinary(1),
        "badges": spaces.MultiBinary(len(BADGES)),
        "events": spaces.MultiBinary(_EVENT_COUNT),
    }
    return {"screen": screen, "memory": memory, "both": screen | memory}[observation]


def _bits(flags: bytes) -> NDArray[np.int8]:
    return np.unpackbits(np.frombuffer(flags, np.uint8), bitorder="little").astype(np.int8)


def _from_memory(memory: bytes) -> Observation:
    party = np.zeros((PARTY_SIZE, 5), np.int32)
    for slot, record in enumerate(party_records(memory)):
        party[slot] = (
            record.species,
            record.level,
            record.hp,
            record.max_hp,
            record.status & 0x78 | bool(record.status & 7),
        )
    facing = memory[addresses.FACING] >> 2 & 3
    return {
        "position": np.array([memory[addresses.MAP], memory[addresses.X], memory[addresses.Y], facing], np.int32),
        "party": party,
        "money": np.array([read_money(memory)], np.int32),
        "in_battle": np.array([is_in_battle(memory)], np.int8),
        "badges": _bits(memory[addresses.BADGES : addresses.BADGES + 1]),
        "events": _bits(memory[addresses.EVENTS]),
    }


class RedEnv(gymnasium.Env[Observation, np.int64]):
    """An action is an index into `KEYS`, or 8 for no key. The reward is the score that a step adds."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 3}  # noqa: RUF012

    def __init__(
        self,
        rom: str | os.PathLike[str],
        state: StateSource | None = None,
        *,
        observation: str = "both",
        goal: str = MILESTONES[-1],
        max_steps: int = 20_480,
        hold_frames: int = 8,
        release_frames: int = 16,
        render_mode: str | None = None,
    ) -> None:
        for name, value, choices in (
            ("observation", observation, _KINDS),
            ("goal", goal, (*MILESTONES, *BADGES)),
            ("render_mode", render_mode, (None, "rgb_array")),
        ):
            if value not in choices:
                raise ValueError(f"{name} is one of {', '.join(map(str, choices))}, not {quoted(value)}")
        self._max_steps = whole_number("max_steps", max_steps, 1, 2**63)
        self.game = Game(rom, state, hold_frames=hold_frames, release_frames=release_frames)
        self._start = self.game.save() if state is None else state_bytes(state)
        self._kind, self._goal, self._frames = observation, goal, hold_frames + release_frames
        self._badges: set[str] = set()
        self._milestones: set[str] = set()
        self._steps = 0
        self.render_mode = render_mode
        self.observation_space = spaces.Dict(_spaces(observation))
        self.action_space = spaces.Discrete(len(KEYS) + 1)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The game has no luck but its state's, so the seed changes nothing. `options["state"]` is another start."""
        super().reset(seed=seed)
        self.game.load((options or {}).get("state", self._start))
        self._badges, self._milestones, self._steps = set(), set(), 0
        return self._look()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        number = whole_number("an action", np.asarray(action).tolist(), 0, len(KEYS))
        if number < len(KEYS):
            self.game.press(KEYS[number])
        else:
            self.game.wait(self._frames)
        self._steps += 1
        score, had_goal = score_of(self._badges, self._milestones), self._has_goal()
        seen, info = self._look()
        return seen, info["score"] - score, self._has_goal() and not had_goal, self._steps >= self._max_steps, info

    def render(self) -> Any:
        return self.game.screen() if self.render_mode else None

    def close(self) -> None:
        self.game.close()

    def _has_goal(self) -> bool:
        return self._goal in self._badges or self._goal in self._milestones

    def _look(self) -> tuple[Observation, dict[str, Any]]:
        memory = self.game.memory()
        self._badges.update(read_badges(memory))
        self._milestones.update(read_milestones(memory))
        seen = {} if self._kind == "screen" else _from_memory(memory)
        if self._kind != "memory":
            seen["screen"] = self.game.screen()
        return seen, {"score": score_of(self._badges, self._milestones), "location": names.MAPS[memory[addresses.MAP]]}
