"""Dispatch tables: calling a function by number."""

import importlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from vecbattle.jit.functions import Function, function_of
from vecbattle.jit.kinds import kind_of
from vecbattle.jit.statics import unused_symbol
from vecbattle.jit.variants import sized

TABLES: dict[str, "Table"] = {}


class Entry(NamedTuple):
    function: Function
    picks: tuple[int, ...]


class Table:
    """`index = table.add(func)`, then `table(index, *arguments)`.

    The result is `absent` when the entry returns None, and for index 0. `modules` are imported before first use,
    so that they can add their entries.
    """

    def __init__(self, name: str, parameters: Sequence[Any], absent: int = 0, modules: Sequence[str] = ()) -> None:
        self.symbol = unused_symbol(f"table.{name}", TABLES)
        self.kinds = tuple(kind_of(sized(each)) for each in parameters)
        self.absent = int(absent)
        self.entries: list[Entry] = []
        self.linked = False
        self._unimported = tuple(modules)
        TABLES[self.symbol] = self

    def add(self, func: Callable[..., int | None], picks: Sequence[int] | None = None) -> int:
        """Adds a compiled function that takes the table's arguments at the positions `picks` (by default, all)."""
        function = function_of(func)
        if function is None:
            raise TypeError(f"{func!r} must be @compiled to go in {self.symbol}")
        positions = range(len(self.kinds))
        picks = tuple(positions if picks is None else picks)
        code = function.python.__code__
        if len(picks) != code.co_argcount + code.co_kwonlyargcount or any(pick not in positions for pick in picks):
            raise TypeError(f"{function.symbol} cannot take the arguments {picks} of {self.symbol}")
        if code.co_kwonlyargcount:
            raise TypeError(f"{function.symbol} has keyword-only parameters, which {self.symbol} cannot fill")
        if self.linked:
            raise RuntimeError(f"{self.symbol} is already linked: add {function.symbol} before the first kernel call")
        self.entries.append(Entry(function, picks))
        return len(self.entries)

    def import_modules(self) -> None:
        for module in self._unimported:
            importlib.import_module(module)
        self._unimported = ()

    def __call__(self, index: int, *arguments: Any) -> int:
        if self._unimported:
            self.import_modules()
        if not 0 <= index <= len(self.entries):
            raise IndexError(f"{self.symbol} has no entry {index}")
        if index == 0:
            return self.absent
        function, picks = self.entries[index - 1]
        result = function.python(*[arguments[pick] for pick in picks])
        return self.absent if result is None else int(result)
