import numpy as np
import pytest
from hypothesis import given

from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, choices, examples, formats, legal, play, seeds, state
from vecbattle import BattleFaultError, Battles, IllegalActionError
from vecbattle.batch.battles import store_of
from vecbattle.batch.history import FULL
from vecbattle.protocol.simulator import Simulator


@pytest.mark.parametrize(("format", "shape"), [(SINGLES, (3, 2, 26)), (DOUBLES, (3, 2, 2, 107))])
def test_arrays_have_their_shapes_and_cannot_be_written(format, shape):
    battles = Battles(format, 3)
    assert (battles.mask.shape, battles.mask.dtype, battles.random_actions().shape) == (shape, bool, shape[:-1])
    assert battles.to_act.all() and not battles.done.any()
    assert (battles.winner.tolist(), battles.turn.tolist()) == ([-1] * 3, [1] * 3)
    for values in (battles.mask, battles.to_act, battles.done, battles.winner, battles.turn):
        with pytest.raises(ValueError, match="read-only"):
            values[0] = 0
        with pytest.raises(ValueError, match="WRITEABLE"):
            values.flags.writeable = True


@examples(12)
@given(formats, seeds)
def test_hp_and_pp_stay_in_range_and_someone_is_always_asked(format, seed):
    battles = Battles(format, 2, seed)
    while not battles.done.all():
        battles.step(battles.random_actions())
        assert (battles.to_act.any(axis=1) != battles.done).all()
        waiting = battles.mask[~battles.to_act]
        assert waiting[..., 0].all() and not waiting[..., 1:].any()
        for mon in store_of(battles).battle(0).mons:
            assert 0 <= mon.hp <= mon.max_hp
            assert all(slot.pp <= slot.max_pp for slot in mon.moves)
    assert (battles.winner >= 0).all()


@examples(12)
@given(formats, seeds)
def test_every_masked_in_action_is_accepted_or_unavailable(format, seed):
    battles, simulator = play(Battles(format, 1, seed)), Simulator()
    messages = [message for line in battles.input_log(0).split("\n") for message in simulator.write(line)]
    assert all("[Unavailable choice]" in message for message in messages if "|error|" in message)
    battle = store_of(battles).battle(0)
    assert (simulator.battle.winner, simulator.battle.rng.state) == (battle.winner, battle.rng.state)


@examples(10)
@given(seeds)
def test_every_masked_out_action_raises_and_no_battle_moves(seed):
    battles = play(Battles(SINGLES, 3, seed), seed % 20)
    before, player = state(battles), int(battles.to_act[2].argmax())
    for action in [*legal(~battles.mask[2, player]), -3, 26, 87, 256 + 6, 2**63 - 1, -(2**63)]:
        actions = battles.random_actions()
        actions[2, player] = action
        with pytest.raises(IllegalActionError, match=f"battle 2, player p{player + 1}: action {action} ") as caught:
            battles.step(actions)
        assert (caught.value.battle, caught.value.player) == (2, player)
        assert caught.value.legal == legal(battles.mask[2, player]) and str(caught.value.legal) in str(caught.value)
    assert state(battles) == before


def test_an_illegal_action_moves_no_battle_on_any_thread():
    battles = Battles(SINGLES, 300, threads=2)
    before, actions = state(battles), battles.random_actions()
    actions[299, 1] = 10
    with pytest.raises(IllegalActionError, match="battle 299, player p2"):
        battles.step(actions)
    assert state(battles) == before


@pytest.mark.parametrize(
    "actions",
    [np.full((2, 2), 6.0), np.ones((2, 2), bool), [6, 6], [[6, 6]], [[6, 6], [6]], None, "66", [[6, 6], [6, 2**70]]],
)
def test_a_wrong_shape_or_type_is_refused(actions):
    with pytest.raises(IllegalActionError, match=r"integers of shape \(2, 2\)"):
        Battles(SINGLES, 2).step(actions)


def test_any_integer_array_is_taken_and_none_wraps_round_to_a_forfeit():
    ends = []
    for form in (np.ndarray.tolist, np.asfortranarray, np.uint8, np.uint64, lambda each: each.astype(">i4")):
        battles = Battles(SINGLES, 2)
        battles.step(form(battles.random_actions()))
        ends.append(state(battles))
    assert all(end == ends[0] for end in ends)
    for dtype in ("<u8", ">u8"):
        with pytest.raises(IllegalActionError):
            Battles(SINGLES, 1).step(np.full((1, 2), 2**64 - 1, dtype))


def test_forfeits_and_the_default():
    battles = Battles(SINGLES, 4, teams=PLAIN)
    battles.step([[-1, 6], [6, -1], [-1, -1], [-2, -2]])
    assert battles.winner.tolist() == [1, 0, 2, -1]
    lines = [[">forcelose p1"], [">forcelose p2"], [">forcetie"], [">p1 default", ">p2 default"]]
    assert [choices(battles, row) for row in range(4)] == lines


def test_actions_of_players_who_are_not_asked_are_ignored():
    first, second = Battles(SINGLES, 8, 5), Battles(SINGLES, 8, 5)
    while not first.done.all():
        actions = first.random_actions()
        second.step(np.where(first.to_act, actions, [-1, 999]))
        first.step(actions)
    assert state(first) == state(second)
    assert first.input_log(7) == second.input_log(7)


