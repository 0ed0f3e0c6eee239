"""A policy takes the same actions in the same battle, wherever it plays."""

import copy
import json
import pickle
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from click.testing import CliRunner

import vecbattle
from tests.batch.playing import DOUBLES, SINGLES, VGC
from tests.players.policies import POLICIES, nth_legal, plain
from vecbattle.cli import main
from vecbattle.players import Policy, Pool
from vecbattle.players.rollouts import rollout_battle

SEED, BY_IDS = 3, {"observation": "ids"}


class Rival:
    """Plays p1, and keeps what it saw. That tells all that p2 did."""

    def __init__(self):
        self.seen = []

    def __call__(self, seen):
        self.seen.append(np.asarray(seen["observation"]).tobytes())
        return plain({name: np.asarray(values) for name, values in seen.items()})


def in_rollout(rival, policy):
    vecbattle.rollout(VGC, 1, SEED, p1=Policy(rival, "ids"), p2=policy)


def in_pool(rival, policy):
    in_rollout(rival, Pool([policy, [policy]]))


def in_evaluation(rival, policy):
    players = {"rival": Policy(rival, "ids"), "policy": policy, "random": "random"}
    vecbattle.cross_evaluate(players, VGC, 1, SEED)


def in_vector(rival, policy):
    env, ended = vecbattle.make_vec(VGC, 1, policy, SEED, **BY_IDS), [False]
    for _ in range(3):  # an abandoned battle leaves nothing behind
        env.step(env.action_space.sample())
    seen, _ = env.reset(seed=SEED)
    while not ended[0]:
        seen, _, ended, *_ = env.step(rival(seen))


def in_gymnasium(rival, policy):
    env, ended = gymnasium.make("vecbattle/Battle-v0", format=VGC, opponent=policy, **BY_IDS), False
    seen, _ = env.reset(seed=SEED)
    while not ended:
        seen, _, ended, *_ = env.step(rival({name: values[None] for name, values in seen.items()})[0])


def in_sb3(rival, policy):
    pytest.importorskip("stable_baselines3")
    env, ended = vecbattle.make_sb3(VGC, 1, policy, SEED, slot_by_slot=False, **BY_IDS), [False]
    seen = env.reset()
    while not ended[0]:
        seen, _, ended, _ = env.step(rival(seen))


def in_jax(rival, policy):
    jax = pytest.importorskip("jax")
    env = vecbattle.make_jax(VGC, 1, policy, **BY_IDS)
    state, now = env.reset(jax.random.key(SEED))
    while not now.done[0]:
        state, now = env.step(state, rival({"observation": now.observation, "action_mask": now.action_mask}))


def on_a_server(rival, policy):
    pytest.importorskip("poke_env")
    from tests.server.clients import account, run
    from vecbattle.compat.server import room

    start, *players = (line[line.index("{") :] for line in vecbattle.Battles(VGC, 1, SEED).input_log(0).split("\n"))
    seed, match = ",".join(map(str, json.loads(start)["seed"])), room.Match
    with pytest.MonkeyPatch.context() as patch, vecbattle.serve(0) as server:
        patch.setattr(room, "Match", lambda format, _, **options: match(format, seed, **options))
        settings = {"battle_format": VGC, "server_configuration": server.configuration}
        p1, p2 = (
            vecbattle.PolicyPlayer(each, account(), team=json.loads(player)["team"], **settings)
            for each, player in zip((Policy(rival, "ids"), policy), players, strict=True)
        )
        run(p1.battle_against(p2))
        assert p2.invalid_choices == 0


@pytest.mark.parametrize("name", POLICIES)
@pytest.mark.parametrize("place", [in_pool, in_evaluation, in_vector, in_gymnasium, in_sb3, in_jax, on_a_server])
def test_a_policy_plays_the_same_battle_everywhere(place, name):
    in_rollout(expected := Rival(), POLICIES[name])
    place(rival := Rival(), POLICIES[name])
    assert len(expected.seen) > 5
    assert rival.seen[: len(expected.seen) if place is in_evaluation else None] == expected.seen


def test_the_three_policies_play_different_battles():
    assert len({rollout_battle(VGC, 0, SEED, p2=policy).input_log(0) for policy in POLICIES.values()}) == 3


