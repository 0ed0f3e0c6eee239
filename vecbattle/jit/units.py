"""Splits what a kernel can reach into units: the functions that are optimised together into one object file."""

import importlib
import re
import sys
import zlib
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from vecbattle.jit.definitions import Dispatch, TableLayout, Thunk
from vecbattle.jit.errors import SourceError
from vecbattle.jit.functions import FUNCTIONS, Function
from vecbattle.jit.kinds import accepts, digest
from vecbattle.jit.profiles import stored_profile
from vecbattle.jit.scopes import Survey, Surveyor
from vecbattle.jit.settings import COUNTING
from vecbattle.jit.tables import Table
from vecbattle.jit.toolchain import toolchain_key
from vecbattle.jit.variants import Variant

_DEFINES_FUNCTIONS = re.compile(rb"^@(compiled|kernel)\b", re.MULTILINE)


@dataclass
class Unit:
    name: str
    profiles: tuple[bytes, ...]
    functions: dict[Function, Survey] = field(default_factory=dict)
    table: TableLayout | None = None

    @property
    def exports(self) -> list[str]:
        if self.table is not None:
            return [self.name, f"{self.name}.length"]
        return sorted(function.symbol for function in self.functions if function.inlining != "always")

    @property
    def counters(self) -> str | None:
        return f"{self.name}.counters" if COUNTING else None

    @property
    def file_name(self) -> str:
        keys = sorted(survey.key for survey in self.functions.values())
        return digest(toolchain_key(), keys, self.table, list(map(zlib.crc32, self.profiles)), self.counters) + ".o"


class Plan:
    """The units that `root` needs beyond the `linked` symbols, and the faults found while listing them."""

    def __init__(self, root: Function, linked: Container[str], variant: Variant | None = None) -> None:
        self.surveyor = Surveyor(variant)
        self.units: dict[str, Unit] = {}
        self.tables: list[Table] = []
        self.faults: dict[Function, SourceError] = {}
        self._linked = linked
        self._profiles = tuple(map(stored_profile, variant.profiles)) if variant and not COUNTING else ()
        self._seen: set[Function | Table] = set()
        self._pending: list[Function | Table] = [root]
        while self._pending:
            self._place(self._pending.pop())

    def _place(self, item: Function | Table) -> None:
        if item in self._seen or item.symbol in self._linked:
            return
        self._seen.add(item)
        if isinstance(item, Table):
            self._place_table(item)
            return
        if item.package not in self.units:
            self.units[item.package] = Unit(item.package, self._profiles)
            # The library's own units are whole packages, so that every program shares the same cached objects.
            # Elsewhere only what is reachable counts, and a broken draft in a notebook harms nothing.
            if item.package.partition(".")[0] == "vecbattle":
                self._pending += _whole_package(item.package)
        self._add(self.units[item.package], item, set())

    def _add(self, unit: Unit, function: Function, expanded: set[Function]) -> None:
        if function in unit.functions or function in expanded:
            return
        try:
            survey = self.surveyor.survey(function)
        except SourceError as error:
            self.faults[function] = error
            return
        if function.is_generator:
            expanded.add(function)
        else:
            unit.functions[function] = survey
        for used in survey.uses:
            self._refer(unit, used, expanded)

    def _refer(self, unit: Unit, used: Function | Table, expanded: set[Function]) -> None:
        if isinstance(used, Function) and (used.inlining == "always" or used.is_generator):
            self._add(unit, used, expanded)
        else:
            self._pending.append(used)

    def _place_table(self, table: Table) -> None:
        table.import_modules()
        self.tables.append(table)
        layout = TableLayout(Dispatch(table.symbol, table.kinds), table.absent, [])
        unit = self.units[table.symbol] = Unit(table.symbol, self._profiles, table=layout)
        for function, picks in table.entries:
            self._refer(unit, function, set())
            try:
                layout.entries.append(self._thunk(table, function, picks))
            except SourceError as error:
                self.faults[function] = error

    def _thunk(self, table: Table, function: Function, picks: tuple[int, ...]) -> Thunk:
        callee = self.surveyor.callee(function)
        signature = callee.signature
        if function.is_generator or not accepts("int | None", signature.result):
            raise SourceError(f"an entry of {table.symbol} must return an int or None")
        for name, wanted, pick in zip(signature.names, signature.kinds, picks, strict=True):
            given = table.kinds[pick]
            if not accepts(wanted, given) and (wanted, given) != ("bool", "int"):
                raise SourceError(f"'{name}' is {wanted}, but argument {pick} of {table.symbol} is {given}")
        return Thunk(callee, picks)


def _whole_package(package: str) -> list[Function]:
    pattern = "**/[!_.]*.py" if vars(sys.modules[package]).get("ONE_UNIT") else "[!_.]*.py"
    for folder in sys.modules[package].__path__:
        for path in sorted(Path(folder).glob(pattern)):
            module = ".".join((package, *path.relative_to(folder).with_suffix("").parts))
            if module not in sys.modules and _DEFINES_FUNCTIONS.search(path.read_bytes()):
                importlib.import_module(module)
    return [each for each in list(FUNCTIONS.values()) if each.package == package and each.inlining != "always"]
