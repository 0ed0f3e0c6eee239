"""Turns a JAX state's rows into a batch with its episodes, to be printed or saved, and back."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.history import CAPACITY
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.sampling import TeamSampler
from vecbattle.batch.store import Store
from vecbattle.envs.step import saving
from vecbattle.envs.step.state import Episode
from vecbattle.envs.xla.rows import (
    ARCHIVE_SIZE,
    MESSAGES,
    OVERFLOWED,
    ROW_STRIDE,
    Failure,
    JaxConfig,
    JaxRow,
    signature,
)
from vecbattle.jit import Array, array, as_numpy, copy


def as_batch(sampler: TeamSampler, config: JaxConfig, cells: NDArray[Any]) -> tuple[Store, Array[Episode], list[int]]:
    """Also lists the rows that have outgrown their archives. Each of those is put back to its first turn."""
    store, episodes, too_long = Store(sampler, len(cells), 0, 0, 1), array(Episode, len(cells)), []
    for place, row in enumerate(map(JaxRow.from_buffer_copy, np.ascontiguousarray(cells))):
        in_bounds = 0 <= row.history.length <= CAPACITY and OVERFLOWED <= row.history.archive <= ARCHIVE_SIZE
        if row.signature != signature(config, row) or not in_bounds:
            raise ValueError(MESSAGES[Failure.FOREIGN_STATE] + str(place))
        history, battle = store.history(place), row.battle
        copy(history, row.history)
        copy(episodes[place], row.episode)
        if history.archive == OVERFLOWED:
            too_long.append(place)
            history.length = history.archive = 0
            episodes[place] = Episode(seed=row.episode.seed, index=row.episode.index)
            battle = RowReplay(store, place).battle
        elif history.archive:
            history.archive = store.archive(bytes(row.archive)[: history.archive])
        copy(store.battle(place), battle)
    return store, episodes, too_long


def dump(sampler: TeamSampler, config: JaxConfig, cells: NDArray[Any], opponent_states: list[Any]) -> bytes:
    store, episodes, too_long = as_batch(sampler, config, cells.reshape(-1, cells.shape[-1]))
    if too_long:
        message = f"battles {too_long} are longer than a state can remember, so they are stored at their first turn"
        warnings.warn(message, stacklevel=3)
    return saving.dump(store, episodes, {"shape": cells.shape[:-1], "opponent_states": opponent_states})


def _described(sampler: TeamSampler, count: int) -> dict[str, Any]:
    teams = [getattr(source, "digest", "")[:8] for source in sampler.sources]
    return {"format": sampler.format.id, "num_envs": count, "team_preview": sampler.skips_preview, "teams": teams}


def load(sampler: TeamSampler, config: JaxConfig, count: int, data: bytes) -> tuple[NDArray[np.uint32], list[Any]]:
    """Rows for `Operation.RESUME`, and the opponents' states."""
    store, episodes, header = saving.load(data)
    saved, own = _described(store.sampler, header["shape"][-1]), _described(sampler, count)
    if differences := [name for name in own if own[name] != saved[name]]:
        raise ValueError(
            f"the state is of {saved['num_envs']} battles of {saved['format']}, and was saved by an environment "
            f"that differs from this one in {' and '.join(differences)}"
        )
    cells = np.zeros((store.count, ROW_STRIDE // 4), np.uint32)
    for place, row in enumerate(map(JaxRow.from_buffer, cells)):
        copy(row.battle, store.battle(place))
        copy(row.episode, episodes[place])
        copy(history := row.history, store.history(place))
        earlier, later = np.split(np.frombuffer(store.history_data(place), np.uint8), [ARCHIVE_SIZE])
        as_numpy(row.archive)[: len(earlier)], as_numpy(history.data)[: len(later)] = earlier, later
        history.archive, history.length, history.original = len(earlier), len(later), 0
        row.signature = signature(config, row)
    return cells.reshape(*header["shape"], -1), header.get("opponent_states", [])