def quit_at_third_call(seen, calls):
    legal = nth_legal(seen["action_mask"], 0 * calls)
    return legal - (legal + 1) * (calls == 2), calls + 1


QUITTER = Policy(quit_at_third_call, initial_state=0)


def on_host(seen, calls):
    return quit_at_third_call({"action_mask": np.asarray(seen["action_mask"])}, np.asarray(calls))


def test_state_is_each_battles_own():
    """Both only switch, so each step asks the opponent once. Row 0 is put a step out of time."""
    env = vecbattle.make_vec(SINGLES, 2, QUITTER, 0)
    seen, *_ = env.step([-1, 1])
    endings = []
    for step in range(6):
        seen, _, ended, *_ = env.step(seen["action_mask"].argmax(axis=1))
        endings.append(ended.tolist())
        env = pickle.loads(pickle.dumps(env)) if step % 2 else copy.deepcopy(env)
        env.hp_value = step
    assert endings == [[False, False], [False, True], [True, False]] * 2


@pytest.mark.parametrize("policy", [QUITTER, Policy(on_host, initial_state=0)], ids=["traced", "on the host"])
def test_state_is_each_battles_own_in_jax(policy):
    jax = pytest.importorskip("jax")
    env = vecbattle.make_jax(SINGLES, 2, policy)
    state, now = env.step(env.reset(jax.random.key(0))[0], np.array([-1, 1]))
    endings = []
    for _ in range(6):
        state, now = env.step(env.restore(env.dump(state)), now.action_mask.argmax(axis=1))
        endings.append(now.done.tolist())
    assert endings == [[False, False], [False, True], [True, False]] * 2


def test_a_pool_that_was_changed_in_place_is_read_again():
    env = vecbattle.make_vec(SINGLES, 2, pool := [QUITTER], 0)
    pool[0] = lambda seen: np.full(len(seen["observation"]), -1)
    env.opponent = pool
    assert env.step([1, 1])[2].all()


def test_rows_and_seats_share_no_state():
    play = partial(vecbattle.rollout, DOUBLES, p1=POLICIES["by_slot"], p2=POLICIES["by_slot"])
    assert play(6).steps == sum(play(1, first_index=index).steps for index in range(6))


@pytest.mark.parametrize(("first", "line"), [(-2, ">p2 default"), (-1, ">forcelose p2")])
def test_a_first_slots_default_or_forfeit_is_the_whole_choice(first, line):
    policy = Policy(lambda seen: np.full(len(seen["observation"]), first), slot_by_slot=True)
    assert line in rollout_battle(DOUBLES, 0, 0, p2=policy).input_log(0).split("\n")[3:5]


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda seen, state: plain(seen), TypeError, r"returns \(actions, state\)"),
        (lambda seen, state: (plain(seen), [state[0][0]]), ValueError, "shape"),
        (lambda seen, state: (plain(seen), [state[0] + 0.5]), ValueError, "returned float64"),
        (lambda seen, state: (plain(seen), {}), ValueError, "nested as"),
    ],
)
def test_a_wrong_state_is_named(function, error, message):
    with pytest.raises(error, match=message):
        vecbattle.rollout(SINGLES, 2, p1=Policy(function, initial_state=[0]))


def test_commands_take_a_player_from_a_module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [path for path in sys.path if path])
    source = "from tests.players.policies import POLICIES\npolicy = POLICIES['recurrent']\nmake = lambda: policy\nn = 3"
    (tmp_path / "my_agents.py").write_text(source)

    def run(player):
        return CliRunner().invoke(main, ["rollout", "--battles", "4", "--p2", player]).output

    checksum = vecbattle.rollout(SINGLES, 4, p2=POLICIES["recurrent"]).checksum
    assert checksum in run("my_agents:policy") and checksum in run("my_agents:make()")
    assert "has no attribute 'polcy'" in run("my_agents:polcy")
    assert "No module named 'my_agnets'" in run("my_agnets:policy")
    assert "my_agents:n cannot play" in run("my_agents:n")
    assert "is named as in" in run("agents/best.py:policy")
