"""Open team sheets in batches and environments, against an Observer that reads the `|showteam|` lines."""

import pickle

import numpy as np
import pytest

import vecbattle
from tests.batch.playing import VGC
from vecbattle import Battles, Observer
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.players import Policy
from vecbattle.protocol.simulator import Simulator

# What a sheet shows as it is not written, and an item that is used up before the first choice.
ODD = "]".join(
    f"{species}||{item}|{ability}|{moves}|||||||{extra}"
    for species, item, ability, moves, extra in (
        ("Flutter Mane", "boosterenergy", "protosynthesis", "moonblast,protect", ",,,,,Fairy"),
        ("Zoroark", "choicespecs", "illusion", "darkpulse", ""),
        ("Zacian", "rustedsword", "intrepidsword", "playrough,ironhead", ",,,,,Steel"),
        ("Zamazenta", "rustedshield", "dauntlessshield", "ironhead", ""),
        ("Urshifu-Rapid-Strike", "", "unseenfist", "surgingstrikes", ",,,,,Water"),
    )
)


def read_from_text(battles, row, form):
    simulator, observer = Simulator(), Observer(battles.format, "p1")
    for line in battles.input_log(row).split("\n"):
        for message in simulator.write(line):
            observer.feed(message)
    assert observer.text.count("|showteam|") == 2
    return observer.observation(form)


@pytest.mark.parametrize(
    ("format", "teams", "preview", "form"),
    [
        (VGC, None, "auto", "vector"),
        (VGC, ODD, "auto", "ids"),
        ("gen9doublesou", ODD, "choose", "ids"),
        ("gen9doublesou@@@Terastal Clause", ODD, "choose", "ids"),
    ],
    ids=range(4),
)
def test_observations_hold_what_the_sheets_show(format, teams, preview, form):
    options = {"teams": teams, "team_preview": preview, "observation": form, "seed": 0}
    env = vecbattle.make_vec(format, 3, open_team_sheets=True, **options)
    seen, _ = env.reset()
    assert not np.array_equal(seen["observation"], vecbattle.make_vec(format, 3, **options).reset()[0]["observation"])
    env.action_space.seed(0)
    for _ in range(4):
        assert np.array_equal(seen["observation"], [read_from_text(env.battles, row, form) for row in range(3)])
        assert np.array_equal(seen["observation"], observe_rows(store_of(env.battles), range(3), form)[:, 0])
        actions, env = env.action_space.sample(), pickle.loads(pickle.dumps(env))
        seen, *_ = env.step(actions)


def test_a_policy_in_a_rollout_sees_them():
    seen = []

    def quitter(batch):
        seen.append(batch["observation"][0])
        return [[-1, -1]]

    vecbattle.rollout(VGC, 1, p1=Policy(quitter, "ids"), open_team_sheets=True)
    assert np.array_equal(seen, [read_from_text(Battles(VGC, open_team_sheets=True), 0, "ids")])


def test_showdown_plays_the_same_battle(needs_node):
    format = Battles(VGC, open_team_sheets=True).format
    assert vecbattle.verify(format, 2, seed=0)


def test_they_need_team_preview():
    with pytest.raises(ValueError, match="team preview, which gen9randombattle does not have"):
        Battles(open_team_sheets=True)
