"""Lets XLA call `run_rows` on the CPU through its foreign function interface, with no C compiler and no Python.

The structs follow xla/ffi/api/c_api.h, which jaxlib ships, on 64-bit machines.
"""

import ctypes
import threading
from functools import cache
from typing import Annotated, Any

import llvmlite.binding as llvm
from llvmlite import ir

from vecbattle.envs.xla.rows import MESSAGES, ROW_STRIDE, Failure, JaxCall, JaxConfig, run_rows
from vecbattle.jit import (
    I32,
    I64,
    U8,
    Array,
    Pointer,
    Raw,
    Struct,
    Variant,
    address_of,
    inlined,
    kernel,
    local,
    native_address,
    shared,
    size_of,
    struct_at,
)
from vecbattle.jit.toolchain import target_machine

TARGET = "vecbattle_run_rows"
_METADATA_EXTENSION, _INVALID_ARGUMENT = 1, 3
_MINOR_VERSION = 1  # the oldest that has all that is used here
_MESSAGE_LIMIT, _DIGIT_LIMIT = 160, 20
_INPUTS = vars(JaxCall)["inputs"].offset  # the results' addresses follow
_RESULT_COUNT = (size_of(JaxCall) - _INPUTS) // 8 - 1
_owners: dict[int, tuple[JaxConfig, object]] = {}  # kept for good: a compiled function may outlive its environment
_lock = threading.Lock()


class _Header(Struct):
    size: I64
    extension: I64


class _Buffers(Struct):
    header: _Header
    count: I64
    types: I64
    buffers: Pointer[Array[I64]]


class _Frame(Struct):
    header: _Header
    api: I64
    context: I64
    stage: I32
    arguments: _Buffers
    results: _Buffers


class _Buffer(Struct):
    header: _Header
    dtype: I32
    data: I64
    rank: I64
    dimensions: Pointer[Array[I64]]


class _Extension(Struct):
    size: I64
    type: I32
    next: I64
    metadata: I64


class _Version(Struct):
    header: _Header
    major: I32
    minor: I32


class _Metadata(Struct):
    size: I64
    version: _Version
    traits: I32


class _Api(Struct):
    header: _Header
    version: _Version
    internal: I64
    create_error: I64


class _Error(Struct):
    header: _Header
    message: I64
    code: I32
    text: Annotated[Array[U8], _MESSAGE_LIMIT + _DIGIT_LIMIT]  # ours: where `message` points


class _Addresses(Struct):
    inputs: Raw
    results: Annotated[Array[Raw], _RESULT_COUNT]


class _Request(Struct):
    """A call's first argument. It holds no address, so JAX's compilation cache finds the same program next time."""

    identity: I64
    operation: I64


class _Process(Struct):
    configs: I64  # the address of the first in a list
    messages: Annotated[Array[Annotated[Array[U8], _MESSAGE_LIMIT]], len(Failure)]


_PROCESS = shared("xla.process", _Process())


@inlined
def _buffer(buffers: _Buffers, index: int) -> _Buffer:
    return struct_at(_Buffer, buffers.buffers[index])


@inlined
def _length(buffer: _Buffer) -> int:
    length = 1
    for axis in range(buffer.rank):
        length *= buffer.dimensions[axis]
    return length


@inlined
def _describe(error: _Error, failure: int, row: int) -> None:
    error.header.size, error.header.extension = address_of(error.text) - address_of(error), 0
    error.message, error.code, length, unit = address_of(error.text), _INVALID_ARGUMENT, 0, 1
    while letter := _PROCESS.messages[failure][length]:
        error.text[length], length = letter, length + 1
    while unit * 10 <= row:
        unit *= 10
    while unit:
        error.text[length], length, unit = 48 + row // unit % 10, length + 1, unit // 10
    error.text[length] = 0


@kernel
def _answer(frame: _Frame, error: _Error) -> int:
    """Returns 0, or else the function that makes an XLA error of `error`. Under `vmap` the rows are simply more."""
    extension = struct_at(_Extension, frame.header.extension)
    if frame.header.extension and extension.type == _METADATA_EXTENSION:
        metadata = struct_at(_Metadata, extension.metadata)
        metadata.version.header.size, metadata.version.header.extension = size_of(_Version), 0
        metadata.version.major, metadata.version.minor, metadata.traits = 0, _MINOR_VERSION, 0
        return 0
    call, request = local(JaxCall), struct_at(_Request, _buffer(frame.arguments, 0).data)
    call.count = 4 * _length(_buffer(frame.results, 0)) // ROW_STRIDE
    if not call.count:
        return 0
    addresses = struct_at(_Addresses, address_of(call) + _INPUTS)
    call.operation, addresses.inputs = request.operation, _buffer(frame.arguments, 1).data
    for index in range(_RESULT_COUNT):
        buffer = _buffer(frame.results, index)
        addresses.results[index] = buffer.data if _length(buffer) else 0
    config = _PROCESS.configs
    while config and struct_at(JaxConfig, config).identity != request.identity:
        config = struct_at(JaxConfig, config).next
    failure = run_rows(struct_at(JaxConfig, config), call) if config else Failure.UNKNOWN_ENV
    if not failure:
        return 0
    _describe(error, failure, call.failed_row)
    return struct_at(_Api, frame.api).create_error


def _handler_module(variant: Variant) -> ir.Module:
    """`create = _answer(frame, &error); return create ? create(&error) : 0`, since kernels cannot call an address."""
    word, module = ir.IntType(64), ir.Module()
    function = ir.Function(module, ir.FunctionType(word, [word]), TARGET)
    builder = ir.IRBuilder(function.append_basic_block())
    error = builder.ptrtoint(builder.alloca(word, size_of(_Error) // 8 + 1), word)
    answer = builder.inttoptr(word(native_address(_answer, variant)), ir.FunctionType(word, [word, word]).as_pointer())
    create = builder.call(answer, [function.args[0], error])
    with builder.if_then(builder.icmp_unsigned("!=", create, word(0))):
        builder.ret(builder.call(builder.inttoptr(create, function.ftype.as_pointer()), [error]))
    builder.ret(word(0))
    return module


@cache
def handler(variant: Variant) -> Any:
    """The C function to register with XLA. Each variant has its own machine code, and so its own function."""
    for failure, message in MESSAGES.items():
        ctypes.memmove(address_of(_PROCESS.messages[failure]), message.encode(), len(message))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(str(_handler_module(variant))), target_machine())
    engine.finalize_object()
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))  # XLA may still be running it as Python exits
    return ctypes.CFUNCTYPE(None)(engine.get_function_address(TARGET))


def register(config: JaxConfig, owner: object) -> None:
    """Lets calls find the configuration by its identity. `owner` holds the memory that it points to."""
    with _lock:
        if config.identity not in _owners:
            config.next, _owners[config.identity] = _PROCESS.configs, (config, owner)
            _PROCESS.configs = address_of(config)
