"""Finds a function's source text, and makes sure that it is the text Python is running."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

from vecbattle.jit.definitions import Source
from vecbattle.jit.errors import SourceError
from vecbattle.jit.scopes import fingerprint


def source_of(func: FunctionType) -> Source:
    """Keys come from the live bytecode, so text that was edited after import must never be built under them."""
    code = func.__code__
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, func.__globals__))
    if not text:
        raise SourceError("its source cannot be read: define it in a file or a notebook cell")
    wanted = fingerprint(code)
    for separately in (False, True):
        matches = [
            found for found in _functions(text, separately).get(code.co_name, ()) if fingerprint(found) == wanted
        ]
        if matches:
            line = min((found.co_firstlineno for found in matches), key=lambda line: abs(line - code.co_firstlineno))
            return Source(code.co_filename, text, line)
    raise SourceError("its source no longer matches the imported code: restart Python")


@lru_cache(maxsize=32)
def _functions(text: str, separately: bool) -> dict[str, list[CodeType]]:
    """Notebooks compile each statement separately, which can give other bytecode than a whole file does."""
    found: dict[str, list[CodeType]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            parts = [ast.Module([statement], []) for statement in ast.parse(text).body] if separately else [text]
            modules = [compile(part, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True) for part in parts]
    except SyntaxError:
        return found
    for module in modules:
        for code in _nested(module):
            found.setdefault(code.co_name, []).append(code)
    return found


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)
