import numpy as np
import pytest
from hypothesis import given

from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, choices, examples, formats, play, seeds, state
from vecbattle import Battles
from vecbattle.batch.battles import store_of
from vecbattle.batch.history import FULL
from vecbattle.engine.state.battle import Battle
from vecbattle.protocol.simulator import Simulator


def replays(battles, row):
    simulator = Simulator()
    for line in battles.input_log(row).split("\n"):
        simulator.write(line)
    ours, theirs = store_of(battles).battle(row), simulator.battle
    return (ours.rng.state, [mon.hp for mon in ours.mons]) == (theirs.rng.state, [mon.hp for mon in theirs.mons])


@examples(12)
@given(formats, seeds)
def test_copies_over_used_rows_continue_as_their_originals(format, seed):
    battles, twin = Battles(format, 16, seed), play(Battles(format, 16, seed ^ 1), 15)
    for step in range(60):
        if step % 7 == 0:
            play(twin, 2).copy_from(battles)
        actions = battles.random_actions()
        battles.step(actions)
        twin.step(actions)
        assert step % 7 != 6 or state(twin) == state(battles)
    assert twin.input_log(3) == battles.input_log(3)


def test_copying_knows_every_field_after_the_header():
    fields = [name for name, _ in Battle._fields_]
    assert fields[fields.index("queue") :] == ["queue", "faints", "spare", "mons", "conditions", "early"]


def test_a_whole_clone_goes_on_as_the_original_does_and_leaves_it_alone():
    battles = play(Battles(SINGLES, 3), 9)
    before, twin = state(battles), play(battles.clone())
    twin.reset()
    assert state(battles) == before
    play(battles).reset()
    assert state(battles) == state(twin)


def test_clones_of_one_row_draw_their_own_random_actions():
    clones = play(play(Battles(SINGLES, 2), 4).clone([1, 1, 1]))
    assert len({clones.input_log(row) for row in range(3)}) == 3


def test_rows_may_be_copied_within_a_batch_even_over_each_other():
    battles = play(Battles(SINGLES, 3), 9)
    logs = [battles.input_log(row) for row in range(3)]
    battles.copy_from(battles, [1, 2, 0], [0, 1, 2])
    assert [battles.input_log(row) for row in range(3)] == logs[1:] + logs[:1]
    battles.copy_from(battles, 0)
    assert [battles.input_log(row) for row in range(3)] == [logs[1]] * 3


def test_copies_bring_their_teams_and_long_histories_and_can_be_saved(tmp_path):
    long = play(Battles(SINGLES, 2, teams={"p1": IDLE, "p2": lambda: IDLE}), FULL // 2 + 9)
    middle, last = Battles(SINGLES, 3, teams=PLAIN), Battles(SINGLES, 3)
    middle.copy_from(long, [1], [2])
    last.copy_from(middle, [0, 2], [1, 0])
    last.save(tmp_path / "saved")
    for battles in (last, Battles.load(tmp_path / "saved")):
        assert [battles.input_log(0), battles.input_log(1)] == [long.input_log(1), middle.input_log(0)]
        battles.reset()
        assert all(replays(battles, row) for row in range(3))


def test_reseeding_changes_the_luck_and_stays_in_the_history(tmp_path):
    clones = play(Battles(SINGLES, 1), 5).clone([0] * 4)
    clones.reseed(3, [1, 2])
    clones.reseed(np.array([2**64 - 2], np.uint64), [3])
    assert choices(clones, 3)[-1] == ">reseed 65535,65535,65535,65534"
    assert len({store_of(clones).battle(row).rng.state for row in range(4)}) == 4
    play(clones, 10).save(tmp_path / "saved")
    assert all(replays(clones, row) for row in range(4))
    assert state(play(Battles.load(tmp_path / "saved"))) == state(play(clones))


def test_any_number_of_reseeds_fits():
    battles = Battles(SINGLES, 2)
    for seed in range(FULL // 3):
        battles.reseed([seed, seed])
    assert len(choices(battles)) == FULL // 3 and replays(play(battles, 3), 0)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda each: each.clone([]), ValueError, "at least one"),
        (lambda each: each.clone([3]), IndexError, "no row 3"),
        (lambda each: each.copy_from(Battles(DOUBLES, 3)), ValueError, "one format"),
        (lambda each: each.copy_from(None), TypeError, "from Battles"),
        (lambda each: each.copy_from(each, [0, 1], [2]), ValueError, "2 source rows cannot fill 1"),
        (lambda each: each.copy_from(each, [0, 1], [2, 2]), ValueError, "more than once"),
        (lambda each: each.reseed([1, 2]), ValueError, "each of 3 rows"),
        (lambda each: each.reseed(np.array([1, 2, -3])), ValueError, "seed"),
        (lambda each: each.reseed(0.5), TypeError, "whole number"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call(Battles(SINGLES, 3))
