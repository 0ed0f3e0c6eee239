import numpy as np
import pytest

import vecbattle
from tests.batch.playing import play
from tests.search.fidelity import check_roots
from vecbattle import search


@pytest.fixture
def battles(format_id):
    return play(vecbattle.Battles(format_id, 1, 3, team_preview="auto"), 2)


def first_options(state):
    idle = 0 if state.mask.ndim == 2 else (0, 0)
    return tuple(max(options, default=idle) for options in state.options)


def test_roots_show_the_player_what_it_really_sees(format_id):
    check = check_roots(format_id, 2, seed=1)
    assert check.views > 8 and check.refused == 0 and check.observations <= check.views // 20, check.examples


def test_a_step_ends_in_one_of_its_listed_outcomes(battles):
    with search.search_begin((battles, 0, "p1")) as (root,):
        assert (root.mask[0] == battles.mask[0, 0]).all() and len(root.team("p2")) > 1
        actions = first_options(root)
        listed = search.outcomes(root, actions, max_paths=20_000)
        assert sum(each.probability for each in listed) + listed.left_out == pytest.approx(1)
        children = search.search_step([root] * 20, [actions] * 20)
        assert all(child.events for child in children)
        assert listed.left_out or {each.hash for each in children} <= {each.state.hash for each in listed}


def test_chance_is_decided_by_hand(battles):
    with search.search_begin((battles, 0, "omniscient"), manual_chance=True) as (root,):
        state = search.search_step(root, first_options(root))
        while state.chance:
            assert sum(state.chance.probabilities) == pytest.approx(1)
            state = search.search_step(state, 0)
        assert state.hash != root.hash


def test_mcts_and_analyze_choose_legal_actions(battles):
    side = int(not battles.to_act[0, 0])
    action = search.MCTS(iterations=32, samples=2).choose_action((battles, 0, side))
    children, actions = search.expand(battles, 0)
    assert any(np.array_equal(each[side], action) for each in actions) and len(search.position_hashes(children)) > 1
    for log in (battles.input_log(0), battles.log(0)):
        assert search.analyze(log, "p1", 1, playouts=2).estimates
