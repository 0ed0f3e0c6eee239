"""Lets XLA call `run_rows` on the CPU through its foreign function interface, with no C compiler and no Python.

The structs follow xla/ffi/api/c_api.h, which jaxlib ships, on 64-bit machines. `handler.py` joins the kernels here into
the function that XLA calls.
"""

import ctypes
import threading
from typing import Annotated

from vecbattle.batch.threads import ROWS_FOR_A_THREAD
from vecbattle.envs.xla.rows import (
    FAILURE_KINDS,
    MESSAGES,
    NO_FAILURE,
    ROW_STRIDE,
    Failure,
    JaxCall,
    JaxConfig,
    run_rows,
)
from vecbattle.jit import (
    I32,
    I64,
    U8,
    Array,
    Pointer,
    Raw,
    Struct,
    address_of,
    clear,
    inlined,
    kernel,
    shared,
    size_of,
    struct_at,
)

_METADATA_EXTENSION, _INVALID_ARGUMENT = 1, 3
_MINOR_VERSION = 1  # the oldest that has all that is used here
_MESSAGE_LIMIT, _DIGIT_LIMIT = 160, 20
_SHARE = 64  # rows, which a thread takes at a time
_INPUTS = vars(JaxCall)["inputs"].offset  # the results' addresses follow
_RESULT_COUNT = (size_of(JaxCall) - _INPUTS) // 8 - 1
_owners: dict[int, tuple[JaxConfig, object]] = {}  # kept for good: a compiled function may outlive its environment
_lock = threading.Lock()


class _Header(Struct):
    size: I64
    extension: I64


class _Version(Struct):
    header: _Header
    major: I32
    minor: I32


class _Api(Struct):
    header: _Header
    version: _Version
    internal: I64
    create_error: I64
    get_error_message: I64
    destroy_error: I64
    unused: Annotated[Array[I64], 8]
    schedule: I64


class _Buffers(Struct):
    header: _Header
    count: I64
    types: I64
    buffers: Pointer[Array[I64]]


class _Frame(Struct):
    header: _Header
    api: Pointer[_Api]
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


class _Metadata(Struct):
    size: I64
    version: _Version
    traits: I32


class _Task(Struct):
    header: _Header
    context: I64
    function: I64
    data: I64


class _Destruction(Struct):
    header: _Header
    error: I64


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
    threads: I64


class Job(Struct):
    """One call, as its threads share it."""

    # These four change by atomic operations.
    taken: I64  # rows, in whole shares
    done: I64  # likewise
    users: I64  # the caller, and the tasks that have not ended
    failure: I64  # the least that `run_rows` has returned
    count: I64
    share: I64
    config: Pointer[JaxConfig]
    call: JaxCall
    # XLA's functions, each with its argument.
    schedule: I64
    task: _Task
    destroy_error: I64
    destruction: _Destruction
    error: _Error


class _Process(Struct):
    configs: I64  # the address of the first in a list
    messages: Annotated[Array[Annotated[Array[U8], _MESSAGE_LIMIT]], len(Failure)]


_PROCESS = shared("xla.process", _Process())
for _failure, _message in MESSAGES.items():
    ctypes.memmove(address_of(_PROCESS.messages[_failure]), _message.encode(), len(_message))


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


@inlined
def _read_buffers(frame: _Frame, call: JaxCall) -> None:
    addresses = struct_at(_Addresses, address_of(call) + _INPUTS)
    addresses.inputs = _buffer(frame.arguments, 1).data
    for index in range(_RESULT_COUNT):
        buffer = _buffer(frame.results, index)
        addresses.results[index] = buffer.data if _length(buffer) else 0


@kernel
def begin_job(frame: _Frame, job: Job, task: int) -> int:
    """Returns how many other threads should call the function at `task`. Under `vmap` the rows are simply more."""
    clear(job)
    job.users, job.failure = 1, NO_FAILURE
    extension = struct_at(_Extension, frame.header.extension)
    if frame.header.extension and extension.type == _METADATA_EXTENSION:
        metadata = struct_at(_Metadata, extension.metadata)
        metadata.version.header.size, metadata.version.header.extension = size_of(_Version), 0
        metadata.version.major, metadata.version.minor, metadata.traits = 0, _MINOR_VERSION, 0
        return 0
    count = 4 * _length(_buffer(frame.results, 0)) // ROW_STRIDE
    if not count:
        return 0
    request, config = struct_at(_Request, _buffer(frame.arguments, 0).data), _PROCESS.configs
    while config and struct_at(JaxConfig, config).identity != request.identity:
        config = struct_at(JaxConfig, config).next
    if not config:
        job.failure = Failure.UNKNOWN_ENV
        return 0
    _read_buffers(frame, job.call)
    job.config, job.call.operation, job.count = struct_at(JaxConfig, config), request.operation, count
    job.users = max(1, min(request.threads, count // ROWS_FOR_A_THREAD))
    job.share = _SHARE if job.users > 1 else count
    job.schedule, job.task.header.size = frame.api.schedule, size_of(_Task)
    job.task.context, job.task.function, job.task.data = frame.context, task, address_of(job)
    job.destroy_error, job.destruction.header.size = frame.api.destroy_error, size_of(_Destruction)
    return job.users - 1


@kernel
def run_share(job: Job, start: int) -> int:
    return run_rows(job.config, job.call, start, min(start + job.share, job.count))


@kernel
def end_job(frame: _Frame, job: Job) -> int:
    """Returns 0, or else the function that makes an XLA error of `job.error`."""
    if job.failure == NO_FAILURE:
        return 0
    _describe(job.error, job.failure % FAILURE_KINDS, job.failure // FAILURE_KINDS)
    return frame.api.create_error


def register(config: JaxConfig, owner: object) -> None:
    """Lets calls find the configuration by its identity. `owner` holds the memory that it points to."""
    with _lock:
        if config.identity not in _owners:
            config.next, _owners[config.identity] = _PROCESS.configs, (config, owner)
            _PROCESS.configs = address_of(config)
