"""Saved episodes: what an environment's pickle and `JaxEnv.dump` hold. Like a saved batch, it holds no structs.

Version 1 is `MAGIC`, a version byte, the SHA-256 of the rest, a line of JSON, a record for each row, and a saved batch.
What the players have seen, the opponent and the rewards so far all follow from these.

Version 2 is written for the wide shapes. Its JSON also has `seats`: the players in a row, and the actions of each.
"""

import hashlib
import json
from typing import Any, NamedTuple

import numpy as np

from vecbattle.actions.numbering import action_in, paired
from vecbattle.batch import saving
from vecbattle.batch.checks import INDEX_LIMIT
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.store import Store
from vecbattle.batch.threads import thread_count
from vecbattle.envs.step.state import Episode
from vecbattle.jit import Array, array, as_numpy, copy, sized

MAGIC = b"vecbattle episodes\n"
VERSION = 2
_NARROW_SEATS = (2, 2)
_BODY = len(MAGIC) + 1 + 32


def _record(players: int, actions: int) -> np.dtype[Any]:
    """`slots` counts, for each player, the `actions` that it has chosen towards its next decision."""
    counters = [(name, "<i8") for name in ("seed", "index", "steps")]
    return np.dtype([*counters, ("slots", "u1", players), ("actions", "<i2", (players, actions))])


class SavedEpisodes(NamedTuple):
    """Each row is ready for `resume`."""

    store: Store
    episodes: Array[Episode]
    header: dict[str, Any]


def dump(store: Store, episodes: Array[Episode], header: dict[str, Any]) -> bytes:
    seats = store.sides, max(2, store.batch.slots)
    version, header = (1, header) if seats == _NARROW_SEATS else (VERSION, {**header, "seats": seats})
    rows, source = np.zeros(store.count, _record(*seats)), as_numpy(episodes)
    for name in ("seed", "index", "steps"):
        rows[name] = source[name]
    rows["slots"] = source["seats"]["slot"] * source["seats"]["by_slot"]
    rows["actions"] = [
        [[action_in(seat.decision, slot) for slot in range(seats[1])] for seat in row.seats] for row in episodes
    ]
    body = json.dumps({**header, "count": store.count}).encode() + b"\n" + rows.tobytes() + saving.dump(store)
    return MAGIC + bytes([version]) + hashlib.sha256(body).digest() + body


def _checked_body(data: bytes) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"expected the bytes that dump gave, not {type(data).__name__}")
    if not (data := bytes(data)).startswith(MAGIC):
        raise ValueError("this is not a saved environment state")
    if len(data) > len(MAGIC) and not 1 <= (version := data[len(MAGIC)]) <= VERSION:
        raise ValueError(f"the state was saved in format {version}, which needs another version of vecbattle")
    if hashlib.sha256(data[_BODY:]).digest() != data[len(MAGIC) + 1 : _BODY]:
        raise ValueError("the saved state is damaged or cut short")
    return data[_BODY:]


def load(data: bytes, threads: int | None = None, makers: dict[str, Any] | None = None) -> SavedEpisodes:
    """`makers` has the team makers, by side, which the data cannot hold."""
    line, _, rest = _checked_body(data).partition(b"\n")
    header = json.loads(line)
    seats = tuple(header.get("seats", _NARROW_SEATS))
    rows = np.frombuffer(rest, _record(*seats), header["count"])
    store = saving.restore(rest[rows.nbytes :], thread_count(threads), makers or None)
    if store.count != len(rows) or seats != (store.sides, max(2, store.batch.slots)):
        raise ValueError("the saved state is damaged")
    episodes = array(sized(Episode, store.sampler.format.variant), store.count)
    target = as_numpy(episodes)
    target["seed"], target["seats"]["slot"] = rows["seed"], rows["slots"].clip(0, seats[1])
    target["index"], target["steps"] = rows["index"].clip(0), rows["steps"].clip(0, INDEX_LIMIT)
    for row, (episode, actions) in enumerate(zip(episodes, rows["actions"].tolist(), strict=True)):
        copy(episode.views, RowReplay(store, row).catch_up().views)
        episode.views.public.detailed = False
        for seat, chosen in zip(episode.seats, actions, strict=True):
            seat.decision = paired(*chosen)
    return SavedEpisodes(store, episodes, header)
