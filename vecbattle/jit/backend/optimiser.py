"""Links a unit's bitcode, optimises it as one module and generates its object file."""

import re
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from vecbattle.jit.backend.abi import INT, POINTER, call, convert, declare, from_passed, function_type
from vecbattle.jit.backend.profiling import with_counters, with_counts
from vecbattle.jit.definitions import OptimiseJob, TableLayout, Thunk
from vecbattle.jit.kinds import NONE_AS_INT
from vecbattle.jit.profiles import merged_counts
from vecbattle.jit.toolchain import OPTIMISATION_LEVEL, target_machine


def optimise(job: OptimiseJob) -> bytes:
    modules = [llvm.parse_bitcode(bitcode) for bitcode in job.bitcode]
    exports = set(job.exports)
    if job.table is not None:
        table = _table_module(job.table)
        exports.update(function.name for function in table.functions if function.blocks)
        modules.append(llvm.parse_assembly(str(table)))
    unit = _link_all(modules or [llvm.parse_assembly("")])
    machine = target_machine(0) if job.counters else target_machine()
    unit.triple, unit.data_layout = machine.triple, str(machine.target_data)
    for function in unit.functions:
        if not function.is_declaration and function.name not in exports:
            function.linkage = "internal"
    expanded = _with_inlined_calls_expanded(unit, machine)
    if job.counters:
        unit = llvm.parse_assembly(with_counters(expanded, job.counters))
    else:
        unit = llvm.parse_assembly(with_counts(expanded, merged_counts(job.profiles)))
        _run_usual_passes(unit, machine)
    if machine.triple.startswith("x86_64") and "-linux" in machine.triple:
        _call_outside_through_table(unit)
    return bytes(machine.emit_object(unit))


def _with_inlined_calls_expanded(unit: Any, machine: Any) -> str:
    """No pass here merges or turns a branch, so each is still the one that the source has."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_always_inliner_pass()
    passes.run(unit, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    # Otherwise even calls within the unit go through the table of addresses.
    return re.sub(r"^define (?!internal|private)", "define dso_local ", str(unit), flags=re.MULTILINE)


def _run_usual_passes(unit: Any, machine: Any) -> None:
    # Most loops here run once or twice, so set-up code for long ones costs more than it saves.
    llvm.set_option("", "-unroll-runtime=false")
    llvm.set_option("", "-unroll-threshold=700")  # loops over a team, its moves or the 16 rolls
    llvm.set_option("", "-hot-callsite-threshold=250")  # more copies of busy code would only crowd the cache
    tuning = llvm.create_pipeline_tuning_options(speed_level=OPTIMISATION_LEVEL)
    tuning.loop_vectorization, tuning.slp_vectorization = False, True
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(unit, passes)


def _call_outside_through_table(unit: Any) -> None:
    """A plain call gets a stub, whose address the loader forgets to reserve room for. It aborts if none is spare."""
    for function in unit.functions:
        if function.is_declaration and not function.name.startswith("llvm."):
            function.add_function_attribute("nonlazybind")
    # The flag does the same for the calls that code generation adds, such as `memcpy`.
    unit.link_in(llvm.parse_assembly('!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'))


def _link_all(modules: list[Any]) -> Any:
    """In pairs, because each link scans the whole of its destination."""
    while len(modules) > 1:
        for dest, source in zip(modules[::2], modules[1::2], strict=False):
            dest.link_in(source)
        modules = modules[::2]
    return modules[0]


def _table_module(table: TableLayout) -> Any:
    module = ir.Module(table.dispatch.symbol)
    thunks = [_thunk(module, table, entry) for entry in (None, *table.entries)]
    slots = ir.Constant(ir.ArrayType(POINTER, len(thunks)), thunks)
    for symbol, contents in ((table.dispatch.symbol, slots), (f"{table.dispatch.symbol}.length", INT(len(thunks)))):
        data = ir.GlobalVariable(module, contents.type, symbol)
        data.global_constant, data.initializer = True, contents
    return module


def _thunk(module: Any, table: TableLayout, entry: Thunk | None) -> Any:
    """Takes all the table's arguments, passes on those that the entry picks, and turns None into `absent`."""
    kinds = table.dispatch.kinds
    name = "absent" if entry is None else ".".join(map(str, (entry.callee.symbol, *entry.picks)))
    function = declare(module, f"{table.dispatch.symbol}:{name}", function_type(kinds, "int"))
    if function.blocks:
        return function
    builder = ir.IRBuilder(function.append_basic_block())
    result = absent = INT(table.absent)
    if entry is not None:
        signature = entry.callee.signature
        values = [
            convert(builder, from_passed(builder, function.args[pick], kinds[pick]), kinds[pick], wanted)
            for pick, wanted in zip(entry.picks, signature.kinds, strict=True)
        ]
        callee = declare(module, entry.callee.symbol, function_type(signature.kinds, signature.result))
        returned = call(builder, callee, signature.kinds, signature.result, values)
        if signature.result == "int | None":
            result = builder.select(builder.icmp_signed("==", returned, INT(NONE_AS_INT)), absent, returned)
        elif signature.result != "None":
            result = convert(builder, returned, signature.result, "int")
    builder.ret(result)
    return function
