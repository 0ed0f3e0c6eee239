import copy
import pickle
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest

import vecbattle
from tests.batch.playing import DOUBLES, IDLE, SINGLES
from tests.envs.acting import last_legal, play_out, trace
from tests.players.policies import POLICIES, digest, nth_legal
from vecbattle import make_vec
from vecbattle.players import League, Policy

SAVED = Path(__file__).parent / "fixtures/league-1.zip"


def quits_when_due(parameters, seen, calls):
    """Forfeits at the call that its parameters name."""
    legal = nth_legal(seen["action_mask"], calls + digest(seen["observation"]))
    return legal - (legal + 1) * (calls >= parameters["due"]), calls + 1


NETWORK = Policy(quits_when_due, "ids", slot_by_slot=True, initial_state=0)


def league_of(capacity=4, **dues):
    league = League(NETWORK, capacity=capacity)
    for name, due in dues.items():
        league.add(name, parameters={"due": np.int32(due)})
    return league


def results(league):
    return {name: (each.wins, each.losses, each.ties) for name, each in league.members.items()}


def stepped(env):
    _, _, ended, _, info = env.step(env.action_masks().argmax(axis=-1))
    return ended, info["opponent"]


@pytest.mark.parametrize("player", ["heuristic", last_legal, POLICIES["by_slot"]], ids=["compiled", "bare", "policy"])
def test_a_member_plays_as_it_does_alone(player):
    league = League()
    league.add("only", player)
    envs = [make_vec(DOUBLES, 3, opponent, 0, slot_by_slot=True) for opponent in (league, player)]
    assert trace(envs[0], 80) == trace(envs[1], 80)
    assert sum(results(league)["only"]) > 0


def test_changes_reach_new_battles_and_leave_the_others():
    env = make_vec("gen9customgame", 200, league := league_of(old=2), 0, teams=IDLE)
    assert (env.reset()[1]["opponent"] == -1).all()
    stepped(env)
    league.add("new", parameters={"due": np.int32(0)})
    league.drop("old")
    assert not stepped(env)[1].any()
    ended, opponents = stepped(env)
    assert ended.all() and not opponents.any()
    ended, opponents = stepped(env)
    assert ended.all() and (opponents == 1).all()
    league.add("heuristic", weight=3)
    ended, opponents = stepped(env)
    assert np.array_equal(ended, opponents == 1) and 30 < ended.sum() < 70
    assert results(league) == {"new": (200 + ended.sum(), 0, 0), "heuristic": (0, 0, 0)}


def test_a_battle_that_changed_hands_is_not_counted():
    env = make_vec(SINGLES, 5, league := league_of(2, old=9, idle=9), 0)
    league.set_weights({"idle": 0})
    stepped(env)
    league.set_weights({"idle": 1e-30})
    league.drop("old")
    league.add("new", parameters={"due": np.int32(0)})
    ended, opponents = stepped(env)
    assert ended.all() and (opponents == -1).all() and results(league)["new"] == (0, 0, 0)


def test_each_result_is_counted_once():
    league = League()
    league.add("random")
    returns = play_out(make_vec(SINGLES, 30, league, 0, autoreset_mode="disabled"))
    assert results(league)["random"][:2] == ((returns > 0).sum(), (returns < 0).sum())


def test_a_copy_goes_on_with_the_same_members():
    env = make_vec(SINGLES, 20, league := league_of(short=2, long=4), 0)
    stepped(env)
    league.set_weights({"long": 0})
    twins = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    first, *others = (np.array([stepped(each) for _ in range(6)]) for each in twins)
    assert first[:, 1].any() and all(np.array_equal(first, other) for other in others)
    assert results(twins[2].opponent) == results(league)


