import math
from collections import Counter

import pytest

from tests.search.positions import staged, true_root
from vecbattle.compat.verify.chance import check_outcomes, staged_positions
from vecbattle.search import outcomes, search_step

HEATRAN, SNORLAX = "Heatran|||FlashFire|FireBlast|||M||||", "Snorlax|||Immunity|Splash|||M||||"
WEAVILE = "Weavile|||Pressure|LowKick,Splash|||M||||"


def test_probabilities_match_showdown(needs_node):
    wanted = ("a speed tie decides", "sleep", "confusion", "a second Protect", "Roar", "doubles: a random")
    comparisons = check_outcomes([each for each in staged_positions() if each.name.startswith(wanted)], samples=80)
    assert len(comparisons) == len(wanted)
    assert all(each.agrees for each in comparisons), comparisons


@pytest.mark.parametrize("name", ["a tie and a flinch", "misses and secondaries", "doubles: three at one speed"])
def test_outcomes_hold_all_that_random_steps_reach(name):
    position = next(each for each in staged_positions() if each.name == name)
    root, samples = true_root(position.battles), 3000
    found = outcomes(root, position.actions, max_paths=1_000_000)
    ours = {state.hash: probability for probability, state in found}
    assert (len(ours), found.left_out) == (len(found), 0)
    assert math.isclose(math.fsum(ours.values()), 1)
    counts = Counter(state.hash for state in search_step([root] * samples, [position.actions] * samples))
    assert all(abs(counts[key] - samples * share) < 5 * math.sqrt(samples * share) + 3 for key, share in ours.items())
    assert set(counts) <= set(ours)


def test_rolls_can_be_grouped_and_results_capped():
    root = true_root(staged(HEATRAN, SNORLAX))
    grouped = outcomes(root, (6, 6), group_rolls=True)
    burned = sum(each.probability for each in grouped if any("brn" in line for line in each.state.events))
    missed = sum(each.probability for each in grouped if any("|-miss|" in line for line in each.state.events))
    assert (len(grouped), burned, missed) == (3, pytest.approx(0.85 * 0.1), pytest.approx(0.15))
    assert len(outcomes(root, (6, 6), rolls=1)) == 5
    for capped in (outcomes(root, (6, 6), limit=4), outcomes(root, (6, 6), max_paths=4)):
        assert len(capped) <= 4
        assert 0 < capped.left_out == pytest.approx(1 - sum(each.probability for each in capped))


def test_the_caller_decides_each_draw():
    state, kinds = search_step(true_root(staged(HEATRAN, SNORLAX), manual_chance=True), (6, 6)), []
    assert state.chance.probabilities == (0.85, 0.15)
    assert "|-miss|p1a: Heatran|p2a: Snorlax" in search_step(state, "miss").events
    with pytest.raises(ValueError, match="hit, miss"):
        search_step(state, "graze")
    for answer in ("hit", "critical hit", "100%", 0):
        kinds.append(state.chance.kind)
        state = search_step(state, answer)
    assert (kinds, state.chance) == (["accuracy", "critical_hit", "damage_roll", "secondary"], None)
    assert {"|-crit|p2a: Snorlax", "|-status|p2a: Snorlax|brn"} <= set(state.events)


def test_a_speed_tie_is_asked_once():
    tie = search_step(true_root(staged(WEAVILE, WEAVILE), manual_chance=True), (7, 7))
    assert (tie.chance.kind, tie.chance.probabilities) == ("speed_tie", (0.5, 0.5))
    ends = search_step([tie, tie], [0, 1])
    assert [end.chance for end in ends] == [None, None]
    assert tuple(end.events[0] for end in ends) == tie.chance.previews
    assert len(set(tie.chance.previews)) == 2
