"""Builds one program for each system, and checks that its code assumes no distance to anything outside it."""

import pickle
import subprocess
import sys
from pathlib import Path

import lief
import llvmlite.binding as llvm
import pytest

from vecbattle.jit import toolchain
from vecbattle.jit.backend.optimiser import optimise

PROGRAM = """
import pickle
from typing import Annotated
from vecbattle.jit import *
from vecbattle.jit import workers
from vecbattle.jit.definitions import OptimiseJob

class Block(Struct):
    values: Annotated[Array[I64], 10_000]

FAR, TABLE, STEPS = shared("far", Block()), Table("far", (int,)), (3, 1, 4, 1, 5, 9, 2, 6)

@compiled(cold=True)
def entry(index: int) -> int:
    return FAR.values[index] + STEPS[index & 7]

@kernel
def everything(index: int, power: float) -> float:
    block = local(Block)
    copy(block, FAR)
    block.values[index] = TABLE(index, index) + entry(index)
    return exp(block.values[STEPS[index]] ** power) + log(power) + power // 1.5

def recording(worker, job, run=workers._Worker.run):
    jobs.extend([job] * isinstance(job, OptimiseJob))
    return run(worker, job)

jobs, workers._Worker.run = [], recording
TABLE.add(entry)
everything(1, 2.0)
with open("jobs", "wb") as file:
    pickle.dump(jobs, file)
"""
# The ways of naming an outside symbol that hold a whole address, or that the loader gives a slot or a stub for one.
X86_64 = {"X86_64_64", "X86_64_GOTPCREL", "X86_64_GOTPCRELX", "X86_64_REX_GOTPCRELX"}
ARM64 = {"AARCH64_ABS64", "AARCH64_ADR_GOT_PAGE", "AARCH64_LD64_GOT_LO12_NC"}
SYSTEMS = {
    "x86_64-unknown-linux-gnu": (lief.ELF.Binary, X86_64, set()),
    "x86_64-pc-windows-msvc": (lief.ELF.Binary, {"X86_64_64"}, set()),
    "aarch64-unknown-linux-gnu": (lief.ELF.Binary, ARM64, {"AARCH64_CALL26", "AARCH64_JUMP26"}),
    "arm64-apple-darwin23.0.0": (lief.MachO.Binary, {"UNSIGNED", "GOT_LOAD_PAGE21", "GOT_LOAD_PAGEOFF12"}, set()),
}
C_LIBRARY = {"memcpy", "memmove", "memset", "bzero", "exp", "log", "pow", "floor", "fmod", "__chkstk"}


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("platforms")
    (folder / "program.py").write_text(PROGRAM)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VECBATTLE_CACHE", str(folder))
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        patch.delenv("NUMBA_DISABLE_JIT", raising=False)
        subprocess.run([sys.executable, "program.py"], cwd=folder, check=True)
    return pickle.loads((folder / "jobs").read_bytes())


def outside_references(binary):
    """Pairs of a symbol that the object does not define and a type of relocation."""
    if isinstance(binary, lief.ELF.Binary):
        named = [each for each in binary.object_relocations if each.symbol.name and not each.symbol.shndx]
        return {(each.symbol.name, each.type.name) for each in named}
    named = [each for section in binary.sections for each in section.relocations if each.has_symbol]
    kinds = lief.MachO.ARM64_RELOCATION
    return {(each.symbol.name[1:], kinds(each.type).name) for each in named if not each.symbol.numberof_sections}


@pytest.mark.parametrize("triple", SYSTEMS)
def test_code_reaches_whatever_is_outside_it_at_any_distance(jobs, monkeypatch, tmp_path, triple):
    kind, anywhere, stubbed = SYSTEMS[triple]
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    monkeypatch.setattr(toolchain, "_host", lambda: (triple, "", ""))
    references = set()
    for number, job in enumerate(jobs):
        (tmp_path / f"{number}.o").write_bytes(optimise(job))
        binary = lief.parse(tmp_path / f"{number}.o")
        assert isinstance(binary, kind)
        references |= outside_references(binary)
    ours = {(name, how) for name, how in references if "." in name}
    assert {"shared", "table", "__main__"} <= {name.partition(".")[0] for name, _ in ours}
    assert {how for _, how in ours} <= anywhere
    assert {"exp", "pow"} <= {name for name, _ in references - ours} <= C_LIBRARY
    assert {how for _, how in references - ours} <= anywhere | stubbed
