"""`run_rows` as a JAX operation: XLA calls it directly on the CPU, and through a host callback elsewhere."""

import ctypes
import hashlib
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.envs.step.options import EnvOptions, RowShape
from vecbattle.envs.step.state import ObservationOutputs, StepOutputs
from vecbattle.envs.xla import ffi
from vecbattle.envs.xla.rows import MESSAGES, ROW_STRIDE, Failure, JaxCall, JaxConfig, JaxRow, Operation, run_rows
from vecbattle.jit import INTERPRETED, address_of, as_numpy, size_of

Arrays = dict[str, jax.Array]
ROW_WORDS = ROW_STRIDE // 4

# In the order of `JaxCall`'s addresses.
_PATHS = ["cells", "asking"]
for _name, _kind in StepOutputs.__annotations__.items():
    _PATHS += (
        [f"{_name}.{part}" for part in ObservationOutputs.__annotations__] if _kind is ObservationOutputs else [_name]
    )


@cache
def _target() -> str:
    jax.ffi.register_ffi_target(ffi.TARGET, jax.ffi.pycapsule(ffi.handler()), platform="cpu")
    return ffi.TARGET


def _identity(options: EnvOptions) -> int:
    """Of all that a row's bytes depend on."""
    sampler, settings = options.sampler, ctypes.string_at(address_of(options.settings), size_of(options.settings))
    teams = [getattr(source, "digest", None) for source in sampler.sources]
    facts = (
        version("vecbattle"),
        as_numpy(JaxRow()).dtype.descr,
        sampler.format.id,
        sampler.skips_preview,
        teams,
        settings,
    )
    return int.from_bytes(hashlib.blake2b(repr(facts).encode(), digest_size=8).digest(), signed=True)


class XlaRunner:
    def __init__(self, options: EnvOptions, count: int, finals: bool, host_callback: bool) -> None:
        self._sampled = options.sampler.sample(0, 0)
        self.config = JaxConfig(_identity(options), 0, self._sampled.setup, options.settings)
        ffi.register(self.config, self._sampled)
        self._host_only = host_callback or INTERPRETED
        self._shapes = {"cells": RowShape((ROW_WORDS,), np.uint32), "asking": RowShape((), np.int16)} | options.shapes(
            finals
        )
        self._results = [
            jax.ShapeDtypeStruct((count, *shape.dimensions), shape.dtype)
            for shape in (self._shapes.get(path, RowShape((0,), bool)) for path in _PATHS)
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
        request = np.array([self.config.identity, operation], np.int64).view(np.uint32)
        aliases = {2 + index: place for index, place in enumerate(places)}
        call = jax.ffi.ffi_call(_target(), self._results, input_output_aliases=aliases, vmap_method="broadcast_all")
        return list(call(request, inputs, *carried))

    def _on_host(self, operation: Operation, places: list[int], given: Any, *carried: Any) -> Any:
        inputs = np.ascontiguousarray(given)
        results = [np.zeros((*inputs.shape[:-2], *result.shape), result.dtype) for result in self._results]
        for place, array in zip(places, carried, strict=True):
            results[place][...] = array
        addresses = [result.ctypes.data if result.size else 0 for result in results]
        words = [operation, results[1].size, 0, inputs.ctypes.data, *addresses]
        call = JaxCall.from_buffer(np.array(words, np.int64))
        if failure := run_rows(self.config, call):
            raise ValueError(MESSAGES[Failure(failure)] + str(call.failed_row))
        return results
