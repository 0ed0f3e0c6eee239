"""Saved batches. A file holds histories, never structs, and loading plays them again.

A file is `MAGIC`, a version byte, the SHA-256 of the rest, and then one zlib stream. That holds a line of JSON, a
record for each row, all the rows' histories, and then their originals (`History.original`). Numbers are little-endian.

Version 1 has two sides and no originals, and its histories are 32-bit words, which is also what its lengths count.
"""

import hashlib
import json
import warnings
import zlib
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch import kernels
from vecbattle.batch.checks import ALL_PLAYERS, INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.history import from_version_1
from vecbattle.batch.replaying import replay_rows
from vecbattle.batch.sampling import TeamSampler, TeamSource, checked_pool, is_by_side
from vecbattle.batch.store import Store
from vecbattle.dex.formats import find_format
from vecbattle.teams import TeamError, team_from_json, team_to_json
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE
from vecbattle.teams.pools import TeamPool, named_pool

MAGIC = b"vecbattle batch\n"
VERSION = 2
_DIGEST_SIZE = 32
_SIZE_LIMIT = 2**31  # of the unpacked data; over five million battles
_MOST_NAMED = 50  # rows, in a warning


def _row_type(version: int, sides: int) -> np.dtype[np.void]:
    fields: list[Any] = [(name, "<i8") for name in ("episode", "action_seed", "seed", "fingerprint")]
    fields += [("length", "<u4"), ("pools", "<u4", sides), ("teams", "<u4", sides)]
    return np.dtype(fields + [("original_length", "<u4")] * (version > 1))


def _fingerprints(store: Store) -> NDArray[np.int64]:
    values = np.zeros(store.count, np.int64)
    kernels.fingerprint_rows(store.batch, values, store.count)
    return values


def _pool_entry(pool: TeamPool) -> dict[str, Any]:
    if pool.name:
        return {"name": pool.name, "digest": pool.digest}
    return {"teams": [json.loads(team_to_json(pool.team(index))) for index in range(len(pool))]}


def dump(store: Store) -> bytes:
    pools: dict[str, tuple[int, TeamPool]] = {}

    def number(pool: TeamPool) -> int:
        return pools.setdefault(pool.digest, (len(pools), pool))[0]

    sources = [number(source) if isinstance(source, TeamPool) else None for source in store.sampler.sources]
    histories, data = store.histories, [store.history_data(row) for row in range(store.count)]
    originals = [store.archives.get(key, b"") for key in histories["original"].tolist()]
    rows = np.zeros(store.count, _row_type(VERSION, store.sides))
    rows["episode"], rows["action_seed"] = histories["episode"], histories["action_seed"]
    rows["seed"], rows["teams"] = histories["origin"]["seed"], histories["origin"]["teams"][:, : store.sides]
    rows["length"], rows["original_length"] = list(map(len, data)), list(map(len, originals))
    rows["fingerprint"] = _fingerprints(store)
    keys, places = np.unique(histories["pools"][:, : store.sides].ravel(), return_inverse=True)
    rows["pools"] = np.array([number(store.pools[key]) for key in keys.tolist()])[places].reshape(-1, store.sides)
    header = {
        "format": store.sampler.format.id,
        "team_preview": store.sampler.team_preview,
        "sides": store.sides,
        "slots": store.batch.slots,
        "count": store.count,
        "seed": store.seed % 2**64,
        "first_index": store.batch.first_index,
        "sources": sources,
        "pools": [_pool_entry(pool) for _, pool in pools.values()],
    }
    packed = zlib.compress(b"".join([json.dumps(header).encode(), b"\n", rows.tobytes(), *data, *originals]), 1)
    return MAGIC + bytes([VERSION]) + hashlib.sha256(packed).digest() + packed


def _unpacked(data: bytes) -> tuple[int, bytes]:
    if not data.startswith(MAGIC):
        raise ValueError("this is not a saved batch")
    version, digest = data[len(MAGIC) : len(MAGIC) + 1], data[len(MAGIC) + 1 :][:_DIGEST_SIZE]
    if version and not 1 <= version[0] <= VERSION:
        raise ValueError(f"the batch was saved in format {version[0]}, which needs another version of vecbattle")
    packed = data[len(MAGIC) + 1 + _DIGEST_SIZE :]
    if hashlib.sha256(packed).digest() != digest:
        raise ValueError("the saved batch is damaged or cut short")
    return version[0], packed


def _read_pool(format_id: str, entry: dict[str, Any]) -> TeamPool:
    if "name" not in entry:
        pool = TeamPool.from_teams(
            map(team_from_json, entry["teams"]), max_level=find_format(format_id, any_shape=True).max_level
        )
    elif (pool := named_pool(entry["name"])).digest != entry["digest"]:
        raise ValueError(f"its pool {pool.name} has other teams than the one installed")
    return checked_pool(format_id, pool)


def _missing_maker() -> NoReturn:
    raise TeamError("this batch drew its teams from a callable, which a file cannot hold; give `load` its `teams=`")


