import numpy as np

from tests.view.truth import claims, moments
from vecbattle.compat.verify.observations import verify_observations
from vecbattle.dex.formats import find_format
from vecbattle.engine.state.battle import Phase
from vecbattle.jit import using
from vecbattle.view import observation_layout


def test_observations_and_masks_equal_those_from_showdowns_text(needs_node, format_id):
    report = verify_observations(format_id, 3, 1)
    assert report, str(report)


def test_a_view_is_true_and_observations_are_in_bounds(format_id):
    layouts, turns = {form: observation_layout(format_id, form) for form in ("vector", "ids", "full")}, 0
    for replay in moments(format_id, 3):
        for form, layout in layouts.items():
            found = replay.observation(turns % 2, form)
            assert not np.array(layout.names)[(found < layout.low) | ~(found <= layout.high)].tolist()
        if replay.battle.phase == Phase.MOVE:
            turns += 1
            with using(find_format(format_id).variant):
                assert [claim for claim in claims(replay) if claim[1] != claim[2]] == []
    assert turns