def test_jax_plays_the_same_battles_and_compiles_once():
    jax, traces = pytest.importorskip("jax"), []
    ours, theirs = leagues = league_of(3, a=3, b=8), league_of(3, a=3, b=8)
    options = {"slot_by_slot": True, "observation": "ids"}
    env, jax_env = make_vec(DOUBLES, 40, ours, 5, **options), vecbattle.make_jax(DOUBLES, 40, theirs, **options)

    @jax.jit
    def step(state, actions, members):
        traces.append(1)
        return jax_env.step(state, actions, members)

    changes = {
        3: lambda league: league.add("heuristic"),
        8: lambda league: (league.drop("b"), league.add("c", parameters={"due": np.int32(5)})),
        14: lambda league: league.prioritise(lambda rates: np.array([1, 0, 2])),
    }
    (seen, _), (state, _), reported = env.reset(), jax_env.reset(jax.random.key(5)), set()
    for number in range(24):
        for league in leagues:
            changes.get(number, len)(league)
        actions = last_legal(seen)
        state, now = step(jax_env.restore(jax_env.dump(state)) if number == 5 else state, actions, theirs.for_jax())
        theirs.record(now.opponent, now.winner)
        seen, *_, info = env.step(actions)
        assert np.array_equal(now.observation, seen["observation"]) and np.array_equal(now.opponent, info["opponent"])
        reported |= set(info["opponent"].tolist())
    assert reported == {-1, 0, 1, 2, 3} and ours.members == theirs.members and len(traces) == 1
    with pytest.raises(TypeError, match="for_jax"):
        jax_env.step(state, actions)
    theirs.drop("c")
    theirs.add("mine", last_legal)
    with pytest.raises(ValueError, match="mine is neither"):
        theirs.for_jax()


def test_priorities_follow_recent_results():
    league = league_of(easy=0, level=0, hard=0)
    league.record([[0, 1, 2]] * 400, [[0, 0, 1], [0, 1, 1], [0, 2, 0], [0, -1, 1]] * 100)
    assert results(league) == {"easy": (400, 0, 0), "level": (100, 100, 100), "hard": (100, 300, 0)}
    league.prioritise()
    assert [each.weight for each in league.members.values()] == pytest.approx([0, 0.25, 0.5625], abs=0.01)
    league.prioritise("even")
    assert [each.weight for each in league.members.values()] == pytest.approx([0, 0.25, 0.1875], abs=0.01)
    league.record([2] * 2000, [0] * 2000)
    assert league.members["hard"].win_rate > 0.98


def test_elsewhere_it_is_a_pool():
    assert vecbattle.rollout(SINGLES, 6, p2=league_of(a=0, b=1)).p1_wins == 6


def saved_league():
    league = League(NETWORK, capacity=5)
    nest = [np.arange(6, dtype=np.float16).reshape(2, 3), namedtuple("Pair", "left right")(np.int8(1), None)]
    for name, due in (("gone", 1), ("Éevee", 2)):
        league.add(name, parameters={"due": np.int32(due), 7: nest}, weight=due)
    league.add("heuristic", weight=0.5)
    league.add("mine", last_legal)
    league.record([1, 1, 2, 3], [0, 1, 2, 0])
    league.drop("gone")
    return league


@pytest.mark.parametrize("is_fixture", [False, True])
def test_a_saved_league_resumes(tmp_path, is_fixture):
    (league := saved_league()).save(tmp_path / "league.zip")
    loaded = League.load(SAVED if is_fixture else tmp_path / "league.zip", NETWORK, players={"mine": last_legal})
    assert loaded.members == league.members and results(loaded)["Éevee"] == (1, 1, 0)
    matrix, pair = loaded.parameters("Éevee")[7]
    assert (matrix.tolist(), matrix.dtype, pair.left) == ([[0, 1, 2], [3, 4, 5]], np.float16, 1)
    assert trace(make_vec(SINGLES, 8, loaded, 0), 10) == trace(make_vec(SINGLES, 8, league, 0), 10)
    loaded.add("random")
    assert loaded.members["random"].number == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda league: league.add("a", "random"), "already has"),
        (lambda league: league.add("b", parameters={"due": np.zeros(2, np.int32)}), r"shape \(2,\)"),
        (lambda league: league.add("b", ["random", "heuristic"]), "is a pool"),
        (lambda league: league.add("b"), "unknown player"),
        (lambda league: league.drop("a"), "weight above 0"),
        (lambda league: league.drop("b"), "no member 'b'"),
        (lambda league: league.set_weights({"a": -1}), "from 0 up"),
        (lambda league: league_of(1, a=1, b=2), "capacity of 1"),
        (lambda league: make_vec(opponent=League()), "weight above 0"),
        (lambda league: League.load(SAVED, NETWORK), "member 'mine'; give it in `players`"),
        (lambda league: League.load(SAVED), "needs its `network`"),
        (lambda league: League.load(__file__), "cannot be read as a saved league"),
    ],
)
def test_what_is_refused_changes_nothing(call, message):
    with pytest.raises(ValueError, match=message):
        call(league := league_of(a=1))
    assert league.members == league_of(a=1).members