def _place_teams(store: Store, rows: NDArray[np.void], pools: list[TeamPool]) -> list[NDArray[np.void]]:
    """Notes where each row's teams are, and returns their builds."""
    builds = [np.zeros((store.count, TEAM_SIZE), BUILD_DTYPE) for _ in range(store.sides)]
    for player in range(store.sides):
        order = np.argsort(rows["pools"][:, player])
        numbers, starts = np.unique(rows["pools"][order, player], return_index=True)
        for number, users in zip(numbers.tolist(), np.split(order, starts[1:]), strict=True):
            pool = pools[number]
            builds[player][users] = pool.builds[pool.teams[rows["teams"][users, player]]]
            store.pools[pool.key], store.histories["pools"][users, player] = pool, pool.key
    return builds


def _split(data: bytes, lengths: NDArray[Any]) -> list[bytes]:
    bounds = [0, *np.cumsum(lengths, dtype=np.int64).tolist()]
    if bounds[-1] != len(data):
        raise ValueError("its histories have the wrong length")
    return [data[start:stop] for start, stop in pairwise(bounds)]


def _read_rows(version: int, header: dict[str, Any], body: bytes) -> tuple[NDArray[np.void], list[bytes], list[bytes]]:
    """The rows' records, their histories and their originals."""
    found = find_format(header["format"], any_shape=version > 1)
    sides, slots = found.variant.shape.sides, found.rules.slots
    row_type = _row_type(version, sides)
    count = whole_number("the count", header["count"], 1, len(body) // row_type.itemsize)
    rows = np.frombuffer(body, row_type, count)
    if version == 1:
        words = _split(body[rows.nbytes :], 4 * rows["length"].astype(np.int64))
        return rows, [from_version_1(each, slots) for each in words], [b""] * count
    if (header["sides"], header["slots"]) != (sides, slots):
        raise ValueError("its numbers of sides and slots are not those of its format")
    parts = _split(body[rows.nbytes :], np.concatenate([rows["length"], rows["original_length"]]))
    return rows, parts[:count], parts[count:]


def _replay(store: Store, rows: NDArray[np.void], saved: list[bytes], pools: list[TeamPool]) -> list[int]:
    """Plays each row as far as its history is legal. Returns the rows that do not end as they were saved."""
    histories, data = store.histories, b"".join(saved)
    histories["episode"], histories["action_seed"] = rows["episode"].clip(0, INDEX_LIMIT), rows["action_seed"]
    histories["origin"]["seed"], histories["origin"]["teams"][:, : store.sides] = rows["seed"], rows["teams"]
    sampled = store.sampler.with_teams(_place_teams(store, rows, pools))
    bounds, played = np.cumsum([0, *map(len, saved)], dtype=np.int64), np.zeros(store.count, np.int64)
    store.run(replay_rows, store.count, sampled.setup, np.frombuffer(data, np.uint8), bounds, played)
    store.batch.needs_attention, store.batch.fault = False, 0
    histories["archive"] = [store.archive(data[start:stop]) for start, stop in zip(bounds[:-1], played, strict=True)]
    changed: list[int] = np.flatnonzero((played < bounds[1:]) | (_fingerprints(store) != rows["fingerprint"])).tolist()
    return changed


def _warn_of(changed: list[int], count: int) -> None:
    more = f" and {len(changed) - _MOST_NAMED:,} more" * (len(changed) > _MOST_NAMED)
    warnings.warn(
        f"{len(changed):,} of {count:,} saved battles play differently in this version of vecbattle: "
        f"row{'s' * (len(changed) > 1)} {', '.join(map(str, changed[:_MOST_NAMED]))}{more}. Each was played as far as "
        "its choices are legal, and `saved_choices()` gives all of them. The other rows are as they were saved.",
        stacklevel=5,
    )


def restore(data: bytes, threads: int, teams: Any = None) -> Store:
    """`teams` takes the place of the saved ones for battles yet to start; given by side, only on the sides named."""
    version, packed = _unpacked(data)
    try:
        line, _, body = zlib.decompressobj().decompress(packed, _SIZE_LIMIT).partition(b"\n")
        header = json.loads(line)
        rows, histories, originals = _read_rows(version, header, body)
        pools = [_read_pool(header["format"], entry) for entry in header["pools"]]
        sources: list[TeamSource] = [_missing_maker if place is None else pools[place] for place in header["sources"]]
        saved = dict(zip(ALL_PLAYERS[: rows["teams"].shape[1]], sources, strict=True))
        sampler = TeamSampler(header["format"], saved, header["team_preview"], any_shape=True)
        seed, first_index = (
            checked_seed(header["seed"]),
            whole_number("an index", header["first_index"], 0, INDEX_LIMIT),
        )
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error) as error:
        raise ValueError(f"the saved batch cannot be read: {error}") from None
    if teams is not None:
        sampler = TeamSampler(
            sampler.format.id, {**saved, **teams} if is_by_side(teams) else teams, sampler.team_preview, any_shape=True
        )
    store = Store(sampler, len(rows), seed, first_index, threads)
    try:
        changed = _replay(store, rows, histories, pools)
    except (ValueError, IndexError) as error:
        raise ValueError(f"the saved batch cannot be read: {error}") from None
    for row in changed:
        originals[row] = histories[row]
    store.histories["original"] = list(map(store.archive, originals))
    if changed:
        _warn_of(changed, store.count)
    return store


def read(path: Path, threads: int, teams: Any) -> Store:
    with path.open("rb") as file:
        start = file.read(len(MAGIC))
        data = start + file.read() if start == MAGIC else start
    try:
        return restore(data, threads, teams)
    except TeamError:
        raise
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
