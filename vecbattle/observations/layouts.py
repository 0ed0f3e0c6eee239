"""Names, bounds and versions for the arrays that the encoders write."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from types import MappingProxyType
from typing import Any, Literal, cast, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.dex.formats import Rules, find_format
from vecbattle.dex.shapes import Shape
from vecbattle.dex.variants import BattleVariant
from vecbattle.jit import Array, Struct
from vecbattle.jit.variants import VARIANTS
from vecbattle.observations.bounds import Bounds
from vecbattle.observations.events.encoding import Events
from vecbattle.observations.extra_ids import ExtraIds
from vecbattle.observations.full import ExtraFull, Full, full_size
from vecbattle.observations.ids import Ids, ids_size
from vecbattle.observations.vector_layout import ExtraVector, Vector, vector_size
from vecbattle.observations.wide.full import WholeActive, WholeSide, WideFull
from vecbattle.observations.wide.ids import OtherSideIds, OwnSlotIds, WideIds
from vecbattle.observations.wide.vector import OtherSideVector, OwnSlotVector, WideVector

Form = Literal["vector", "ids", "full", "events"]

# A change to a layout's fields, or to what any of them means, is a new version.
_FORMS = {
    "vector": (1, Vector, ExtraVector, np.float32, vector_size),
    "ids": (1, Ids, ExtraIds, np.int16, ids_size),
    "full": (1, Full, ExtraFull, np.int16, full_size),
}
_WIDE_FORMS = {
    "vector": (1, WideVector, OwnSlotVector, OtherSideVector, np.float32),
    "ids": (1, WideIds, OwnSlotIds, OtherSideIds, np.int16),
    "full": (1, WideFull, WholeActive, WholeSide, np.int16),
}


@dataclass(frozen=True, eq=False)
class Layout:
    """One observation is `size` numbers of `dtype`, each from `low` to `high`.

    `slices` has a name for every part, such as `team`, `team.0` and `team.0.hp`; `names` has one for every number.
    """

    name: str
    version: int
    size: int
    dtype: np.dtype[Any]
    low: NDArray[Any] = field(repr=False)
    high: NDArray[Any] = field(repr=False)
    names: tuple[str, ...] = field(repr=False)
    slices: Mapping[str, slice] = field(repr=False)

    def columns(self, pattern: str) -> NDArray[np.intp]:
        """The indexes that a name covers. `*` stands for any one part, as in `team.*.hp`."""
        parts = str(pattern).split(".")
        found = [
            index
            for index, name in enumerate(each.split(".") for each in self.names)
            if len(name) >= len(parts) and all(part in ("*", its) for part, its in zip(parts, name, strict=False))
        ]
        if not found:
            raise KeyError(f"the layout {self.name} has nothing named {pattern!r}")
        return np.array(found, np.intp)

    def describe(self, observation: ArrayLike) -> dict[str, float]:
        """One observation's numbers by name, without the zeros."""
        values = np.asarray(observation)
        if values.shape != (self.size,):
            raise ValueError(f"an observation of {self.name} has shape ({self.size},), not {values.shape}")
        return {name: value for name, value in zip(self.names, values.tolist(), strict=True) if value}


def _leaves(annotation: Any, name: str) -> Iterator[tuple[str, Bounds]]:
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        for part, kind in annotation.__annotations__.items():
            yield from _leaves(kind, f"{name}.{part}".lstrip("."))
        return
    base, *details = get_args(annotation)
    if get_origin(base) is Array:
        for index in range(details[0]):
            yield from _leaves(get_args(base)[0], f"{name}.{index}")
    else:
        yield name, details[-1]


def _frozen(values: list[int], dtype: type) -> NDArray[Any]:
    array: NDArray[Any] = np.array(values, dtype)
    array.flags.writeable = False
    return array


def layout_for(rules: Rules, form: str) -> Layout:
    if form not in (*_FORMS, "events"):
        raise ValueError(f"an observation's form is 'vector', 'ids', 'full' or 'events', not {form!r}")
    shape = cast("BattleVariant", VARIANTS[rules.variant]).shape
    return _wide_layout(shape, form) if shape.is_wide else _narrow_layout(rules.slots, rules.extended_layouts, form)


@cache
def _narrow_layout(slots: int, extended: bool, form: str) -> Layout:
    if form == "events":
        return _layout("events", 1, np.int16, list(_leaves(Events, "")))
    version, struct, extra, dtype, size_for = _FORMS[form]
    leaves = list(_leaves(struct, ""))[: size_for(slots, False)]
    leaves = [*leaves, *_leaves(extra, "extra")][: size_for(slots, extended)]
    return _layout(f"{('singles', 'doubles')[slots - 1]}-{form}" + "-extended" * extended, version, dtype, leaves)


@cache
def _wide_layout(shape: Shape, form: str) -> Layout:
    if form == "events":
        raise ValueError(f"events are observed in singles and doubles, and this is a {shape.game_type} format")
    version, head, slot, side, dtype = _WIDE_FORMS[form]
    parts = [(head, ""), *((slot, f"slots.{index}") for index in range(shape.slots))]
    parts += [(side, f"other_sides.{index}") for index in range(shape.sides - 1)]
    return _layout(f"{shape.game_type}-{form}", version, dtype, [leaf for part in parts for leaf in _leaves(*part)])


def _layout(layout_name: str, version: int, dtype: type, leaves: list[tuple[str, Bounds]]) -> Layout:
    slices: dict[str, slice] = {}
    for index, (name, _) in enumerate(leaves):
        parts = name.split(".")
        for prefix in (".".join(parts[:length]) for length in range(1, len(parts) + 1)):
            slices[prefix] = slice(slices[prefix].start if prefix in slices else index, index + 1)
    return Layout(
        name=layout_name,
        version=version,
        size=len(leaves),
        dtype=np.dtype(dtype),
        low=_frozen([bounds.low for _, bounds in leaves], dtype),
        high=_frozen([bounds.high for _, bounds in leaves], dtype),
        names=tuple(name for name, _ in leaves),
        slices=MappingProxyType(slices),
    )


@cache
def in_half_precision(layout: Layout) -> Layout:
    low, high = (_frozen(bounds.tolist(), np.float16) for bounds in (layout.low, layout.high))
    return replace(layout, dtype=np.dtype(np.float16), low=low, high=high)


def observation_layout(format: str = "gen9randombattle", form: Form = "vector") -> Layout:
    """The layout of a format's observations. "full" is the true state, for a critic."""
    return layout_for(find_format(format, any_shape=True).rules, str(form))
