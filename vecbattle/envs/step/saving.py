"""Saved episodes: what an environment's pickle and `JaxEnv.dump` hold. Like a saved batch, it holds no structs.

Version 1 is `MAGIC`, a version byte, the SHA-256 of the rest, a line of JSON, a `_ROW` for each row, and a saved batch.
What the players have seen, the opponent and the rewards so far all follow from these.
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
from vecbattle.envs.step.state import CHOSEN, Episode
from vecbattle.jit import Array, array, as_numpy, copy

MAGIC = b"vecbattle episodes\n"
VERSION = 1
_BODY = len(MAGIC) + 1 + 32
# `slots` counts, for each player, the `actions` that it has chosen towards its next decision.
_ROW = np.dtype([("seed", "<i8"), ("index", "<i8"), ("steps", "<i8"), ("slots", "u1", 2), ("actions", "<i2", (2, 2))])


class SavedEpisodes(NamedTuple):
    """Each row is ready for `resume`."""

    store: Store
    episodes: Array[Episode]
    header: dict[str, Any]


def dump(store: Store, episodes: Array[Episode], header: dict[str, Any]) -> bytes:
    rows, source = np.zeros(store.count, _ROW), as_numpy(episodes)
    for name in ("seed", "index", "steps"):
        rows[name] = source[name]
    rows["slots"] = source["seats"]["slot"] * source["seats"]["by_slot"]
    rows["actions"] = [
        [[action_in(seat.decision, slot) for slot in range(2)] for seat in row.seats] for row in episodes
    ]
    body = json.dumps({**header, "count": store.count}).encode() + b"\n" + rows.tobytes() + saving.dump(store)
    return MAGIC + bytes([VERSION]) + hashlib.sha256(body).digest() + body


def _checked_body(data: bytes) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"expected the bytes that dump gave, not {type(data).__name__}")
    if not (data := bytes(data)).startswith(MAGIC):
        raise ValueError("this is not a saved environment state")
    if len(data) > len(MAGIC) and (version := data[len(MAGIC)]) != VERSION:
        raise ValueError(f"the state was saved in format {version}, which needs another version of vecbattle")
    if hashlib.sha256(data[_BODY:]).digest() != data[len(MAGIC) + 1 : _BODY]:
        raise ValueError("the saved state is damaged or cut short")
    return data[_BODY:]


def load(data: bytes, threads: int | None = None, makers: dict[str, Any] | None = None) -> SavedEpisodes:
    """`makers` has the team makers, by side, which the data cannot hold."""
    line, _, rest = _checked_body(data).partition(b"\n")
    header = json.loads(line)
    rows = np.frombuffer(rest, _ROW, header["count"])
    store = saving.restore(rest[rows.nbytes :], thread_count(threads), makers or None)
    if store.count != len(rows):
        raise ValueError("the saved state is damaged")
    episodes = array(Episode, store.count)
    target = as_numpy(episodes)
    target["seed"], target["seats"]["slot"] = rows["seed"], rows["slots"].clip(0, CHOSEN)
    target["index"], target["steps"] = rows["index"].clip(0), rows["steps"].clip(0, INDEX_LIMIT)
    for row, (episode, actions) in enumerate(zip(episodes, rows["actions"].tolist(), strict=True)):
        copy(episode.views, RowReplay(store, row).catch_up().views)
        episode.views.public.detailed = False
        for seat, chosen in zip(episode.seats, actions, strict=True):
            seat.decision = paired(*chosen)
    return SavedEpisodes(store, episodes, header)
