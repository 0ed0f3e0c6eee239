"""Produces the object files of a plan, from the cache or from workers."""

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import Any

from vecbattle.jit.cache import Cache
from vecbattle.jit.definitions import Definition, LowerJob, OptimiseJob, Source, Task
from vecbattle.jit.errors import CompileError, SourceError
from vecbattle.jit.functions import FUNCTIONS, Function
from vecbattle.jit.settings import BOUNDSCHECK
from vecbattle.jit.sources import source_of
from vecbattle.jit.units import Plan, Unit
from vecbattle.jit.workers import Workers

_FUNCTIONS_PER_JOB = 40
_QUIET_SECONDS = 2


def objects_for(plan: Plan, cache: Cache) -> list[bytes]:
    """One object file for each unit of the plan, in order."""
    units = {unit.file_name: unit for unit in plan.units.values()}
    objects = {name: data for name in units if (data := cache.read(name)) is not None}
    if len(objects) < len(units) or plan.faults:
        with cache.building():
            # Another process may have built them while this one waited.
            objects |= {name: data for name in units.keys() - objects if (data := cache.read(name)) is not None}
            objects |= _Build(plan, cache).run({name: unit for name, unit in units.items() if name not in objects})
    return [objects[name] for name in units]


class _Build:
    def __init__(self, plan: Plan, cache: Cache) -> None:
        self._plan, self._cache = plan, cache
        self._bitcode: dict[Function, bytes] = {}
        self._objects: dict[str, bytes] = {}
        self._source_of = functools.cache(source_of)

    def run(self, units: dict[str, Unit]) -> dict[str, bytes]:
        keys = {function: survey.key for unit in units.values() for function, survey in unit.functions.items()}
        self._bitcode = {each: data for each, key in keys.items() if (data := self._cache.read(f"{key}.bc"))}
        missing = sorted(keys.keys() - self._bitcode, key=lambda function: function.symbol)
        steps = len(missing) + sum(map(_size, units.values()))
        with Workers() as workers, _progress_bar(steps) as self._progress:
            starts = range(0, len(missing), _FUNCTIONS_PER_JOB)
            workers.run([self._lowering(missing[start : start + _FUNCTIONS_PER_JOB]) for start in starts])
            if self._plan.faults:
                raise CompileError(_report(self._plan.faults))
            largest_first = sorted(units, key=lambda name: -len(units[name].functions))
            workers.run([self._optimising(name, units[name]) for name in largest_first])
        return self._objects

    def _lowering(self, functions: list[Function]) -> Task:
        job = LowerJob([], {}, BOUNDSCHECK)
        for function in functions:
            try:
                self._gather(function, job.bodies)
            except SourceError as error:
                self._plan.faults[function] = error
            else:
                job.symbols.append(function.symbol)
        return job, self._keep_bitcode

    def _gather(self, function: Function, bodies: dict[str, tuple[Definition, Source]]) -> None:
        survey = self._plan.surveyor.survey(function)
        bodies[function.symbol] = survey.definition, self._source_of(function.python)
        for used in survey.uses:
            if isinstance(used, Function) and used.is_generator and used.symbol not in bodies:
                self._gather(used, bodies)

    def _keep_bitcode(self, results: dict[str, bytes | SourceError]) -> None:
        for symbol, result in results.items():
            function = FUNCTIONS[symbol]
            if isinstance(result, SourceError):
                self._plan.faults[function] = result
            else:
                self._bitcode[function] = result
                self._cache.write(f"{self._plan.surveyor.survey(function).key}.bc", result)
        self._progress.update(len(results))

    def _optimising(self, name: str, unit: Unit) -> Task:
        def keep(data: bytes) -> None:
            self._objects[name] = data
            self._cache.write(name, data)
            self._progress.update(_size(unit))

        functions = sorted(unit.functions, key=lambda function: function.symbol)
        bitcode = [self._bitcode[function] for function in functions]
        return OptimiseJob(bitcode, unit.exports, unit.table, unit.profiles, unit.counters), keep


def _size(unit: Unit) -> int:
    return len(unit.functions) + 1


@contextlib.contextmanager
def _progress_bar(steps: int) -> Iterator[Any]:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        # By default tqdm leaves a thread and a semaphore behind, and both trouble a later fork.
        monitor_interval = 0
        _lock = threading.RLock()

    layout = "vecbattle is compiling for this machine: {percentage:3.0f}%|{bar}| {elapsed}"
    hidden: dict[str, Any] = {"disable": True} if sys.stderr is None else {}
    with Bar(total=steps, bar_format=layout, delay=_QUIET_SECONDS, mininterval=0.5, miniters=1, **hidden) as bar:
        yield bar


def _report(faults: dict[Function, SourceError]) -> str:
    places = sorted(
        (
            fault.file or function.python.__code__.co_filename,
            fault.line or function.python.__code__.co_firstlineno,
            function.python.__name__,
            fault.message,
        )
        for function, fault in faults.items()
    )
    lines = [f"{file}:{line}: in {name}: {message}" for file, line, name, message in places]
    return "\n".join([f"cannot compile {len(lines)} function{'s' * (len(lines) > 1)}:", *lines])
