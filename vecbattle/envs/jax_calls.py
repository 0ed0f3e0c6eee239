"""`run_cells` as a JAX operation: XLA calls it directly on the CPU, and through a host callback elsewhere."""

import ctypes
import hashlib
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.envs import xla
from vecbattle.envs.cells import CELL_STRIDE, MESSAGES, Call, Cell, Operation, Problem, Program, run_cells
from vecbattle.envs.options import Options, Shape
from vecbattle.envs.state import Outputs, Sight
from vecbattle.jit import INTERPRETED, address_of, as_numpy, size_of

Arrays = dict[str, jax.Array]
CELL_WORDS = CELL_STRIDE // 4

# In the order of `Call`'s addresses.
_PATHS = ["cells", "asking"]
for _name, _kind in Outputs.__annotations__.items():
    _PATHS += [f"{_name}.{part}" for part in Sight.__annotations__] if _kind is Sight else [_name]


@cache
def _target() -> str:
    jax.ffi.register_ffi_target(xla.TARGET, jax.ffi.pycapsule(xla.handler()), platform="cpu")
    return xla.TARGET


def _identity(options: Options) -> int:
    """Of all that a cell's bytes depend on."""
    sampler, settings = options.sampler, ctypes.string_at(address_of(options.settings), size_of(options.settings))
    teams = [getattr(source, "digest", None) for source in sampler.sources]
    facts = (
        version("vecbattle"),
        as_numpy(Cell()).dtype.descr,
        sampler.format.id,
        sampler.skips_preview,
        teams,
        settings,
    )
    return int.from_bytes(hashlib.blake2b(repr(facts).encode(), digest_size=8).digest(), signed=True)


class Runner:
    def __init__(self, options: Options, count: int, finals: bool, host_callback: bool) -> None:
        self._sampled = options.sampler.sample(0, 0)
        self._program = Program(_identity(options), self._sampled.setup, options.settings)
        self._host_only = host_callback or INTERPRETED
        self._shapes = {"cells": Shape((CELL_WORDS,), np.uint32), "asking": Shape((), np.int16)} | options.shapes(
            finals
        )
        self._results = [
            jax.ShapeDtypeStruct((count, *shape.dimensions), shape.dtype)
            for shape in (self._shapes.get(path, Shape((0,), bool)) for path in _PATHS)
        ]

    def blanks(self, *sights: str) -> Arrays:
        """Zeros for the arrays that the kernel writes only in some rows."""
        return {
            path: jnp.zeros(result.shape, result.dtype)
            for path, result in zip(_PATHS, self._results, strict=True)
            if path in self._shapes and path.partition(".")[0] in sights
        }

    def __call__(self, operation: Operation, inputs: jax.Array, carried: Arrays) -> Arrays:
        """All the arrays. Those in `carried` are updated: in place, unless something else still needs them."""
        places = [_PATHS.index(path) for path in carried]
        on_host = partial(
            jax.pure_callback, partial(self._on_host, operation, places), self._results, vmap_method="broadcast_all"
        )
        if self._host_only:
            results = on_host(inputs, *carried.values())
        else:
            native = partial(self._native, operation, places)
            results = jax.lax.platform_dependent(inputs, *carried.values(), cpu=native, default=on_host)
        return {path: result for path, result in zip(_PATHS, results, strict=True) if path in self._shapes}

    def _native(self, operation: Operation, places: list[int], inputs: jax.Array, *carried: jax.Array) -> Any:
        ticket = np.frombuffer(as_numpy(xla.ticket_for(self._program, self._sampled, operation)).tobytes(), np.uint32)
        aliases = {2 + index: place for index, place in enumerate(places)}
        call = jax.ffi.ffi_call(_target(), self._results, input_output_aliases=aliases, vmap_method="broadcast_all")
        return list(call(ticket, inputs, *carried))

    def _on_host(self, operation: Operation, places: list[int], given: Any, *carried: Any) -> Any:
        inputs = np.ascontiguousarray(given)
        results = [np.zeros((*inputs.shape[:-2], *result.shape), result.dtype) for result in self._results]
        for place, array in zip(places, carried, strict=True):
            results[place][...] = array
        addresses = [result.ctypes.data if result.size else 0 for result in results]
        words = [operation, results[1].size, 0, inputs.ctypes.data, *addresses]
        call = Call.from_buffer(np.array(words, np.int64))
        if problem := run_cells(self._program, call):
            raise ValueError(MESSAGES[Problem(problem)] + str(call.failed_row))
        return results
