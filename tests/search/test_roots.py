import numpy as np
import pytest

from tests.search.fidelity import check_roots
from tests.search.positions import played, staged, text_for
from vecbattle import Observer
from vecbattle.batch.battles import store_of
from vecbattle.search import MCTS, PredictionError, playout, search_begin

OWN = "Blissey||Leftovers|NaturalCure|SeismicToss,Splash,Sing|||F||||]Muk|||Stench|Splash|||M||||"
CHOMP = "Garchomp||RockyHelmet|RoughSkin|SwordsDance,Earthquake|||M||||"


def test_roots_match_random_battles():
    check = check_roots(battles=25, seed=3)
    assert check.views > 2000
    assert (check.refused, check.observations, check.states) == (0, 0, 0), check.examples


RARE_EVENTS = {
    "Belly Drum": (2231525475, 81),
    "Bug Bite": (2231525475, 247),
    "a revived Regenerator": (2231525475, 1166),
    "Dancer with a Choice item": (2231525475, 1923),
    "a broken Protect": (3034310995, 108),
}


@pytest.mark.parametrize(("seed", "index"), RARE_EVENTS.values(), ids=RARE_EVENTS)
def test_roots_match_after_rare_events(seed, index):
    check = check_roots(battles=1, seed=seed, first_index=index)
    assert check.views and not check.examples


@pytest.mark.parametrize("format_id", ["gen9ou", "gen9randomdoublesbattle", "gen9vgc2025regi"])
def test_other_formats_give_the_same_observations(format_id):
    check = check_roots(format_id, battles=4)
    assert check.views > 100
    assert (check.refused, check.observations) == (0, 0), check.examples


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9ou", "gen9randomdoublesbattle", "gen9vgc2025regi"])
def test_sampled_roots_fit_the_view_and_can_be_played(format_id):
    battles = played(format_id, 0, seed=5)
    while not battles.done[0]:
        roots = search_begin((battles, 0, "p2"), samples=3)
        for root in roots:
            assert (root.mask[1] == battles.mask[0, 1]).all()
            search_begin((battles, 0, "p2"), root.team("p1"))  # a contradiction would be refused
        assert (playout(roots, "random", "random") >= 0).all()
        battles.step(battles.random_actions())


def test_hidden_state_changes_neither_roots_nor_choices():
    hidden = [
        f"{CHOMP}]Gengar||LifeOrb|CursedBody|ShadowBall|||M||||",
        "Garchomp||LumBerry|SandVeil|SwordsDance,Outrage,Rest|Jolly|,252,,,,252|M||||,,,,,Fire]Mew|||Synchronize|Pound|||||||",
    ]
    found = []
    for seed, team in enumerate(hidden):
        battles = staged(OWN, team, (7, 6), (7, 6), format_id="gen9randombattle", seed=seed)
        roots, statistics = search_begin((battles, 0, "p1"), samples=8), MCTS(300).search((battles, 0, "p1"))
        found.append(([bytes(root._position) for root in roots], statistics.action, statistics.visits.tolist()))
    assert found[0] == found[1]
    assert len(set(found[0][0])) == 8


def test_hidden_counters_are_sampled_and_do_not_leak():
    truths, samples = set(), set()
    for seed in range(30):
        battles = staged("Breloom|||Technician|Spore|||M||||", CHOMP, (6, 6), seed=seed)
        truths.add(store_of(battles).battle(0).mons[6].status_state.count)
        roots = search_begin((battles, 0, "p1"), samples=30)
        samples.add(tuple(root._position.battle.mons[6].status_state.count for root in roots))
    assert len(samples) == 1
    assert set(samples.pop()) == truths == {2, 3, 4}


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9randomdoublesbattle", "gen9ou"])
def test_text_and_observers_give_the_roots_of_the_row(format_id):
    battles, observer, read = played(format_id, 0, seed=2), Observer(format_id), 0
    for _ in range(12):
        text = text_for(battles, "p2")
        observer.feed(text[read:])
        read = len(text)
        roots = [search_begin(view)[0] for view in ((battles, 0, "p2"), text, observer)]
        assert np.array_equal(roots[1].observation(), observer.observation())
        assert len({root.team("p1") for root in roots}) == 1
        assert len({root.observation("full").tobytes() for root in roots}) == 1
        battles.step(battles.random_actions())


@pytest.mark.parametrize(
    ("prediction", "fact"),
    [
        (CHOMP.replace("SwordsDance", "Rest"), "Garchomp has shown the move Swords Dance"),
        (CHOMP.replace("RockyHelmet", "LifeOrb"), "came with Rocky Helmet, but the prediction says Life Orb"),
        (CHOMP.replace("RoughSkin", "SandVeil"), "ability Rough Skin, but the prediction says Sand Veil"),
        (CHOMP.replace("M||||", "M|||50|"), "is level 100"),
        (CHOMP.replace("|M|", "|F|"), "gender M"),
        (CHOMP + ",,,,,Fire", "Tera type Dragon"),
        ("Mew|||Synchronize|Pound|||||||", "Garchomp has been seen"),
        (f"{CHOMP}]Mew|||Synchronize|Pound|||||||", "cannot also have Mew"),
    ],
)
def test_a_contradiction_is_named(prediction, fact):
    battles = staged(OWN, CHOMP, (6, 22))
    assert search_begin((battles, 0, "p1"), CHOMP)[0].team("p2")[0].moves == ("Swords Dance", "Earthquake")
    with pytest.raises(PredictionError, match=fact):
        search_begin((battles, 0, "p1"), prediction)


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_a_prediction_may_be_one_unseen_pokemon(format_id):
    roots = search_begin((played(format_id, 0), 0, "p1"), "Pichu|||Static|Splash|||||||", samples=4)
    assert all(len(root.team("p2")) == 6 and root.team("p2")[0].species == "Pichu" for root in roots)


def test_a_move_gives_a_predicted_illusion_away():
    team = f"Zoroark|||Illusion|NastyPlot|||M||||]{CHOMP}"
    battles = staged(OWN, team, (7, 6))
    root = search_begin((battles, 0, "p1"), team)[0]
    assert root.options[1][6] == "move Nasty Plot"


def test_bad_views_are_refused():
    text = text_for(played(), "p1")
    for view, message in [
        (7, "a view is"),
        ((played(), 0, "p3"), "a side is"),
        ((played(steps=400), 0, "p1"), "is over"),
        ("|turn|1", "no |tier| line"),
        ("\n".join(line for line in text.split("\n") if "|request|" not in line), "no |request|"),
        ("\n".join(line for line in text.split("\n") if "|switch|p2" not in line), "does not show p2"),
    ]:
        with pytest.raises((TypeError, ValueError)) as caught:
            search_begin(view)
        assert message in str(caught.value)
