"""Where bounds-checked code records a bad index, since compiled code cannot raise."""

import ctypes
from collections.abc import Callable
from typing import Any

from vecbattle.jit.intrinsics import clear
from vecbattle.jit.statics import shared
from vecbattle.jit.structs import I64, Struct


class Fault(Struct):
    function_name: I64  # the address of a C string, or 0 while all is well
    index: I64
    length: I64


FAULT = shared("vecbattle.fault", Fault())
FAULT_SYMBOL = "shared.vecbattle.fault"


def checked(native: Callable[..., Any]) -> Callable[..., Any]:
    """Raises IndexError after a call that recorded a fault."""

    def call(*values: Any) -> Any:
        result = native(*values)
        if name := FAULT.function_name:
            message = f"index {FAULT.index} is outside an array of {FAULT.length} in {ctypes.string_at(name).decode()}"
            clear(FAULT)
            raise IndexError(message)
        return result

    return call
