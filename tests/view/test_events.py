"""Event tokens are the same wherever they are read."""

import copy

import numpy as np
import pytest

import vecbattle
from tests.datasets.playing import players_log, rows_of
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.dex.ids import FIRST_SPECIES, NAMES
from vecbattle.players import League, Policy
from vecbattle.view import EventKind, observation_layout

LOG = """|switch|p1a: A|Garchomp, M|357/357
|switch|p2a: B|Heatran, F|100/100
|turn|1
|move|p1a: A|Bulldoze|p2a: B
|-supereffective|p2a: B
|-damage|p2a: B|12/100
|-unboost|p2a: B|spe|1
|cant|p2a: B|flinch
|-heal|p2a: B|18/100|[from] item: Leftovers
|upkeep
|turn|2"""


def replayed(battles):
    return observe_rows(store_of(battles), range(len(battles)), "events")


def first_legal(seen):
    return seen["action_mask"].argmax(axis=-1)


def test_lines_become_tokens():
    start = players_log(vecbattle.Battles("gen9randombattle").input_log(0), "p2").split("\n")
    observer = vecbattle.Observer("gen9randombattle")
    observer.feed(f"{LOG}\n{start[-1]}")
    tokens = observer.observation("events").reshape(64, 9).tolist()
    words = [
        (EventKind(kind).name, side, NAMES[FIRST_SPECIES + species], NAMES[effect], *numbers)
        for kind, side, _, species, effect, *numbers in tokens[9::-1]
    ]
    assert words == [
        ("SWITCH", 2, "Garchomp", "", 0, 0, 100, 2),
        ("SWITCH", 1, "Heatran", "", 0, 0, 100, 2),
        ("TURN", 0, "", "", 0, 0, 0, 1),
        ("MOVE", 2, "Garchomp", "Bulldoze", 1, 1, 0, 1),
        ("SUPER_EFFECTIVE", 1, "Heatran", "", 0, 0, 0, 1),
        ("DAMAGE", 1, "Heatran", "", 0, 88, 12, 1),
        ("UNBOOST", 1, "Heatran", "", 0, 1, 5, 1),
        ("CANT", 1, "Heatran", "", 0, 2, 0, 1),
        ("HEAL", 1, "Heatran", "Leftovers", 0, 6, 18, 1),
        ("TURN", 0, "", "", 0, 0, 0, 0),
    ]
    assert not np.any(tokens[10:]) and observation_layout("gen9ou", "events").version == 1


@pytest.mark.parametrize("format", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_an_environment_a_live_player_and_a_replay_agree(format, tmp_path):
    env = vecbattle.make_vec(format, 6, None, 1, events=True, autoreset_mode="disabled")
    (seen, _), steps = env.reset(), []
    while not env.battles.done.all():
        steps += [seen["events"][row, 1].tobytes() for row in np.flatnonzero(env.battles.to_act[:, 1])]
        seen, *_ = env.step(env.battles.random_actions())
        assert env.single_observation_space["events"].contains(seen["events"][0])
    live = []
    for row in range(6):
        observer = vecbattle.Observer(format)
        for line in players_log(env.battles.input_log(row), "p2").split("\n"):
            observer.feed(line)
            if line.startswith("|request|") and observer.to_act:
                live.append(observer.observation("events").tobytes())
    rows = rows_of([env.battles.log(row, "spectator") for row in range(6)], tmp_path, events=True)
    assert sorted(steps) == sorted(live)
    assert set(steps) == {events.tobytes() for events in rows["events"][rows["player"] == 1]}


def test_events_follow_resets_copies_and_a_new_opponent():
    env, given = vecbattle.make_vec("gen9randombattle", 4, seed=0, events=True, max_episode_steps=5), []
    seen, _ = env.reset()
    for _ in range(8):
        seen, _, _, truncated, info = env.step(first_legal(seen))
        assert not truncated.any() or info["final_obs"][0]["events"][9 * 10]
    assert np.array_equal(seen["events"], replayed(env.battles)[:, 0])
    twin = copy.deepcopy(env)
    assert np.array_equal(*(each.step(first_legal(seen))[0]["events"] for each in (twin, env)))

    plain = vecbattle.make_vec("gen9randombattle", 1, seed=0)
    seen, *_ = plain.step(first_legal(plain.reset()[0]))
    assert "events" not in seen
    plain.opponent = Policy(lambda seen: given.append(seen["events"]) or first_legal(seen), events=True)
    expected = replayed(plain.battles)[:, 1]
    plain.step(first_legal(seen))
    assert np.array_equal(given[0], expected)


def test_a_policy_gets_the_same_events_in_a_rollout():
    given = []
    policy = Policy(lambda seen: given.append(seen["events"]) or first_legal(seen), events=True)
    vecbattle.rollout("gen9randombattle", 1, 4, p1=first_legal, p2=policy)
    in_rollout, given[:] = given[:], []
    env = vecbattle.make_vec("gen9randombattle", 1, policy, 4, autoreset_mode="disabled")
    seen, _ = env.reset()
    while not env.battles.done.all():
        seen, *_ = env.step(first_legal(seen))
    assert len(given) > 10 and np.array_equal(in_rollout, given)


@pytest.mark.parametrize("learner_reads_them", [False, True])
def test_a_member_of_a_league_gets_events(learner_reads_them):
    given, league = [], League()
    league.add(
        "reader", Policy(lambda seen: given.append(seen["events"]) or first_legal(seen), events=not learner_reads_them)
    )
    env = vecbattle.make_vec("gen9randombattle", 2, league, 0, events=learner_reads_them)
    seen, _ = env.reset()
    expected = replayed(env.battles)[:, 1]
    env.step(first_legal(seen))
    assert np.array_equal(given[0], expected)


def test_jax_gives_the_same_events_and_restores_them():
    jax = pytest.importorskip("jax")
    opponent = Policy(lambda seen: first_legal(seen) + 0 * seen["events"][:, 0], events=True)
    env, other = (
        make("gen9randombattle", 2, opponent, events=True) for make in (vecbattle.make_jax, vecbattle.make_vec)
    )
    (state, step), (seen, _) = env.reset(jax.random.key(3)), other.reset(seed=3)
    for _ in range(4):
        (state, step), (seen, *_) = env.step(state, first_legal(seen)), other.step(first_legal(seen))
    assert np.array_equal(step.events, seen["events"]) and step.events.any()
    assert np.array_equal(env.observe(env.restore(env.dump(state))).events, seen["events"])
