import ctypes
import threading

import numpy as np
import pytest

from vecbattle.jit import I16, I32, INTERPRETED, Array, Struct, array, as_numpy, bound, compiled, kernel, native_address

native_only = pytest.mark.skipif(INTERPRETED, reason="needs native code")


class Mon(Struct):
    hp: I16


@kernel
def hurt(mons: Array[Mon], damage: Array[I32], count: int, scale: float = 1.0, *, heal: bool = False) -> bool:
    for index in range(count):
        mons[index].hp += int(damage[index] * scale) * (1 if heal else -1)
    return mons[0].hp < 0


@kernel
def stronger(first: Mon, second: Mon) -> Mon:
    return first if first.hp > second.hp else second


def test_arrays_are_flat_and_may_come_from_numpy() -> None:
    mons, damage = array(Mon, 4), np.array([[1, 2], [3, 4]], np.int32)
    assert hurt(mons, damage, np.int64(4)) is True
    assert hurt(as_numpy(mons), damage, count=3, scale=3, heal=np.True_) is False
    assert as_numpy(mons)["hp"].tolist() == [2, 4, 6, -4]


@pytest.mark.parametrize(
    "damage", [np.zeros(4, np.int64), np.zeros(8, np.int32)[::2], np.zeros(4, ">i4"), [0, 0], array(I16, 4), None]
)
def test_wrong_arrays_are_refused(damage: object) -> None:
    with pytest.raises(TypeError, match=r"hurt\(\) argument 'damage' must be .* C-contiguous numpy array of int32"):
        hurt(array(Mon, 4), damage, 4)


def test_wrong_scalars_and_structs_are_refused() -> None:
    call = bound(hurt, array(Mon, 1), array(I32, 1))
    with pytest.raises(TypeError, match="'count' must be an int, not float"):
        call(1.0)
    with pytest.raises(TypeError, match="'scale' must be a float, not str"):
        call(1, "2")
    with pytest.raises(OverflowError):
        call(2**63)
    with pytest.raises(TypeError, match="missing"):
        call()
    with pytest.raises(TypeError, match="'second' must be a Mon, not int"):
        stronger(Mon(), 0)


def test_bound_calls_keep_their_arguments_alive() -> None:
    mons = array(Mon, 1)
    call = bound(hurt, mons, np.full(1 << 20, 5, np.int32))
    call(1)
    call(1, 2.0)
    assert mons[0].hp == -15


def test_only_kernels_can_be_bound() -> None:
    with pytest.raises(TypeError, match="is not a @kernel"):
        bound(compiled(lambda: None))


def test_a_struct_result_is_a_reference() -> None:
    weak, strong = Mon(hp=1), Mon(hp=2)
    assert stronger(weak, strong) == strong


@native_only
def test_native_address_has_the_c_abi() -> None:
    weak, strong = Mon(hp=1), Mon(hp=2)
    function = ctypes.CFUNCTYPE(*[ctypes.c_void_p] * 3)(native_address(stronger))
    assert function(ctypes.addressof(weak), ctypes.addressof(strong)) == ctypes.addressof(strong)


@native_only
def test_the_gil_is_released() -> None:
    @kernel
    def churn(progress: Array[I32], rounds: int) -> int:
        state = 1
        for count in range(rounds):
            state = state * 6364136223846793005 + (state >> 7)
            progress[state & 1] = count
        return state

    rounds, progress, seen = 200_000_000, np.zeros(2, np.int32), set()
    thread = threading.Thread(target=bound(churn, progress, rounds))
    thread.start()
    while thread.is_alive():
        seen.add(int(progress.max()))
        thread.join(0.005)
    assert seen - {0, rounds - 1}
