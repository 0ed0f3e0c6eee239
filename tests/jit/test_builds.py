"""Builds a small program in other processes, each with a cache of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import vecbattle

SOURCES = {
    "toycore/__init__.py": "",
    "toycore/state.py": """
import os
from typing import Annotated
from vecbattle.jit import *

class Mon(Struct):
    hp: I16
    boosts: Annotated[Array[I8], 4]

class Rule(Constants):
    pass

Rule.BONUS = int(os.environ.get("BONUS", 0))
HANDLERS = Table("toy", (Mon, int), absent=-1, modules=("vecbattle.toyeffects.rules",))

@inlined
def doubled(amount: int) -> int:
    return amount * 2

@compiled
def heal(mon: Mon, amount: int = 1) -> None:
    mon.hp += amount + Rule.BONUS
""",
    "toycore/turn.py": """
from vecbattle.jit import *
from vecbattle.toycore.state import HANDLERS, Mon

@kernel
def turn(mon: Mon, handler: int, stat: int) -> int:
    HANDLERS(handler, mon, 10)
    return mon.hp + mon.boosts[stat]
""",
    "toycore/extra.py": """
from vecbattle.jit import *

@kernel
def extra() -> int:
    return 5
""",
    "toyeffects/__init__.py": "",
    "toyeffects/rules.py": """
from vecbattle.jit import *
from vecbattle.toycore.state import HANDLERS, Mon, doubled, heal

@compiled
def recover(mon: Mon, amount: int) -> None:
    heal(mon, doubled(amount))
    heal(mon)

HANDLERS.add(recover)
""",
}
PRELUDE = """
import os, sys, vecbattle
vecbattle.__path__.append(os.path.dirname(__file__))
from vecbattle.toycore.state import Mon
from vecbattle.toycore.turn import turn
"""
PLAY = "print(turn(Mon(), 1, 0))"
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder, self.cache, self._scripts = folder, folder / "cache", 0
        for name, text in SOURCES.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)

    def start(self, script: str = PLAY, **variables: str) -> subprocess.Popen[str]:
        self._scripts += 1
        path = self.folder / f"script{self._scripts}.py"
        path.write_text(PRELUDE + script)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "VECBATTLE"))}
        environment |= {"VECBATTLE_CACHE": str(self.cache), "PYTHONPATH": str(Path(vecbattle.__file__).parents[1])}
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [sys.executable, "-B", path], env=environment | variables, stdout=pipe, stderr=pipe, text=True
        )

    def run(self, script: str = PLAY, **variables: str) -> str:
        return finish(self.start(script, **variables))

    def edit(self, name: str, old: str, new: str) -> None:
        path = self.folder / name
        path.write_text(path.read_text().replace(old, new))

    def entries(self, pattern: str = "*.[bo]*") -> set[Path]:
        return set((self.cache / "native").glob(pattern))


def finish(process: subprocess.Popen[str]) -> str:
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return output.strip()


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path)


def test_interpreted_runs_need_no_compiler(project: Project) -> None:
    assert project.run(PLAY + "; print('llvmlite' in sys.modules)", NUMBA_DISABLE_JIT="1").split() == ["21", "False"]
    assert not project.cache.exists()


def test_a_warm_start_compiles_nothing_whatever_was_imported(project: Project) -> None:
    assert project.run() == "21"
    project.edit("toycore/state.py", "@inlined", "# a comment moves every line\n@inlined")
    script = "import subprocess; subprocess.Popen = None\nfrom vecbattle.toycore.extra import extra\n"
    assert project.run(script + "print(extra(), turn(Mon(), 1, 0), 'numba' in sys.modules)") == "5 21 False"


def test_an_edit_rebuilds_one_function_and_one_unit(project: Project) -> None:
    project.run()
    before = project.entries()
    project.edit("toycore/state.py", "amount * 2", "amount * 3")
    assert project.run() == "31"
    assert sorted(path.suffix for path in project.entries() - before) == [".bc", ".o"]


def test_constants_defaults_and_layouts_are_never_stale(project: Project) -> None:
    project.run()
    assert project.run(BONUS="100") == "221"
    project.edit("toycore/state.py", "amount: int = 1", "amount: int = 2")
    assert project.run() == "22"
    project.edit("toycore/state.py", "    hp: I16", "    level: I64\n    hp: I16")
    assert project.run("print(turn(Mon(hp=5), 1, 0))") == "27"


def test_source_edited_after_import_is_refused(project: Project) -> None:
    script = """
