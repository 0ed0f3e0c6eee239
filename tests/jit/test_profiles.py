"""Records a small program's profile in another process, and builds with it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import vecbattle
from vecbattle.dex.variants import MODS, SHAPES, variant_for
from vecbattle.jit.backend.profiling import site_of
from vecbattle.jit.functions import FUNCTIONS
from vecbattle.jit.profiles import TOTAL, merged_counts, profile_of

PROGRAM = """
import json, pathlib, sys
from vecbattle.jit import Variant, inlined, kernel, using
from vecbattle.jit.backend import optimiser
from vecbattle.jit.profiles import take_counts
from vecbattle.jit.workers import Workers

@inlined
def is_multiple(value: int, of: int) -> int:
    if value % of == 0:
        return 1
    return 0

@kernel
def multiples(stop: int) -> int:
    found = 0
    for value in range(stop):
        found += is_multiple(value, 4) + 100 * is_multiple(value, 10)
    return found

texts, run = [], Workers.run
def run_here(self, tasks):
    optimiser._run_usual_passes = lambda unit, machine: texts.append(str(unit))
    for job, keep in tasks:
        keep(optimiser.optimise(job)) if hasattr(job, "profiles") else run(self, [(job, keep)])
Workers.run = run_here

with using(Variant(250, "toy", profiles=list(map(pathlib.Path, sys.argv[1:])))):
    print(json.dumps([multiples(100), list(take_counts().items()), texts]))
"""


@pytest.fixture
def run(tmp_path):
    def run(*profiles, source=PROGRAM, **variables):
        (tmp_path / "program.py").write_text(source)
        environment = {name: value for name, value in os.environ.items() if name != "NUMBA_DISABLE_JIT"}
        environment |= {"VECBATTLE_CACHE": str(tmp_path), "PYTHONPATH": str(Path(vecbattle.__file__).parents[1])}
        command = [sys.executable, "program.py", *profiles]
        done = subprocess.run(command, cwd=tmp_path, env=environment | variables, capture_output=True, check=True)
        result, counts, texts = json.loads(done.stdout)
        return result, {site: tuple(pair) for site, pair in counts}, "".join(texts)

    return run


def test_a_branch_is_counted_apart_for_each_call_that_it_is_inlined_at(run):
    result, counts, _ = run(VECBATTLE_COUNT="1")
    assert result == 1025
    assert counts.pop(site_of("__main__.multiples")) == (0, 2)
    assert sorted(counts.values()) == [(1, 100), (75, 25), (90, 10)]


def test_a_profile_reaches_the_optimiser_and_outlasts_an_edit(run, tmp_path):
    (tmp_path / "toy.bin").write_bytes(profile_of([(1, run(VECBATTLE_COUNT="1")[1])]))
    result, counts, text = run()
    assert (result, counts, text.count("branch_weights")) == (1025, {}, 0)
    result, _, text = run("toy.bin")
    assert (result, text.count("branch_weights"), text.count("function_entry_count")) == (1025, 3, 1)
    result, _, text = run("toy.bin", source=PROGRAM.replace("is_multiple(value, 10)", "is_multiple(value, 50)"))
    assert (result, text.count("branch_weights")) == (225, 2)


def test_runs_count_by_their_shares_and_an_earlier_profile_overrides_a_later_one():
    first, second = profile_of([(0.75, {1: (1, 2)}), (0.25, {2: (0, 1000)})]), profile_of([(1, {2: (1, 0), 3: (0, 1)})])
    assert merged_counts([first, second]) == {1: (TOTAL / 4, TOTAL / 2), 2: (0, TOTAL / 4), 3: (0, TOTAL / 2)}


@pytest.mark.parametrize("mod", MODS)
def test_the_recorded_profiles_know_most_of_the_engine(mod):
    """If not, record them again with `python -m benchmarks.profiles`."""
    variant = variant_for(mod, SHAPES["singles"])
    variant.import_layers()
    known = merged_counts([variant.profiles[0].read_bytes()])
    engine = [each for each in FUNCTIONS.values() if each.package == "vecbattle.engine" and each.inlining != "always"]
    assert sum(site_of(each.symbol) in known for each in engine) > 0.9 * len(engine) > 100