@examples(4)
@given(formats, seeds)
def test_a_battle_depends_on_neither_batch_size_nor_threads(format, seed):
    batches = [Battles(format, 260, seed, threads=2), Battles(format, 260, seed, threads=1)]
    batches.append(Battles(format, 4, seed, first_index=200))
    for _ in range(70):
        for battles in batches:
            battles.step(battles.random_actions())
            battles.reset(battles.done)
    assert state(batches[0]) == state(batches[1])
    assert state(batches[0], range(200, 204)) == state(batches[2])


def test_seeds_rows_and_episodes_all_give_different_battles():
    starts = set()
    for seed in range(4):
        battles = Battles(SINGLES, 4, seed)
        for _ in range(4):
            starts |= {line for row in range(4) for line in battles.input_log(row).split("\n")[:2]}
            battles.reset()
    assert len(starts) == 2 * 4**3


@pytest.mark.parametrize("where", [[False, True, False, True], [1, 3], [-1, 1], slice(1, None, 2), np.uint8([3, 1])])
def test_reset_starts_new_battles_in_the_rows_named(where):
    battles, fresh = play(Battles(SINGLES, 4), 5), Battles(SINGLES, 4)
    kept = state(battles, [0, 2])
    battles.reset(where)
    fresh.reset()
    assert (state(battles, [0, 2]), state(battles, [1, 3])) == (kept, state(fresh, [1, 3]))
    assert choices(battles, 1) == []


def test_reset_with_a_seed_starts_over():
    battles = play(Battles(SINGLES, 2, 1), 5)
    battles.reset()
    battles.reset(seed=9)
    assert state(play(battles)) == state(play(Battles(SINGLES, 2, 9)))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Battles("gen9randombatle", 1), ValueError, "gen9randombattle"),
        (lambda: Battles(4096), TypeError, "format must be a name"),
        (lambda: Battles(SINGLES, 0), ValueError, "number of battles"),
        (lambda: Battles(SINGLES, 2.0), TypeError, "whole number"),
        (lambda: Battles(SINGLES, 10**12), MemoryError, "battles need"),
        (lambda: Battles(SINGLES, 1, -1), ValueError, "seed"),
        (lambda: Battles(SINGLES, 1, threads=0), ValueError, "threads"),
        (lambda: Battles(SINGLES, 1, team_preview=True), ValueError, "'choose' or 'auto'"),
        (lambda: Battles(SINGLES, 2).reset([2]), IndexError, "no row 2"),
        (lambda: Battles(SINGLES, 2).reset([-3]), IndexError, "no row -3"),
        (lambda: Battles(SINGLES, 2).reset([1, 1]), ValueError, "more than once"),
        (lambda: Battles(SINGLES, 2).reset([True]), ValueError, r"shape \(2,\)"),
        (lambda: Battles(SINGLES, 2).reset([0.5]), TypeError, "rows are"),
        (lambda: Battles(SINGLES, 2).reset([0], seed=1), ValueError, "whole batch"),
        (lambda: Battles(SINGLES, 2).log(2), IndexError, "no row 2"),
        (lambda: Battles(SINGLES, 2).log(0, "p3"), ValueError, "spectator"),
        (lambda: Battles(SINGLES, 2).second_mask([[6, 6]] * 2), ValueError, "singles"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_logs_hide_what_the_viewer_may_not_see():
    battles = Battles(SINGLES, 1, teams=PLAIN)
    exact = f"{store_of(battles).battle(0).mons[0].hp}/"
    seen = {viewer: battles.log(0, viewer).count(exact) for viewer in ("omniscient", "p1", "p2", "spectator")}
    assert seen == {"omniscient": 2, "p1": 1, "p2": 1, "spectator": 0}
    assert battles.log(-1) == battles.log(0, "omniscient")


def test_a_long_battle_keeps_its_whole_history_until_it_is_reset():
    battles = play(Battles(SINGLES, 2, teams=IDLE), FULL // 2 + 20)
    assert len(choices(battles, 1)) == 2 * (FULL // 2 + 20)
    assert battles.log(1).endswith(f"|turn|{battles.turn[1]}")
    battles.reset()
    assert len(choices(play(battles, 3), 1)) == 6


def test_a_fault_is_reported_once_and_ends_only_its_battle():
    battles = Battles(SINGLES, 2, teams="Mew|||honeygather|reflect|||||||")
    store_of(battles).battle(1).conditions_taken = 2**63 - 1
    with pytest.raises(BattleFaultError, match="battle 1 "):
        battles.step([[6, 6], [6, 6]])
    assert (battles.done.tolist(), battles.winner.tolist()) == ([False, True], [-1, -1])
    battles.step([[6, 6], [6, 6]])
    battles.reset(battles.done)
    assert battles.turn.tolist() == [3, 1]


def test_a_dead_end_of_showdowns_is_a_fault_and_not_a_battle_without_end():
    reviver, leaver = "Mew|||honeygather|revivalblessing|||||||", "Mew|||honeygather|memento|||||||"
    teams = {"p1": "]".join([reviver, leaver, reviver]), "p2": "]".join(["Mew|||honeygather|splash|||||||"] * 2)}
    battles = Battles("gen9doublescustomgame", 2048, teams=teams, team_preview="auto")
    with pytest.raises(BattleFaultError, match="no choice that Showdown accepts"):
        for _ in range(8):
            battles.step(battles.random_actions())
    assert (battles.done | battles.to_act.any(axis=1)).all()
