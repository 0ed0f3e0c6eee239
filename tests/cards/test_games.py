"""Batches and the vector environment."""

import copy
import random

import numpy as np
import pytest

from tests.cards import soak
from tests.cards.table import Table
from vecbattle import cards
from vecbattle.cards.engine.batches import NEXT_PAGE, STOP
from vecbattle.cards.engine.seeing import Seen, see_table
from vecbattle.cards.observing import CLASSES
from vecbattle.cards.positions import Position
from vecbattle.jit import as_numpy


def finish(games):
    while not games.done.all():
        games.step(games.random_actions())
    return games.winner.tolist(), games.turn.tolist()


def test_games_end_and_depend_only_on_their_seed_and_place():
    winners, turns = finish(cards.Games(cards.BUNDLED_DECKS, 32, seed=1))
    assert set(winners) == {0, 1}
    assert finish(cards.Games(cards.BUNDLED_DECKS, 8, seed=1)) == (winners[:8], turns[:8])
    assert finish(cards.Games(cards.BUNDLED_DECKS, 8, seed=2))[1] != turns[:8]


def test_a_copy_plays_on_alone_and_a_reset_deals_only_the_marked_games():
    games = cards.Games(cards.read_deck("fists"), 3)
    twin = copy.deepcopy(games)
    ending = finish(games)
    assert not twin.done.any() and finish(twin) == ending
    games.reset([True, False, False])
    assert games.done.tolist() == [False, True, True]


def test_the_observation_agrees_with_the_api_and_hides_what_it_hides():
    decks, rng = ["dragons", "shadows"], random.Random(0)
    position, agent = Position.opening(map(cards.read_deck, decks), 0), cards.GreedyAgent("dragons")
    for _ in range(60):
        obs, seen, other = position.observation(CLASSES), Seen(), Seen()
        see_table(position.game, position.viewer, seen)
        see_table(soak.reshuffled(position, rng).game, position.viewer, other)
        assert bytes(seen) == bytes(other)
        sides = obs.current.players[:: -1 if position.viewer else 1]
        assert [card for card in seen.hand if card] == [card.id for card in sides[0].hand]
        for side, expected in zip(seen.sides, sides, strict=True):
            shown = [(each.id, each.hp, sum(each.energy)) for each in side.pokemon if each.id]
            assert shown == [
                (each.id, each.hp, len(each.energies)) for each in expected.active + expected.bench if each
            ]
            assert (side.hand_count, side.deck_count) == (expected.handCount, expected.deckCount)
        position = position.after(agent(obs))


def batch_at(table):
    games = cards.Games("fists", 1)
    games._memory[0][0].game = table.position.game
    games.step([0])  # the first option of the table's question
    return games


def test_a_longer_reply_is_picked_one_option_at_a_time():
    games = batch_at(Table(hand="Cyrano", deck="4 Latias ex"))
    games.step([2])
    assert (np.flatnonzero(games.mask[0]).tolist(), games.fields["picked"][0]) == ([0, 1, 3, STOP], 1)
    games.step([STOP])
    assert np.count_nonzero(games.fields["hand"][0]) == 1


def test_prizes_are_offered_face_down():
    games = batch_at(Table("Budew", "Budew @20, Budew"))
    assert games.mask[0].sum() == 6 and not games.fields["options"]["card"].any()


def test_options_past_the_first_page_can_be_reached():
    games = batch_at(Table(", ".join(["Dreepy"] * 6), hand="Premium Power Pro, 25 Fire"))
    assert games.mask[0].sum() == 127
    games.step([NEXT_PAGE])
    assert games.mask[0].sum() == 25 * 6 + 1 - 126 + 1
    games.step([24])
    assert games.turn[0] == 4


def test_bad_arguments_change_nothing():
    games = cards.Games("fists", 2)
    before = as_numpy(games._memory[0]).tobytes()
    for actions, message in [
        ([0, 5], "game 1"),
        ([0, -1], "game 1"),
        ([0, 999], "game 1"),
        ([0], "2 integers"),
        ([0.0, 0.0], "integers"),
    ]:
        with pytest.raises(ValueError, match=message):
            games.step(actions)
    assert as_numpy(games._memory[0]).tobytes() == before
    for arguments in [("fists", 0), ([], 1), (None, 1), ([1, 2], 1), ("fists", 1, 0.5)]:
        with pytest.raises(ValueError):
            cards.Games(*arguments)


@pytest.mark.parametrize("opponent", ["random", lambda seen, mask: mask.argmax(1)])
def test_the_vector_environment(opponent):
    from gymnasium.wrappers.vector import RecordEpisodeStatistics

    env = RecordEpisodeStatistics(cards.make_vec(["fists", "garden"], 8, opponent=opponent))
    start, info = env.reset(seed=3)
    rng, rewards = np.random.default_rng(0), []
    for _ in range(300):
        seen, reward, terminated, _, info = env.step((info["action_mask"] * rng.random((8, 128))).argmax(1))
        assert seen in env.observation_space and not reward[~terminated].any()
        rewards += reward[terminated].tolist()
    assert len(rewards) > 8 and set(rewards) == {1, -1}
    assert (env.reset(seed=3)[0] == start).all()
