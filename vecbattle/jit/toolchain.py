"""The machine and the tools that code is built for and with."""

import importlib.util
import sys
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from vecbattle.jit.kinds import digest
from vecbattle.jit.settings import BOUNDSCHECK

OPTIMISATION_LEVEL = 2


@cache
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them everywhere; the CPU's name then implies them
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine(level: int = OPTIMISATION_LEVEL) -> Any:
    """Its code may lie at any distance from other units, from shared memory and from the C library.

    On Linux the small code model reaches those through full addresses that the loader stores beside the code.
    Elsewhere it assumes a linker that puts everything close together, so the large model is used.
    """
    triple, cpu, features = _host()
    model = "small" if "-linux" in triple else "large"
    if "-windows" in triple:  # LLVM's loader gives COFF code a jump stub in the place of far data
        triple += "-elf"
    relocation = "static" if "-windows" in triple else "pic"
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(cpu, features, level, reloc=relocation, codemodel=model, jit=True)


def _numba_version() -> bytes:
    """Read from its file, because importing numba takes longer than a warm start."""
    spec = importlib.util.find_spec("numba")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("vecbattle needs numba, unless NUMBA_DISABLE_JIT=1", name="numba")
    return Path(spec.origin).with_name("_version.py").read_bytes()


@cache
def toolchain_key() -> str:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    versions = sys.version, _numba_version(), llvmlite.__version__, llvm.llvm_version_info
    return digest(sources, versions, _host(), BOUNDSCHECK)
