"""The Ray example, on a cluster that lives in another process and on loopback only."""

import importlib.util
import json
import subprocess
import sys
from collections import Counter
from ipaddress import ip_address
from pathlib import Path

import pytest

from examples.ray_evaluation import Evaluator
from vecbattle import Battles

ACTORS, SIZE, EPISODES, SEED = 2, 32, 5, 7
KILLING = f"""
import json
from collections import Counter
import psutil
from examples.ray_evaluation import scores, start_actors, start_local_cluster

start_local_cluster({ACTORS})
import ray

actors, totals, killed = start_actors({ACTORS}, {SIZE}, {SEED}), Counter(), []
for count, score in enumerate(scores(actors, {EPISODES}), 1):
    totals += score
    if count == 3:  # some actor is past its first episode, and none is at its last
        killed = ray.get([actor.process_id.remote() for actor in actors])
        for process_id in killed:
            psutil.Process(process_id).kill()
living = ray.get([actor.process_id.remote() for actor in actors])
family = [psutil.Process(), *psutil.Process().children(recursive=True)]
sockets = [each for each in psutil.net_connections() if each.pid in [process.pid for process in family]]
addresses = [end.ip for each in sockets for end in (each.laddr, each.raddr) if end]
commands = [part for process in family if process.status() != psutil.STATUS_ZOMBIE for part in process.cmdline()]
print("result", json.dumps([totals, killed, living, addresses, commands]))
ray.shutdown()
"""


def test_evaluators_hold_the_rows_of_one_large_batch():
    whole = Battles(n=4, seed=SEED)
    parts = [Evaluator(number, 2, SEED).battles.input_log(row) for number in range(2) for row in range(2)]
    assert parts == [whole.input_log(row) for row in range(4)] and len(set(parts)) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="lists other processes' sockets")
@pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs the ray extra")
def test_killed_actors_leave_the_totals_as_they_are():
    evaluators = [Evaluator(number, SIZE, SEED) for number in range(ACTORS)]
    expected = sum((each.play(episode) for each in evaluators for episode in range(EPISODES)), Counter())
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", KILLING], cwd=root, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    totals, killed, living, addresses, commands = json.loads(run.stdout.partition("result")[2].splitlines()[0])
    assert totals == expected and sum(expected.values()) - expected["turns"] == ACTORS * SIZE * EPISODES
    assert len({*killed, *living}) == 2 * ACTORS
    assert addresses and all(ip_address(each.removeprefix("::ffff:")).is_loopback for each in addresses)
    assert not [part for part in commands if part.endswith("dashboard.py")]
