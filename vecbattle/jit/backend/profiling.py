"""Adds counters to a unit, or tells LLVM what they counted.

llvmlite offers none of LLVM's own profiling, so this edits the unit's text, once `@inlined` calls are expanded.
Lowering gives each call and branch a debug location whose line number is its site, and the inliner chains those.
"""

import re
import zlib
from bisect import bisect
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

from llvmlite import ir

from vecbattle.jit.profiles import Counts

_LOCATION = re.compile(r"^!(\d+) = (?:distinct )?!DILocation\(line: (\d+),.*?(?:inlinedAt: !(\d+))?\)$", re.MULTILINE)
_BRANCH = re.compile(r"^(  br i1 ([^,]+),.*), !dbg !(\d+)$", re.MULTILINE)
_FUNCTION = re.compile(r'^(define [^@]*@"?([^"(]+)"?\(.*) \{\n((?:\S.*\n)?)', re.MULTILINE)
_DEBUG_INFO = re.compile(r",? !dbg !\d+|^!llvm\.(?:dbg\.cu|module\.flags) = .*$", re.MULTILINE)
# LLVM asks which sites make up 95%, 99% and nearly all of the counts, to optimise them for speed, to inline at them,
# and to take the rest for cold. It is told of fewer than it asks for, which runs as fast and builds in half the time.
_CUTOFFS = {950_000: 0.9, 990_000: 0.95, 999_999: 0.999}
_COUNT = """
define private void @count(ptr %row, i1 %condition) {
  %column = select i1 %condition, i64 2, i64 1
  %counter = getelementptr i64, ptr %row, i64 %column
  %before = load i64, ptr %counter
  %after = add i64 %before, 1
  store i64 %after, ptr %counter
  ret void
}"""


def site_of(text: str) -> int:
    return zlib.crc32(text.encode()) or 1


def locations_in(function: Any) -> Callable[[int], Any]:
    """Gives the function debug information, which is never emitted. The result makes the location for a site."""
    module = function.module
    file = module.add_debug_info("DIFile", {"filename": "-", "directory": ""})
    fields = {"language": ir.DIToken("DW_LANG_Python"), "file": file, "emissionKind": ir.DIToken("NoDebug")}
    unit = module.add_debug_info("DICompileUnit", fields, is_distinct=True)
    signature = module.add_debug_info("DISubroutineType", {"types": module.add_metadata([])})
    fields = {"name": function.name, "type": signature, "isDefinition": True, "unit": unit}
    scope = module.add_debug_info("DISubprogram", fields, is_distinct=True)
    module.add_named_metadata("llvm.dbg.cu", unit)
    module.add_named_metadata("llvm.module.flags", [ir.IntType(32)(2), "Debug Info Version", ir.IntType(32)(3)])
    function.set_metadata("dbg", scope)
    return lambda site: module.add_debug_info("DILocation", {"line": site, "scope": scope})


def _sites(unit: str) -> Callable[[str], int]:
    """From the number of a location to its site, which takes in the calls that it was inlined at."""
    locations = {number: (line, outer) for number, line, outer in _LOCATION.findall(unit)}

    @cache
    def site(number: str) -> int:
        line, outer = locations[number]
        return site_of(f"{site(outer)} {line}") if outer else int(line)

    return site


def with_counters(unit: str, symbol: str) -> str:
    """A function's count starts at 1, so that a profile can tell one that never ran from one that is new."""
    site, rows = _sites(unit), list[str]()

    def count(site: int, condition: str, start: int = 0) -> str:
        rows.append(f"[3 x i64] [i64 {site}, i64 0, i64 {start}]")
        row = f'getelementptr ([3 x i64], ptr @"{symbol}", i64 {len(rows) - 1})'
        return f"  call void @count(ptr {row}, i1 {condition})\n"

    unit = _FUNCTION.sub(lambda found: found[0] + count(site_of(found[2]), "true", 1), unit)
    unit = _BRANCH.sub(lambda found: count(site(found[3]), found[2]) + found[0], unit)
    rows.append("[3 x i64] zeroinitializer")
    return f'{_DEBUG_INFO.sub("", unit)}\n@"{symbol}" = global [{len(rows)} x [3 x i64]] [{", ".join(rows)}]{_COUNT}'


def with_counts(unit: str, counts: Counts) -> str:
    """A site that the profile lacks is left to LLVM's guesses."""
    site = _sites(unit)

    def entered(found: re.Match[str]) -> str:
        if (known := counts.get(site_of(found[2]))) is None:
            return found[0]
        return f'{found[1]} !prof !{{!"function_entry_count", i64 {known[1]}}} {{\n{found[3]}'

    def weighed(found: re.Match[str]) -> str:
        if (known := counts.get(site(found[3]))) is None:
            return found[0]
        return f'{found[1]}, !prof !{{!"branch_weights", i32 {known[1] + 1}, i32 {known[0] + 1}}}'

    unit = _DEBUG_INFO.sub("", _BRANCH.sub(weighed, _FUNCTION.sub(entered, unit)))
    if "function_entry_count" not in unit:
        return unit
    return unit.replace("{ cold ", "{ ") + _summary(counts)  # the counts know better what is cold


def _summary(counts: Counts) -> str:
    """LLVM works out from this what counts as hot and as cold."""
    ranked = sorted((count for pair in counts.values() for count in pair), reverse=True)
    sums = list(accumulate(ranked))
    places = {cutoff: bisect(sums, share * sums[-1]) for cutoff, share in _CUTOFFS.items()}
    details = [f"!{{i32 {cutoff}, i64 {ranked[place]}, i32 {place + 1}}}" for cutoff, place in places.items()]
    figures = {"TotalCount": sums[-1], **dict.fromkeys(("MaxCount", "MaxInternalCount", "MaxFunctionCount"), ranked[0])}
    figures |= {"NumCounts": len(ranked), "NumFunctions": len(counts)}
    fields = [
        '!{!"ProfileFormat", !"InstrProf"}',
        *(f'!{{!"{name}", i64 {figure}}}' for name, figure in figures.items()),
        f'!{{!"DetailedSummary", !{{{", ".join(details)}}}}}',
    ]
    number = 1 << 30  # beyond those of the unit's own metadata
    return f'\n!llvm.module.flags = !{{!{number}}}\n!{number} = !{{i32 1, !"ProfileSummary", !{{{", ".join(fields)}}}}}'
