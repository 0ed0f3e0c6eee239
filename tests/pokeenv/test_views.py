import pickle
import subprocess
import sys

import numpy as np
import pytest
from poke_env.battle import Battle, DoubleBattle
from poke_env.environment import SinglesEnv
from poke_env.player.battle_order import DefaultBattleOrder, ForfeitBattleOrder, SingleBattleOrder

from vecbattle import Battles
from vecbattle.compat.pokeenv import action_to_order, order_to_action
from vecbattle.compat.verify.views import verify_views
from vecbattle.protocol.simulator import seen_by

DITTO = "Chansey|||NaturalCure|SoftBoiled|||||||]Ditto||ChoiceScarf|Imposter|Transform|||||||"
MEW = "Mew|||Synchronize|Splash,Harden,Growl,Amnesia|||||||"


def advance(battles, steps):
    for _ in range(steps):
        battles.step(battles.random_actions())


def story(view):
    return view._replay_data, view.last_request


@pytest.mark.parametrize(
    ("format_id", "count"), [("gen9randombattle", 3), ("gen9randomdoublesbattle", 3), ("gen9vgc2025regi", 2)]
)
def test_views_equal_what_poke_env_makes_of_showdown(needs_node, format_id, count):
    report = verify_views(format_id, count)
    assert report and report.battles == count and report.masks > 20, report


def test_the_check_notices_a_difference(needs_node, monkeypatch):
    monkeypatch.setattr("vecbattle.compat.pokeenv.seat.seen_by", lambda side, lines: seen_by(side, lines)[:-1])
    assert "view of p1" in verify_views(battles=1).differences[0].subject


@pytest.mark.parametrize(("format_id", "kind"), [("gen9randombattle", Battle), ("gen9doublesou", DoubleBattle)])
def test_a_view_is_kept_and_brought_up_to_date(format_id, kind):
    battles = Battles(format_id, 2, team_preview="auto")
    view = battles.view(1, "p2")
    assert type(view) is kind and view.player_role == "p2" and view.turn == 1
    advance(battles, 5)
    battles.reseed(3)
    while not battles.done[1]:
        advance(battles, 1)
        assert battles.view(-1, "p2") is view and view.turn == battles.turn[1]
    assert view.finished and view.won == (battles.winner[1] == 1)
    assert story(view) == story(pickle.loads(pickle.dumps(battles)).view(1, "p2"))


def test_views_follow_resets_and_copies():
    battles = Battles(n=3)
    advance(battles, 4)
    earlier = battles.clone()
    advance(battles, 4)
    views = [battles.view(row) for row in range(3)]
    battles.reset([0])
    battles.copy_from(earlier, [1], [1])
    assert [battles.view(row) is view for row, view in enumerate(views)] == [False, False, True]
    assert battles.view(0).turn == 1 and battles.view(0).battle_tag != views[0].battle_tag
    assert story(battles.view(1)) == story(earlier.view(1))


@pytest.mark.parametrize(("actions", "won"), [([-1, -2], False), ([-2, -1], True), ([-1, -1], None)])
def test_forfeits(actions, won):
    battles = Battles()
    battles.step([actions])
    assert battles.view(0).finished and battles.view(0).won is won


def test_bad_arguments():
    with pytest.raises(ValueError, match="a side is 'p1', 'p2'"):
        Battles().view(0, "p3")
    with pytest.raises(IndexError, match="no row 1"):
        Battles().view(1)


def test_poke_env_is_needed_only_for_a_view():
    code = "import sys, vecbattle; sys.modules['poke_env'] = None; b = vecbattle.Battles(); print('made'); b.view(0)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "made\n" and "pip install 'vecbattle[poke-env]'" in result.stderr


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9bssregi", "gen9randomdoublesbattle", "gen9vgc2025regi"])
def test_orders_and_actions_convert_both_ways(format_id):
    battles = Battles(format_id, 3)
    while not battles.done.all():
        actions = battles.random_actions()
        for row, player in np.argwhere(battles.to_act):
            view = battles.view(row, player)
            order = action_to_order(actions[row, player], view)
            assert np.array_equal(order_to_action(order, view), actions[row, player])
            if format_id == "gen9randombattle":
                assert order.message == SinglesEnv.action_to_order(actions[row, player], view).message
        battles.step(actions)


def test_special_and_illegal_orders():
    view = Battles().view(0)
    for order, action in ((DefaultBattleOrder(), -2), (ForfeitBattleOrder(), -1)):
        assert order_to_action(order, view) == action and action_to_order(action, view).message == order.message
    for order in (SingleBattleOrder(view.active_pokemon), SingleBattleOrder(view.available_moves[0], mega=True)):
        with pytest.raises(ValueError, match="not legal"):
            order_to_action(order, view)
    for action in (0, 26, 6.0, [6, 6]):
        with pytest.raises(ValueError, match="action"):
            action_to_order(action, view)


def test_moves_are_numbered_by_the_request_under_transform():
    battles = Battles("gen9customgame", teams={"p1": DITTO, "p2": MEW})
    for actions in ([0, 0], [6, 9], [1, 9]):
        battles.step([actions])
    view = battles.view(0)
    assert [action_to_order(action, view).order.id for action in range(6, 10)] == [
        move["id"] for move in view.last_request["active"][0]["moves"]
    ]
    assert len(view.available_moves) == 4


def test_a_switch_to_the_species_that_ditto_has_become():
    battles = Battles("gen9customgame", teams={"p1": f"{DITTO}]{MEW}", "p2": MEW})
    battles.step([[1, 0]])
    view = battles.view(0)
    assert order_to_action(SingleBattleOrder(view.team["p1: Mew"]), view) == 2
