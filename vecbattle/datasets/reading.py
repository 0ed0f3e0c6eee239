"""`Dataset`: reads a dataset back as numpy arrays, a few files at a time."""

import numbers
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.datasets.parts import Header, Part, fingerprint, parts_in, read_columns
from vecbattle.datasets.rows import Doubt
from vecbattle.dex.formats import Format, find_format
from vecbattle.dex.names import quoted
from vecbattle.observations.layouts import Layout, layout_for

Arrays = dict[str, NDArray[Any]]
Split = Literal["train", "validation", "all"]


def _taken(arrays: Arrays, rows: Any) -> Arrays:
    return {name: values[rows] for name, values in arrays.items()}


def _joined(pieces: list[Arrays]) -> Arrays:
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


class Dataset:
    """One format's decisions. `format` is needed only where the folder has several.

    A share of the battles, `validation`, is set aside. A battle's id alone decides its split, so it stays in that
    split as the dataset grows.
    """

    def __init__(self, path: str | os.PathLike[str], format: str | None = None, *, validation: float = 0.1) -> None:
        if not isinstance(validation, numbers.Real) or not 0 <= validation <= 1:
            raise ValueError(f"validation is a share from 0 to 1, not {quoted(validation)}")
        Path(path).stat()
        parts = [part._replace(sources=[]) for part in parts_in(Path(path))]
        formats = sorted({part.header.format for part in parts})
        if not formats:
            raise ValueError(f"there is no dataset in {path}, or it has no battles")
        wanted = formats[0] if format is None and len(formats) == 1 else format and find_format(format).id
        if wanted not in formats:
            raise ValueError(f"{path} holds {', '.join(formats)}; give one of them as the format")
        self._parts: list[Part] = [part for part in parts if part.header.format == wanted]
        self._format: Format = find_format(wanted)
        self._header: Header = self._parts[0].header
        self._validation: float = float(validation)
        if len({part.header for part in self._parts}) > 1:
            raise ValueError(f"the files of {wanted} in {path} have different observations")

    def __len__(self) -> int:
        """All the decisions, flagged or not."""
        return sum(part.rows for part in self._parts)

    def __repr__(self) -> str:
        return f"<Dataset {self.format}: {len(self):,} decisions, {self.layout.name}>"

    @property
    def format(self) -> str:
        return self._format.id

    @property
    def layout(self) -> Layout:
        return layout_for(self._format.rules, self._header.observation)

    def _read(self, part: Part, split: Split) -> Arrays:
        arrays, slots = read_columns(part), self._format.rules.slots
        for name in ("action_mask", "candidates") if slots > 1 else ():
            arrays[name] = arrays[name].reshape(part.rows, slots, -1)
        if split == "all":
            return arrays
        aside = {id: int(fingerprint(id.encode()), 16) < self._validation * 2**64 for id in set(arrays["battle"])}
        return _taken(arrays, np.array([aside[id] == (split == "validation") for id in arrays["battle"]], bool))

    def _pieces(self, split: Split, random: np.random.Generator | None) -> Iterator[Arrays]:
        if split not in ("train", "validation", "all"):
            raise ValueError(f"the split is 'train', 'validation' or 'all', not {quoted(split)}")
        order = range(len(self._parts)) if random is None else random.permutation(len(self._parts))
        return (self._read(self._parts[index], split) for index in order if self._parts[index].rows)

    def batches(
        self,
        size: int = 1024,
        split: Split = "train",
        *,
        seed: int = 0,
        allow: Doubt = Doubt.NONE,
        where: Callable[[Arrays], ArrayLike] | None = None,
        buffer: int = 65_536,
    ) -> Iterator[Arrays]:
        """One pass over a split, in batches of `size` decisions; the last may be smaller.

        Flagged decisions are left out, unless `allow` has all their flags. `where` takes some decisions and says which
        to keep. The files come in random order, and about `buffer` decisions are shuffled together.
        """
        size, buffer = whole_number("size", size, 1, INDEX_LIMIT), whole_number("buffer", buffer, 1, INDEX_LIMIT)
        random, refused = np.random.default_rng(checked_seed(seed) % 2**64), Doubt.ANY.value & ~Doubt(allow).value
        pieces = self._pieces(split, random)

        def kept(piece: Arrays) -> Arrays:
            wanted = piece["flags"] & refused == 0
            return _taken(piece, wanted if where is None else wanted & np.asarray(where(piece), bool))

        return _shuffled(map(kept, pieces), size, max(size, buffer), random)

    def episodes(self, split: Split = "train", *, seed: int | None = None) -> Iterator[Arrays]:
        """Each player's decisions in each battle, in order and flagged ones too. With a seed, episodes are shuffled."""
        random = None if seed is None else np.random.default_rng(checked_seed(seed) % 2**64)
        return (episode for piece in self._pieces(split, random) for episode in _episodes(piece, random))


def _episodes(piece: Arrays, random: np.random.Generator | None) -> Iterator[Arrays]:
    ids, turns = piece["battle"], piece["turn"]
    starts = np.flatnonzero((ids[1:] != ids[:-1]) | (turns[1:] < turns[:-1])) + 1  # two files may give one id
    battles = np.split(np.arange(len(ids)), starts)
    episodes = [rows[piece["player"][rows] == player] for rows in battles for player in range(2)]
    for index in range(len(episodes)) if random is None else random.permutation(len(episodes)):
        if len(episodes[index]):
            yield _taken(piece, episodes[index])


def _shuffled(pieces: Iterator[Arrays], size: int, buffer: int, random: np.random.Generator) -> Iterator[Arrays]:
    held: list[Arrays] = []
    while True:
        piece = next(pieces, None)
        held += [piece] if piece else []
        count = sum(len(each["flags"]) for each in held)
        if count and (piece is None or count >= buffer):
            arrays, order = _joined(held), random.permutation(count)
            stop = count if piece is None else count - count % size
            held = [_taken(arrays, order[stop:])]
            yield from (_taken(arrays, order[start : start + size]) for start in range(0, stop, size))
        if piece is None:
            return
