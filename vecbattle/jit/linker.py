"""Loads object files into this process."""

import ctypes
import os
import threading
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from vecbattle.jit.builder import objects_for
from vecbattle.jit.cache import Cache
from vecbattle.jit.functions import Function
from vecbattle.jit.perfmap import record_symbols
from vecbattle.jit.profiles import add_counters
from vecbattle.jit.settings import PERF_MAP
from vecbattle.jit.statics import SHARED
from vecbattle.jit.toolchain import target_machine
from vecbattle.jit.units import Plan
from vecbattle.jit.variants import Variant

_linked: dict[Variant | None, dict[str, int]] = {}  # each variant loads its own copy of the code
_building = threading.RLock()
# Held across a fork, so that a child never inherits LLVM in the middle of a load.
_loading = threading.Lock()


def _renew_locks() -> None:
    """The thread that was building does not exist in a forked child."""
    global _building
    _building = threading.RLock()
    _loading.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_renew_locks)

_cache = cache(Cache)


def link(function: Function, variant: Variant | None) -> int:
    """The address of a function, after building and loading whatever it can reach."""
    with _building:
        addresses = _linked.setdefault(variant, {})
        while function.symbol not in addresses:
            linked = len(addresses)
            plan = Plan(function, addresses, variant)
            # Planning imports modules. If one of them called a kernel, part of the plan is loaded already.
            if len(addresses) == linked:
                objects = objects_for(plan, _cache())
                with _loading:
                    _load(plan, objects, addresses)
        return addresses[function.symbol]


def _load(plan: Plan, objects: list[bytes], addresses: dict[str, int]) -> None:
    # LLVM has one table of outside symbols for the process, so this variant's overwrite those of the last one.
    for symbol, memory in (SHARED | plan.surveyor.shared).items():
        llvm.add_symbol(symbol, ctypes.addressof(memory))
    for symbol, address in addresses.items():
        llvm.add_symbol(symbol, address)
    # An object's sections must lie within 2 GB of each other, which only llvmlite's own memory manager sees to.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=True)
    for data in objects:
        engine.add_object_file(llvm.ObjectFileRef.from_data(data))
    engine.finalize_object()
    _keep_forever(engine)
    exports = [symbol for unit in plan.units.values() for symbol in unit.exports]
    loaded = {symbol: engine.get_global_value_address(symbol) for symbol in exports}
    for table in plan.tables:
        table.linked = True
    addresses.update(loaded)
    for unit in plan.units.values():
        if unit.counters:
            add_counters(engine.get_global_value_address(unit.counters))
    if PERF_MAP:
        record_symbols(objects, engine.get_global_value_address)


def _keep_forever(engine: Any) -> None:
    """Closing an engine unmaps its code, which a daemon thread may still be running as Python exits."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
