"""A dataset on disk: a folder for each format, with Parquet files that each hold whole battles.

A file's metadata has, under the key `vecbattle`, a JSON header and the fingerprints of the sources that went into it.
A file appears only once it is whole, so the files themselves say what has been done.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.datasets.battles import ConvertedBattle
from vecbattle.datasets.rows import Contents, Doubt
from vecbattle.dex.formats import Format
from vecbattle.dex.ids import to_id
from vecbattle.observations.layouts import layout_for

VERSION = 1
PART_ROWS = 16_384  # a file ends with the battle that takes it past this
_KEY = b"vecbattle"


class Header(NamedTuple):
    version: int
    format: str
    observation: str
    layout: str
    layout_version: int
    events_version: int  # 0 without events

    @property
    def contents(self) -> Contents:
        return Contents(self.observation, self.events_version > 0)


class Part(NamedTuple):
    path: Path
    header: Header
    rows: int
    sources: list[str]


def arrow() -> tuple[Any, Any]:
    """pyarrow and its Parquet module. They load on first use, so that `from vecbattle import *` needs no extra."""
    try:
        import pyarrow.parquet
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("this needs the datasets extra: pip install 'vecbattle[datasets]'") from error
    return pyarrow, pyarrow.parquet


def fingerprint(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def _read_part(path: Path) -> Part:
    pa, pq = arrow()
    try:
        metadata = pq.read_metadata(path)
        fields = json.loads(metadata.metadata[_KEY])
        version, sources = fields["version"], fields.pop("sources")
        if version == VERSION:
            return Part(path, Header(**fields), metadata.num_rows, sources)
    except (pa.ArrowInvalid, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} is damaged, or is not part of a vecbattle dataset") from None
    raise ValueError(f"{path} is of version {version}, which needs a later vecbattle")


def parts_in(folder: Path) -> Iterator[Part]:
    """Of a dataset's folder, or of one format's."""
    return map(_read_part, sorted([*folder.glob("part-*.parquet"), *folder.glob("*/part-*.parquet")]))


def read_columns(part: Part) -> dict[str, NDArray[Any]]:
    """A list becomes a row of a matrix, and text becomes objects."""
    pa, pq = arrow()
    with pq.ParquetFile(part.path, read_dictionary=["battle", "name"]) as file:
        table, arrays = file.read(), {}
    for name in table.column_names:
        column = table[name].combine_chunks()
        if pa.types.is_dictionary(column.type):
            arrays[name] = np.array(column.dictionary.to_pylist(), object)[column.indices.to_numpy()]
        elif pa.types.is_fixed_size_list(column.type):
            arrays[name] = column.flatten().to_numpy(zero_copy_only=False).reshape(-1, column.type.list_size)
        else:
            arrays[name] = column.to_numpy()
    return arrays


def _column(values: NDArray[Any]) -> Any:
    pa, _ = arrow()
    flat = pa.array(values.reshape(-1))
    if values.ndim == 1:
        return flat
    return pa.FixedSizeListArray.from_arrays(flat, type=pa.list_(pa.field("item", flat.type, False), values.shape[1]))


def _table(battles: list[ConvertedBattle]) -> Any:
    pa, _ = arrow()
    columns = {name: np.concatenate([each.columns[name] for each in battles]) for name in battles[0].columns}
    numbers = np.repeat(np.arange(len(battles)), [len(each.columns["player"]) for each in battles])
    arrays = {
        "battle": pa.array([each.id for each in battles]).take(numbers),
        "name": pa.array([name for each in battles for name in each.names]).take(2 * numbers + columns["player"]),
        **{name: _column(values) for name, values in columns.items()},
    }
    return pa.table(arrays, pa.schema([pa.field(name, values.type, False) for name, values in arrays.items()]))


class PartWriter:
    """Gathers battles, and writes each format's when there are enough. `counts` are of what it has written."""

    def __init__(self, folder: Path, contents: Contents) -> None:
        self._folder, self._contents, self._rows = folder, contents, 0
        self._waiting: dict[str, tuple[list[ConvertedBattle], list[str]]] = {}
        self.counts = Counter[str]()

    def add(self, battle: ConvertedBattle, source: str) -> None:
        battles, sources = self._waiting.setdefault(battle.format.id, ([], []))
        battles.append(battle)
        sources.append(source)
        self._rows += len(battle.columns["player"])
        if self._rows >= PART_ROWS:
            self.flush()

    def flush(self) -> None:
        for battles, sources in self._waiting.values():
            self._write(battles[0].format, _table(battles), sources)
        self._waiting, self._rows = {}, 0

    def _write(self, format: Format, table: Any, sources: list[str]) -> None:
        layout = layout_for(format.rules, self._contents.observation)
        events = layout_for(format.rules, "events").version if self._contents.events else 0
        header = Header(VERSION, format.id, self._contents.observation, layout.name, layout.version, events)
        table = table.replace_schema_metadata({_KEY: json.dumps(header._asdict() | {"sources": sources})})
        path = self._folder / to_id(format.id)[:100] / f"part-{fingerprint(''.join(sources).encode())}.parquet"
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(f".{path.name}.partial")
        _, pq = arrow()
        pq.write_table(table, draft, compression="zstd", use_dictionary=["battle", "name"], write_statistics=False)
        os.replace(draft, path)
        flags = table["flags"].to_numpy()
        self.counts.update(battles=len(sources), decisions=len(flags), unflagged=int((flags == 0).sum()))
        self.counts.update({doubt.name or "": int(np.count_nonzero(flags & doubt.value)) for doubt in Doubt})
