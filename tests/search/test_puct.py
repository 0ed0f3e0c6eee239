import asyncio
import pickle

import numpy as np
import pytest

import vecbattle
from tests.search.positions import played, staged, text_for
from vecbattle.players import Policy, from_jax
from vecbattle.search import PUCT, search_begin
from vecbattle.view import observation_layout

DOUBLES = "gen9randomdoublesbattle"
BLISSEY, CHANSEY = "Blissey|||NaturalCure|Splash,SeismicToss|||F||||", "Chansey|||NaturalCure|Splash|||F||||"


def blank(seen):
    return np.zeros(seen["action_mask"].shape), np.zeros(len(seen["action_mask"]))


def by_hp(format_id="gen9randombattle"):
    own, foe = (observation_layout(format_id).columns(f"{side}_side.hp")[0] for side in ("own", "foe"))
    return lambda seen: (blank(seen)[0], seen["observation"][:, own] - seen["observation"][:, foe])


@pytest.mark.parametrize("format_id", ["gen9randombattle", DOUBLES])
def test_targets_count_every_leaf_among_the_legal_actions(format_id):
    battles = played(format_id, steps=9, n=12)
    targets, asked = PUCT(by_hp(format_id), 40, 4).search_rows(battles, None, "p2"), battles.to_act[:, 1]
    assert (targets.visits.sum(axis=-1).T == 40 * asked).all()
    assert not targets.visits[~battles.mask[:, 1]].any()
    assert (np.isnan(targets.values) == (targets.visits == 0)).all()
    for row in np.flatnonzero(asked).tolist():
        assert (targets.observations[row] == search_begin((battles, row, "p2"))[0].observation()).all()
    battles.step(np.stack([battles.random_actions()[:, 0], targets.actions], axis=1))


def test_a_search_depends_only_on_the_view():
    battles, sizes = played(n=5), []

    def network(seen):
        sizes.append(len(seen["observation"]))
        return by_hp()(seen)

    together = PUCT(network, 40, batch_size=24).search_rows(battles, None, "p1")
    assert max(sizes) == 24
    for row in np.flatnonzero(battles.to_act[:, 0]).tolist():
        assert (PUCT(network, 40).search((battles, row, "p1")).visits == together.visits[row]).all()
    battles = played(steps=0)
    from_text, from_row = (PUCT(network, 40).search(view) for view in (text_for(battles, "p1"), (battles, 0, "p1")))
    assert (from_text.visits == from_row.visits).all()


def test_visits_follow_the_priors_when_values_are_equal():
    def network(seen):
        logits = np.full(seen["action_mask"].shape, -np.inf)
        logits[:, 6], logits[:, 7] = np.log(3), 0
        return logits, np.full(len(logits), 0.5)

    found = PUCT(network, 100, smoothing=0).search((staged(BLISSEY, CHANSEY), 0, "p1"), CHANSEY)
    assert found.visits[[6, 7]] == pytest.approx([75, 25], abs=2)
    assert found.values[6] == pytest.approx(0.5)


@pytest.mark.parametrize(("sign", "move"), [(1, 6), (-1, 7)])
def test_values_steer_the_choice(sign, move):
    column = observation_layout(form="ids").columns("foes.0.hp")[0]

    def network(seen):
        return blank(seen)[0], sign * (seen["observation"] / 50 - 1)

    player = PUCT(Policy(network, "ids", encoder=lambda rows: rows[:, column]), 100)
    assert player.choose_action((staged(BLISSEY, CHANSEY), 0, "p1"), CHANSEY) in (move, move + 16)


@pytest.mark.parametrize("move", [6, 7])
def test_the_foe_plays_by_the_priors_of_its_own_observation(move):
    """Counter wins against Tackle and Mirror Coat against Swift. Only the foe has a third move."""
    foe = "Pichu|||Static|Tackle,Swift,Splash|||M|||30|"
    view = (staged("Wobbuffet|||Telepathy|Counter,MirrorCoat|||M|||40|", foe), 0, "p1")

    def network(seen):
        logits, values = by_hp()(seen)
        logits[seen["action_mask"][:, 8], move] = 20
        return logits, values

    assert PUCT(network, 100, smoothing=0).choose_action(view, foe) in (move, move + 16)


def test_a_won_battle_needs_no_network_and_the_player_survives_pickling():
    heatran = "Heatran|||FlashFire|Splash|||M|||5|"
    view, player = (staged("Garchomp|||RoughSkin|Splash,Earthquake|||M||||", heatran), 0, "p1"), PUCT(blank)
    found = player.search(view, heatran)
    assert found.action == pickle.loads(pickle.dumps(player)).choose_action(view, heatran) in (7, 23)
    assert found.values[found.action] == 1


@pytest.mark.parametrize("format_id", ["gen9ou", DOUBLES, "gen9vgc2025regi"])
def test_it_beats_random_play(format_id):
    assert vecbattle.rollout(format_id, 6, p2=PUCT(by_hp(format_id), 48, 4)).p2_wins >= 5


def test_it_plays_live():
    from poke_env import RandomPlayer

    with vecbattle.serve(0, seed=1) as server:
        player = vecbattle.PolicyPlayer(PUCT(by_hp(), 48, 4), server_configuration=server.configuration)
        other = RandomPlayer(server_configuration=server.configuration)
        asyncio.run(asyncio.wait_for(player.battle_against(other, n_battles=1), 600))
    assert (player.n_won_battles, player.invalid_choices) == (1, 0)


def test_it_takes_a_jax_function():
    def network(seen):
        return seen["action_mask"] * np.arange(26.0), seen["observation"][:, 0] * 0

    view = (played(steps=0), 0, "p1")
    assert (PUCT(from_jax(network), 16).search(view).visits == PUCT(network, 16).search(view).visits).all()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda logits, values: logits, r"must return \(logits, values\)"),
        (lambda logits, values: (logits[:, :5], values), "logits of the masks' shape"),
        (lambda logits, values: (logits + np.nan, values), "NaN"),
        (lambda logits, values: (logits, values + np.inf), "finite number for each"),
    ],
)
def test_a_wrong_answer_is_named(answer, message):
    with pytest.raises((TypeError, ValueError), match=message):
        PUCT(lambda seen: answer(*blank(seen))).search((played(steps=0), 0, "p1"))


def test_a_policy_with_memory_is_refused():
    with pytest.raises(ValueError, match="initial_state"):
        PUCT(Policy(blank, initial_state=0))
