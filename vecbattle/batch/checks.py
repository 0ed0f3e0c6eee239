"""Checks what users pass to a batch, before compiled code sees it."""

import operator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions import triples
from vecbattle.actions.numbering import DEFAULT, Options, allows, each_action, paired, second_options
from vecbattle.dex.names import quoted
from vecbattle.jit import wrap64
from vecbattle.protocol.simulator import BattleFaultError

PLAYERS, ALL_PLAYERS = ("p1", "p2"), ("p1", "p2", "p3", "p4")
INDEX_LIMIT = 2**62


class IllegalActionError(ValueError):
    """Actions that a batch cannot take. No battle has moved.

    `battle` is the row, `player` counts from 0, and `legal` lists what could have stood in place of the illegal action.
    They are None if the whole array has the wrong shape or type.
    """

    def __init__(
        self, message: str, battle: int | None = None, player: int | None = None, legal: list[int] | None = None
    ) -> None:
        super().__init__(message)
        self.battle, self.player, self.legal = battle, player, legal


def fault_in(index: int, remedy: str) -> BattleFaultError:
    return BattleFaultError(
        f"battle {index} overflowed a fixed buffer of the engine, its effects set each other off without end, "
        f"or it left a player with no choice that Showdown accepts; {remedy}"
    )


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    value = value[()] if isinstance(value, np.ndarray) else value
    if isinstance(value, bool) or not hasattr(value, "__index__") or np.ndim(value):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    number = operator.index(value)
    if not lowest <= number <= highest:
        raise ValueError(f"{name} must be from {lowest:,} to {highest:,}, not {number:,}")
    return number


def checked_flag(what: str, value: object) -> bool:
    if value not in (False, True):
        raise ValueError(f"{what} must be true or false, not {quoted(value)}")
    return bool(value)


def checked_seed(seed: Any) -> int:
    return wrap64(whole_number("the seed", seed, 0, 2**64 - 1))


def checked_row(row: Any, count: int) -> int:
    if not -count <= (number := whole_number("a row", row, -INDEX_LIMIT, INDEX_LIMIT)) < count:
        raise IndexError(f"there is no row {number} in a batch of {count}")
    return number % count


def checked_rows(where: ArrayLike | slice | None, count: int) -> NDArray[np.int64]:
    """A new array of row numbers, from a mask, numbers or a slice. None is every row."""
    if where is None or isinstance(where, slice):
        return np.arange(*(where or slice(None)).indices(count), dtype=np.int64)
    given = np.asarray(where)
    if given.dtype.kind == "b":
        if given.shape != (count,):
            raise ValueError(f"a mask of rows must have the shape ({count},), not {given.shape}")
        return given.nonzero()[0].astype(np.int64, copy=False)
    if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
        raise TypeError(f"rows are a boolean mask, row numbers or a slice, not {_described(given)}")
    if given.size:
        checked_row(int(given.max()), count)
        checked_row(lowest := int(given.min()), count)
        if lowest < 0:
            return given.astype(np.int64).reshape(-1) % count
    return given.astype(np.int64).reshape(-1)


def distinct_rows(where: ArrayLike | slice | None, count: int) -> NDArray[np.int64]:
    rows = checked_rows(where, count)
    if len(rows) > 1 and not (rows[1:] > rows[:-1]).all():
        uses = np.bincount(rows)
        if uses.max() > 1:
            raise ValueError(f"row {uses.argmax()} is named more than once")
    return rows


def _described(given: NDArray[Any]) -> str:
    return f"{given.dtype.name} values of shape {given.shape}"


def checked_actions(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """The actions as an array that converts to int64 without changing which are legal."""
    try:
        given = np.asarray(actions)
    except ValueError:
        given = np.empty(0, object)
    if given.shape != shape or given.dtype.kind not in "iu":
        axes = ", ".join(("battle", "player", "slot")[: len(shape)])
        raise IllegalActionError(
            f"actions must be integers of shape {shape}, indexed [{axes}], not {_described(given)}; "
            "`mask` gives each player's legal actions"
        )
    return np.minimum(given, np.uint64(2**63 - 1)) if given.dtype.char in "LQ" else given


def _listed(options: int) -> list[int]:
    return list(each_action(options))


def _triples_fault(options: Options, actions: list[int]) -> tuple[str, list[int]]:
    for slot, action in enumerate(actions):
        legal = list(triples.each_action(triples.options_after(options, slot, paired(*actions[:slot] or [0]))))
        if action not in legal:
            break
    if action == DEFAULT:
        return f"the default ({DEFAULT}) in one slot needs it in the later ones too", [DEFAULT]
    return f"action {action} is illegal in slot {slot + 1}" + f" after {actions[:slot]}" * (slot > 0), legal


def illegal_action(row: int, player: int, options: Options, actions: list[int]) -> IllegalActionError:
    first = actions[0]
    if len(actions) == triples.SLOTS:
        fault, legal = _triples_fault(options, actions)
    elif not options.slots[1]:
        fault, legal = f"action {first} is illegal", _listed(options.slots[0])
    elif first == DEFAULT:
        fault, legal = f"the default ({DEFAULT}) in the first slot needs it in the second too", [DEFAULT]
    elif not allows(options.slots[0], first):
        fault, legal = f"action {first} is illegal in the first slot", _listed(options.slots[0])
    else:
        fault = f"action {actions[1]} is illegal in the second slot after {first} in the first"
        legal = _listed(second_options(options, first))
    return refusal(row, player, fault, legal)


def refusal(row: int, player: int, fault: str, legal: list[int]) -> IllegalActionError:
    message = (
        f"battle {row}, player {ALL_PLAYERS[player]}: {fault}; the legal actions are {legal}. No battle has moved."
    )
    return IllegalActionError(message, row, player, legal)


def _group_limits() -> list[int]:
    """What a Linux container may use."""
    files = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
    limits = [file.read_text().strip() for file in files if file.is_file()]
    return [int(limit) for limit in limits if limit.isdigit()]


def check_memory(count: int, row_size: int) -> None:
    """The system hands out more memory than it has, and kills the process that uses it."""
    needed = count * row_size
    if needed < 2**26:
        return
    import psutil

    free = min([psutil.virtual_memory().available, *_group_limits()])
    if needed > free:
        raise MemoryError(
            f"{count:,} battles need {needed / 2**30:,.1f} GiB and {free / 2**30:,.1f} GiB is available; "
            f"at most {free // row_size:,} fit"
        )


def checked_side(side: Any) -> int:
    if isinstance(side, bool) or side not in (*PLAYERS, 0, 1):
        raise ValueError(f"a side is 'p1', 'p2', 0 or 1, not {quoted(side)}")
    return PLAYERS.index(side) if isinstance(side, str) else int(side)
