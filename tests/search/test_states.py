import numpy as np
import pytest

from tests.search.positions import played, staged, true_root
from vecbattle import IllegalActionError
from vecbattle.search import (
    StaleStateError,
    expand,
    playout,
    position_hashes,
    search_begin,
    search_end,
    search_release,
    search_step,
    states,
)

TOSS = "Blissey|||NaturalCure|SeismicToss,Growl,DefenseCurl|||F||||"
MUK = "Muk|||Stench|Splash|||M||||"


def test_a_step_leaves_its_parent_and_tells_what_happened():
    root = search_begin((staged(TOSS, MUK, format_id="gen9ou"), 0, "p1"), MUK)[0]
    before = root.hash
    assert root.options[0][22] == "move Seismic Toss + Tera"
    child = search_step(root.id, (6, 6))
    assert (root.hash, root.turn, root.events, child.turn) == (before, 1, [], 2)
    assert child.events[:2] == ["|move|p1a: Blissey|Seismic Toss|p2a: Muk", "|-damage|p2a: Muk|72/100"]
    assert not np.array_equal(child.observation(), root.observation())


@pytest.mark.parametrize(
    ("format_id", "actions"), [("gen9customgame", (6, 6)), ("gen9doublescustomgame", ((10, 11), (10, 10)))]
)
def test_many_states_step_at_once_with_luck_of_their_own(format_id, actions):
    team = "]".join([MUK.replace("Splash", "GunkShot")] * 2)

    def endings():
        root = true_root(staged(team, team, format_id=format_id))
        return [(child.hash, child.events) for child in search_step(np.full(600, root.id), [actions] * 600)]

    once = endings()
    assert once == endings()
    assert len({key for key, _ in once}) > 1
    assert all(any(line.startswith("|move|") for line in events) for _, events in once)


def test_a_battle_can_be_stepped_to_its_end():
    state = search_begin((played(), 0, "p1"))[0]
    while not state.done:
        state = search_step(state, [max(options, default=0) for options in state.options])
    assert state.events[-1] == f"|win|Player {state.winner + 1}"
    with pytest.raises(ValueError, match="is over"):
        search_step(state, (0, 0))


def test_an_illegal_action_makes_no_state():
    root = true_root(staged(TOSS, MUK))
    with pytest.raises(IllegalActionError, match=rf"state {root.id}, player p2: action 9 is illegal"):
        search_step([root, root], [(6, 6), (6, 9)])
    assert len(states.POOL.states) == 1


def test_a_stale_id_is_never_another_state():
    battles = staged(TOSS, MUK)
    other = true_root(battles)
    with search_begin((battles, 0, "p1")) as (root,):
        child = search_step(root, (6, 6))
        search_release(root.id)
        grandchild = search_step(child, (6, 6))  # in the root's memory
        for use in (lambda: search_step(root.id, (6, 6)), lambda: root.turn, lambda: search_release(root)):
            with pytest.raises(StaleStateError):
                use()
    with pytest.raises(StaleStateError):
        grandchild.observation()
    assert other.turn == 1
    search_end()
    with pytest.raises(StaleStateError):
        search_step(other.id, (6, 6))


def test_the_pool_has_a_limit(monkeypatch):
    monkeypatch.setattr(states, "STATE_LIMIT", 3)
    roots = search_begin((staged(TOSS, MUK), 0, "p1"), samples=2)
    with pytest.raises(MemoryError, match="at most 3"):
        search_step(roots, [(6, 6)] * 2)
    search_release(roots[0])
    assert len(search_step([roots[1]] * 2, [(6, 6)] * 2)) == 2


def test_hashes_ignore_luck_and_the_order_of_events():
    orders = [(7, 8, 6), (8, 7, 6), (8, 6, 6)]
    hashes = [
        position_hashes(staged(TOSS, MUK, *((own, 6) for own in order), seed=seed))[0]
        for seed, order in enumerate(orders)
    ]
    assert hashes[0] == hashes[1] != hashes[2]
    assert len(set(position_hashes(played(n=50)).tolist())) == 50


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_expanding_plays_every_pair(format_id):
    battles = played(format_id, 2)
    root = true_root(battles)
    children, actions = expand(battles, 0)
    assert len(children) == len({each.tobytes() for each in actions}) == len(root.options[0]) * len(root.options[1])
    for row in (0, len(children) // 2, -1):
        alone = battles.clone()
        alone.step(actions[row][None])
        assert alone.log(0) == children.log(row)


def test_playouts_finish_copies():
    battles = played(steps=0, n=20)
    winners = playout(battles, "heuristic", "random", repeats=20, threads=1)
    assert (winners == 0).mean() > 0.9
    assert np.array_equal(winners, playout(battles, "heuristic", "random", repeats=20, threads=2))
    assert (battles.turn == 1).all()
    with pytest.raises(ValueError, match="playouts are played by"):
        playout(battles, "mcts")
