"""Saved batches. A file holds histories, never structs, and loading plays them again.

Version 1 is `MAGIC`, a version byte, the SHA-256 of the rest, and then one zlib stream: a line of JSON, a `_ROW` for
each row, and all the rows' words. Numbers are little-endian.
"""

import hashlib
import json
import os
import zlib
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch import kernels
from vecbattle.batch.checks import INDEX_LIMIT, PLAYERS, checked_seed, whole_number
from vecbattle.batch.sampling import TeamSampler, TeamSource, checked_pool, is_by_side
from vecbattle.batch.store import Store
from vecbattle.dex.formats import find_format
from vecbattle.teams import TeamError, team_from_json, team_to_json
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE
from vecbattle.teams.pools import TeamPool, named_pool

MAGIC = b"vecbattle batch\n"
VERSION = 1
_DIGEST_SIZE = 32
_SIZE_LIMIT = 2**31  # of the unpacked data; over five million battles
_ROW = np.dtype(
    [
        ("episode", "<i8"),
        ("action_seed", "<i8"),
        ("seed", "<i8"),
        ("fingerprint", "<i8"),
        ("length", "<u4"),
        ("pools", "<u4", 2),
        ("teams", "<u4", 2),
    ]
)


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
    histories, words = store.histories, [store.words(row) for row in range(store.count)]
    rows = np.zeros(store.count, _ROW)
    rows["episode"], rows["action_seed"], rows["fingerprint"] = (
        histories["episode"],
        histories["action_seed"],
        _fingerprints(store),
    )
    rows["seed"], rows["teams"] = histories["origin"]["seed"], histories["origin"]["teams"]
    rows["length"] = [len(each) // 4 for each in words]
    keys, places = np.unique(histories["pools"].ravel(), return_inverse=True)
    rows["pools"] = np.array([number(store.pools[key]) for key in keys.tolist()])[places].reshape(-1, 2)
    header = {
        "format": store.sampler.format.id,
        "team_preview": store.sampler.team_preview,
        "count": store.count,
        "seed": store.seed % 2**64,
        "first_index": store.batch.first_index,
        "sources": sources,
        "pools": [_pool_entry(pool) for _, pool in pools.values()],
    }
    steps = np.frombuffer(b"".join(words), np.uint32).astype("<u4")
    packed = zlib.compress(json.dumps(header).encode() + b"\n" + rows.tobytes() + steps.tobytes(), 1)
    return MAGIC + bytes([VERSION]) + hashlib.sha256(packed).digest() + packed


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(MAGIC):
        raise ValueError("this is not a saved batch")
    version, digest = data[len(MAGIC) : len(MAGIC) + 1], data[len(MAGIC) + 1 :][:_DIGEST_SIZE]
    if version and version[0] != VERSION:
        raise ValueError(f"the batch was saved in format {version[0]}, which needs another version of vecbattle")
    packed = data[len(MAGIC) + 1 + _DIGEST_SIZE :]
    if hashlib.sha256(packed).digest() != digest:
        raise ValueError("the saved batch is damaged or cut short")
    return packed


def _read_pool(format_id: str, entry: dict[str, Any]) -> TeamPool:
    if "name" not in entry:
        pool = TeamPool.from_teams(map(team_from_json, entry["teams"]), max_level=find_format(format_id).max_level)
    elif (pool := named_pool(entry["name"])).digest != entry["digest"]:
        raise ValueError(f"its pool {pool.name} has other teams than the one installed")
    return checked_pool(format_id, pool)


def _missing_maker() -> NoReturn:
    raise TeamError("this batch drew its teams from a callable, which a file cannot hold; give `load` its `teams=`")


def _place_teams(store: Store, rows: NDArray[np.void], pools: list[TeamPool]) -> list[NDArray[np.void]]:
    """Notes where each row's teams are, and returns their builds."""
    builds = [np.zeros((store.count, TEAM_SIZE), BUILD_DTYPE) for _ in PLAYERS]
    for player in range(len(PLAYERS)):
        order = np.argsort(rows["pools"][:, player])
        numbers, starts = np.unique(rows["pools"][order, player], return_index=True)
        for number, users in zip(numbers.tolist(), np.split(order, starts[1:]), strict=True):
            pool = pools[number]
            builds[player][users] = pool.builds[pool.teams[rows["teams"][users, player]]]
            store.pools[pool.key], store.histories["pools"][users, player] = pool, pool.key
    return builds


def _replay(store: Store, rows: NDArray[np.void], words: NDArray[np.uint32], pools: list[TeamPool]) -> None:
    bounds = np.concatenate([[0], np.cumsum(rows["length"], dtype=np.int64)])
    if bounds[-1] != len(words):
        raise ValueError("its histories have the wrong length")
    histories = store.histories
    histories["episode"], histories["action_seed"] = rows["episode"].clip(0, INDEX_LIMIT), rows["action_seed"]
    histories["origin"]["seed"], histories["origin"]["teams"] = rows["seed"], rows["teams"]
    sampled = store.sampler.with_teams(_place_teams(store, rows, pools))
    misfits = [row for row in store.run(kernels.replay_rows, store.count, sampled.setup, words, bounds) if row >= 0]
    if misfits := misfits or np.flatnonzero(_fingerprints(store) != rows["fingerprint"]).tolist():
        raise ValueError(f"battle {misfits[0]} plays differently here; load it with the version that saved it")
    store.batch.needs_attention, store.batch.fault = False, 0
    histories["archive"] = [store.archive(each.tobytes()) for each in np.split(words, bounds[1:-1])]


def restore(data: bytes, threads: int, teams: Any = None) -> Store:
    """`teams` takes the place of the saved ones for battles yet to start; given by side, only on the sides named."""
    packed = _unpacked(data)
    try:
        line, _, body = zlib.decompressobj().decompress(packed, _SIZE_LIMIT).partition(b"\n")
        header = json.loads(line)
        count = whole_number("the count", header["count"], 1, len(body) // _ROW.itemsize)
        rows = np.frombuffer(body, _ROW, count)
        words = np.frombuffer(body, "<u4", offset=rows.nbytes).astype(np.uint32)
        pools = [_read_pool(header["format"], entry) for entry in header["pools"]]
        sources: list[TeamSource] = [_missing_maker if place is None else pools[place] for place in header["sources"]]
        saved = dict(zip(PLAYERS, sources, strict=True))
        sampler = TeamSampler(header["format"], saved, header["team_preview"])
        seed, first_index = (
            checked_seed(header["seed"]),
            whole_number("an index", header["first_index"], 0, INDEX_LIMIT),
        )
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error) as error:
        raise ValueError(f"the saved batch cannot be read: {error}") from None
    if teams is not None:
        sampler = TeamSampler(
            sampler.format.id, {**saved, **teams} if is_by_side(teams) else teams, sampler.team_preview
        )
    store = Store(sampler, count, seed, first_index, threads)
    try:
        _replay(store, rows, words, pools)
    except (ValueError, IndexError) as error:
        raise ValueError(f"the saved batch cannot be read: {error}") from None
    return store


def write(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device is not to be replaced
        return
    draft = path.resolve().with_name(f".{os.urandom(8).hex()}.partial")
    try:
        draft.write_bytes(data)
        draft.replace(path.resolve())
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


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
