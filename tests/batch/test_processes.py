"""Other processes, other threads, and the other ways of running the same source."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.batch.playing import SINGLES, play, state
from vecbattle import Battles, rollout

DIGEST = """
import hashlib, pickle, sys
from vecbattle import Battles, rollout
from vecbattle.batch.battles import store_of

count, digest = int(sys.argv[1]), hashlib.sha256()
for format in ("gen9randombattle", "gen9vgc2025regi"):
    battles = Battles(format, count, 11)
    for step in range(25):
        battles.step(battles.random_actions())
        battles.reset(battles.done)
        if step == 9:
            battles = battles.clone(slice(None))
            battles.reseed(2**64 - 1)
    digest.update(battles.mask.tobytes() + b"".join(bytes(store_of(battles).battle(row)) for row in range(count)))
    print(digest.hexdigest(), rollout(format, count, 12).checksum)
"""
ENDLESS = """
from vecbattle import rollout

def teams():
    print(flush=True)
    return "Mew||||tackle|||||||"

rollout("gen9randombattle", 10**12, threads=2, teams={"p1": teams})
"""


def digest(count, **environment):
    command = [sys.executable, "-c", DIGEST, str(count)]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_compiled_and_interpreted_runs_end_in_the_same_bytes():
    assert digest(2, NUMBA_DISABLE_JIT="1") == digest(2, NUMBA_DISABLE_JIT="0") != ""


def test_no_index_is_out_of_bounds():
    assert digest(500, NUMBA_DISABLE_JIT="0", VECBATTLE_BOUNDSCHECK="1") == digest(500, NUMBA_DISABLE_JIT="0")


def play_on(battles, results):
    results.put(state(play(battles, 10)))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_child_process_plays_on_with_threads_of_its_own(method):
    battles, context = play(Battles(SINGLES, 256, threads=2), 5), multiprocessing.get_context(method)
    results = context.Queue()
    child = context.Process(target=play_on, args=(battles, results), daemon=True)
    child.start()
    assert results.get(timeout=300) == state(play(battles, 10))
    child.join()


def test_two_python_threads_play_separate_batches():
    def end_of(seed):
        return state(play(Battles(SINGLES, 256, seed, threads=2), 40))

    with ThreadPoolExecutor(2) as executor:
        assert list(executor.map(end_of, range(2))) == [end_of(0), end_of(1)]


def test_two_python_threads_take_turns_on_one_batch():
    def defaults(battles, steps):
        for _ in range(steps):
            battles.step([[-2, -2]] * 64)
        return battles

    shared = Battles(SINGLES, 64)
    with ThreadPoolExecutor(2) as executor:
        list(executor.map(defaults, [shared] * 2, [15] * 2))
    assert state(shared) == state(defaults(Battles(SINGLES, 64), 30))


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_ends_a_long_rollout():
    restored = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # background jobs ignore it
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", restored + ENDLESS], stdout=pipe, stderr=pipe, text=True) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


CROWDED = """
import mmap
import vecbattle

# Small holes on one side of a wide mapping, and room for anything large only on the other, as in a Ray worker.
pieces = [mmap.mmap(-1, 16 * mmap.PAGESIZE) for _ in range(2000)]
wall = mmap.mmap(-1, 8 << 30, mmap.MAP_PRIVATE, prot=0)
for piece in pieces[::2]:
    piece.close()
print(vecbattle.rollout(battles=20).checksum)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="lays out Linux's address space")
def test_code_loads_wherever_there_is_room():
    expected = rollout(battles=20).checksum
    run = subprocess.run([sys.executable, "-c", CROWDED], capture_output=True, text=True)
    assert run.stdout.strip() == str(expected), run.stderr
