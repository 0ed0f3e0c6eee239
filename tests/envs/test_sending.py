import copy
import subprocess
import sys
import threading

import numpy as np
import pytest
from gymnasium.error import AlreadyPendingCallError, NoAsyncCallError

import vecbattle


def first_legal(seen):
    return seen["action_mask"].argmax(axis=-1)


def test_two_halves_play_the_battles_of_the_whole():
    whole = vecbattle.make_vec(num_envs=16, seed=4)
    halves = [vecbattle.make_vec(num_envs=8, seed=4, first_index=first) for first in (0, 8)]
    seen, ended = whole.reset()[0], 0
    for half in halves:
        half.send(first_legal(half.reset()[0]))
    for _ in range(80):
        seen, reward, terminated, _, _ = whole.step(first_legal(seen))
        ended += terminated.sum()
        for half, rows in zip(halves, (slice(8), slice(8, 16)), strict=True):
            part, part_reward, part_terminated, _, _ = half.recv()
            half.send(first_legal(part))
            assert np.array_equal(part["observation"], seen["observation"][rows])
            assert np.array_equal(part_reward, reward[rows]) and np.array_equal(part_terminated, terminated[rows])
    assert ended


def test_the_step_runs_while_the_caller_goes_on_and_nothing_else_may_change_the_environment():
    asked, may_answer = threading.Event(), threading.Event()

    def opponent(seen):
        asked.set()
        may_answer.wait(60)
        return first_legal(seen)

    env = vecbattle.make_vec(num_envs=2, opponent=opponent, seed=0)
    actions = first_legal(env.reset()[0])
    env.send(actions)
    assert asked.wait(60)
    calls = env.reset, env.action_masks, env.action_space.sample, lambda: env.step(actions), lambda: env.send(actions)
    for call in (*calls, lambda: copy.deepcopy(env), lambda: setattr(env, "opponent", "random")):
        with pytest.raises(AlreadyPendingCallError, match="recv"):
            call()
    may_answer.set()
    env.recv()
    assert copy.deepcopy(env).battles.turn.tolist() == [2, 2]


def test_an_error_comes_from_recv_and_leaves_the_battles_as_they_were():
    env = vecbattle.make_vec(num_envs=2, seed=0)
    seen, _ = env.reset()
    env.send(seen["action_mask"].argmin(axis=-1))
    with pytest.raises(vecbattle.IllegalActionError):
        env.recv()
    with pytest.raises(NoAsyncCallError, match="send"):
        env.recv()
    assert env.battles.turn.tolist() == [1, 1]


def test_python_exits_cleanly_with_a_step_under_way():
    program = "import vecbattle; env = vecbattle.make_vec(num_envs=2048); env.send(env.action_space.sample())"
    assert subprocess.run([sys.executable, "-c", program], timeout=300).returncode == 0
