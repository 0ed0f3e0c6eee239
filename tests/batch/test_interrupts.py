"""Ctrl-C at random moments of every call that changes a batch or an environment.

A timer would rarely hit the narrow gaps between two lines. So the interrupt is raised by a profiler, at the places
where Python looks for signals: where a function starts and where a call returns.
"""

import gc
import inspect
import itertools
import random
import sys

import numpy as np
import pytest

from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, play, state
from vecbattle import Battles, make_vec
from vecbattle.batch import threads
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.jit import INTERPRETED

pytestmark = [
    pytest.mark.skipif(INTERPRETED, reason="only a compiled kernel is safe from interrupts"),
    pytest.mark.filterwarnings("error::UserWarning"),
]
TRIES = 50  # for each call below, which makes over 1,000 in all
REVERSED = "]".join(reversed(PLAIN.split("]")))


def moments_in(call, interrupted_at=-1):
    """Makes the call, and counts the moments at which Ctrl-C could stop it."""
    moments = itertools.count()

    def profile(frame, event, _):
        is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR  # one that is being closed swallows errors
        if event in ("call", "return", "c_return") and not is_generator and next(moments) == interrupted_at:
            raise KeyboardInterrupt

    gc.disable()  # finalizers swallow errors too
    sys.setprofile(profile)
    try:
        call()
    finally:
        sys.setprofile(None)
        gc.enable()
    return next(moments)


def interrupted(make):
    """`make` gives a subject and a call that changes it. Yields the subject after each of many interrupts."""
    make()[1]()  # builds the kernels
    total, chance, left = moments_in(make()[1]), random.Random(0), TRIES
    while left:
        subject, call = make()
        try:
            moments_in(call, chance.randrange(total))  # with threads, the count of moments varies
        except KeyboardInterrupt:
            left -= 1
            yield subject


def rows_of(battles):
    """Each row's state, teams and history."""
    store = store_of(battles)
    teams = [[store.team_of(row, player)[0].digest for player in range(2)] for row in range(len(battles))]
    return [(each, teams[row], store.history_data(row)) for row, each in enumerate(state(battles))]


def changing_teams():
    teams = itertools.cycle([PLAIN, IDLE, REVERSED])
    return lambda: next(teams)


def made(format=SINGLES, steps=3, **options):
    return play(Battles(format, 3, 1, **options), steps)


def about_to_archive():
    battles = Battles(SINGLES, 3, teams=IDLE)
    while not store_of(twin := play(battles.clone(), 1)).archives:
        battles = twin
    return battles


def stepping(battles):
    actions = battles.random_actions()
    return lambda: battles.step(actions)


CALLS = {
    "step": lambda _: (a := made(DOUBLES), stepping(a)),
    "step that archives": lambda long: (a := long.clone(), stepping(a)),
    "step on threads": lambda _: (a := made(threads=3), stepping(a)),
    "reset": lambda _: (a := made(), lambda: a.reset([0, 2])),
    "reset to made teams": lambda _: (a := made(teams=changing_teams()), a.reset),
    "reset on threads": lambda _: (a := made(teams=changing_teams(), threads=3), a.reset),
    "reset with a seed": lambda _: (a := made(teams=changing_teams()), lambda: a.reset(seed=7)),
    "reseed": lambda long: (a := long.clone(), lambda: a.reseed(5)),
    "copy other teams": lambda _: (a := made(), lambda b=made(teams=PLAIN): a.copy_from(b)),  # noqa: B008
    "copy archives": lambda long: (a := made(), lambda b=play(long.clone(), 2): a.copy_from(b)),  # noqa: B008
    "copy on threads": lambda _: (a := made(threads=3), lambda b=made(teams=PLAIN): a.copy_from(b)),  # noqa: B008
    "copy within": lambda _: (a := made(teams=changing_teams()), lambda: a.copy_from(a, [1, 2, 0])),
}


@pytest.fixture(autouse=True)
def shares_of_one_row(monkeypatch, request):
    if "threads" in request.node.name:
        monkeypatch.setattr(threads, "ROWS_FOR_A_THREAD", 1)


@pytest.fixture(scope="module")
def long():
    return about_to_archive()


@pytest.mark.parametrize("name", CALLS)
def test_each_row_of_a_batch_is_left_before_or_after(name, long):
    battles, call = CALLS[name](long)
    before = rows_of(battles), store_of(battles).seed
    call()
    after = rows_of(battles), store_of(battles).seed
    assert before != after
    for battles in interrupted(lambda: CALLS[name](long)):
        rows = rows_of(battles)
        assert all(row in either for row, *either in zip(rows, before[0], after[0], strict=True))
        assert "threads" in name or (rows, store_of(battles).seed) in (before, after)
        twin = Battles.__new__(Battles)
        twin.__setstate__(battles.__getstate__())
        assert rows_of(twin) == rows
        assert rows_of(play(twin, 2)) == rows_of(play(battles, 2))


def first_legal(seen):
    return seen["action_mask"].argmax(axis=-1)


ENVS = {
    "plain": dict,
    "a policy": lambda: {"opponent": first_legal, "reward": lambda before, after, reward: reward},
    "made teams": lambda: {"teams": changing_teams(), "max_episode_steps": 2},
    "threads": lambda: {"teams": changing_teams(), "max_episode_steps": 2, "threads": 3, "opponent": first_legal},
}
ENV_CALLS = {
    "step": lambda env: env.step(env.action_masks().argmax(axis=-1)),
    "reset": lambda env: env.reset(seed=4),
    "partial reset": lambda env: env.reset(options={"reset_mask": np.array([True, False, True])}),
}


@pytest.mark.parametrize("call", ENV_CALLS)
@pytest.mark.parametrize("name", ENVS)
def test_an_environment_can_be_saved_and_goes_on(name, call, tmp_path):
    def make():
        env = make_vec(SINGLES, 3, seed=0, **ENVS[name]())
        ENV_CALLS["step"](env)
        return env, lambda: ENV_CALLS[call](env)

    for env in interrupted(make):
        env.battles.save(tmp_path / "saved")
        assert rows_of(Battles.load(tmp_path / "saved")) == rows_of(env.battles)
        assert np.array_equal(env.action_masks(), env.battles.mask[:, 0])
        seen = ENV_CALLS["step"](env)[0]["observation"]
        assert np.array_equal(seen, observe_rows(store_of(env.battles), range(3), "vector")[:, 0])


def test_teams_that_no_row_uses_are_let_go():
    names = itertools.count()
    battles = Battles(SINGLES, 1, teams=lambda: f"N{next(names)}|Mew|||tackle|||||||")
    for _ in range(100):
        battles.reset()
        assert f"N{next(names) - 1}" in battles.input_log(0)
    assert len(store_of(battles).pools) < 80