path = sys.modules[turn.__module__].__file__
text = open(path).read()
open(path, "w").write(text.replace("10", "99"))
try:
    turn(Mon(), 1, 0)
except vecbattle.jit.CompileError as error:
    print(error)
"""
    assert "in turn: its source no longer matches" in project.run(script)


def test_damaged_entries_are_rebuilt(project: Project) -> None:
    project.run()
    for number, path in enumerate(project.entries()):
        data = path.read_bytes()
        path.write_bytes([b"", data[: len(data) // 2], data[:-9] + b"corrupted"][number % 3])
    assert project.run() == "21"


def test_an_unwritable_cache_warns_once(project: Project) -> None:
    project.cache.write_text("a file stands where the folder should be")
    output, errors = project.start(PYTHONWARNINGS="always").communicate(timeout=120)
    assert output.strip() == "21"
    assert errors.count("set VECBATTLE_CACHE") == 1


def test_old_entries_are_evicted(project: Project) -> None:
    folder = project.cache / "native"
    folder.mkdir(parents=True)
    old, abandoned, foreign = folder / f"{'0' * 32}.o", folder / f"{'1' * 32}.bc.77.part", folder / "notes.txt"
    for path in (old, abandoned, foreign):
        path.write_bytes(bytes(2**20))
        os.utime(path, (0, 0))
    project.run(VECBATTLE_CACHE_LIMIT_MB="1")
    assert (old.exists(), abandoned.exists(), foreign.exists()) == (False, False, True)
    assert len(project.entries("*.o")) == 3


def test_of_many_processes_only_one_builds(project: Project) -> None:
    script = "spawned = []\nsys.addaudithook(lambda event, _: event == 'subprocess.Popen' and spawned.append(1))\n"
    processes = [project.start(script + "print(turn(Mon(), 1, 0), bool(spawned))") for _ in range(3)]
    assert sorted(map(finish, processes)) == ["21 False", "21 False", "21 True"]


@needs_fork
def test_a_killed_build_blocks_nobody(project: Project) -> None:
    script = "sys.addaudithook(lambda event, _: event == 'os.rename' and os.kill(os.getpid(), 9))\n"
    process = project.start(script + PLAY)
    process.communicate(timeout=120)
    assert process.returncode == -signal.SIGKILL
    assert project.run() == "21"


@needs_fork
def test_threads_and_a_daemonic_fork_in_the_middle_of_a_build(project: Project) -> None:
    script = """
import multiprocessing, threading, time
play = lambda: os.write(1, b"%d " % turn(Mon(), 1, 0))
threads = [threading.Thread(target=play) for _ in range(2)]
building = threading.Event()
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and building.set())
for thread in threads:
    thread.start()
building.wait()
time.sleep(0.1)
child = multiprocessing.get_context("fork").Process(target=play, daemon=True)
child.start()
for each in (*threads, child):
    each.join()
"""
    assert project.run(script) == "21 21 21"


def test_a_later_kernel_links_against_loaded_units(project: Project) -> None:
    script = """
from vecbattle.jit import kernel
turn(Mon(), 1, 0)
@kernel
def twice(mon: Mon) -> int:
    turn(mon, 1, 0)
    return turn(mon, 1, 0)
print(twice(Mon()))
"""
    assert project.run(script) == "42"


def test_bounds_checks(project: Project) -> None:
    script = """
for handler, stat in ((1, 4), (1, -1), (2, 0), (1, 3)):
    try:
        print(turn(Mon(), handler, stat))
    except IndexError as error:
        print(error)
"""
    assert project.run(script, VECBATTLE_BOUNDSCHECK="1").splitlines() == [
        "index 4 is outside an array of 4 in vecbattle.toycore.turn.turn",
        "index -1 is outside an array of 4 in vecbattle.toycore.turn.turn",
        "index 2 is outside an array of 2 in vecbattle.toycore.turn.turn",
        "21",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="perf is Linux's")
def test_perf_map(project: Project) -> None:
    pid, address = project.run("print(os.getpid(), vecbattle.jit.native_address(turn))", VECBATTLE_PERF="1").split()
    path = Path(f"/tmp/perf-{pid}.map")
    starts = {name: int(start, 16) for start, _, name in map(str.split, path.read_text().splitlines())}
    path.unlink()
    assert starts["vecbattle.toycore.turn.turn"] == int(address)
    assert "vecbattle.toyeffects.rules.recover" in starts
