"""The agents' API, its search, and the ids that it promises."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cards import soak
from tests.cards.table import IDS, ids
from vecbattle import cards
from vecbattle.cards import api, searching
from vecbattle.cards.api import OptionType, SelectContext, SelectType
from vecbattle.cards.catalogue import CARDS

DECK = cards.read_deck("dragons")
DATA = {card.name: card for card in api.all_card_data()}
OPTION_FIELDS = {
    "NUMBER": "number",
    "CARD": "area index playerIndex",
    "TOOL_CARD": "area index playerIndex toolIndex",
    "ENERGY_CARD": "area index playerIndex energyIndex",
    "ENERGY": "area index playerIndex energyIndex count",
    "PLAY": "index",
    "ATTACH": "area index inPlayArea inPlayIndex",
    "EVOLVE": "area index inPlayArea inPlayIndex",
    "ABILITY": "area index",
    "ATTACK": "attackId",
}
OFFERS = {
    "MAIN": "PLAY ATTACH EVOLVE ABILITY RETREAT ATTACK END",
    "ATTACHED_CARD": "TOOL_CARD ENERGY_CARD",
    "COUNT": "NUMBER",
    "YES_NO": "YES NO",
}


def observations(deck, other, seed=0):
    seen = []

    def watched(agent):
        return lambda obs: seen.append(obs) or agent(obs)

    cards.play(watched(cards.RandomAgent(deck, seed)), watched(cards.RandomAgent(other, seed)), seed)
    return seen


@pytest.fixture(scope="module")
def game():
    return list(map(api.to_observation_class, observations(DECK, DECK)))


@pytest.fixture(scope="module")
def setup():
    """Each player's questions about an Active and a Bench."""
    deck = ids("4 Budew, 4 Dreepy, 4 Abra, 4 Riolu, 4 Grookey, 4 Beldum, 4 Duskull, 4 Shuppet, 28 Fire")
    seen = [obs for obs in map(api.to_observation_class, observations(deck, deck)[3:]) if obs.current.turn == 0]
    assert len(seen) == 4
    return seen


@pytest.fixture(autouse=True)
def _no_search_left():
    yield
    api.search_end()


def guesses(obs, filler=IDS["Dreepy"]):
    mine, theirs = (obs.current.players[player] for player in (obs.current.yourIndex, 1 - obs.current.yourIndex))
    sizes = (mine.deckCount, len(mine.prize), theirs.deckCount, len(theirs.prize), theirs.handCount, 1)
    return [[filler] * size for size in sizes]


def first(game, context):
    return next(obs for obs in game if obs.select and obs.select.context == context)


def test_card_and_attack_ids_never_change():
    lines = [
        f"{card.cardId} {card.name} {' '.join(CARDS[card.cardId].printings[0])}"
        + "".join(f"; {attack} {api.all_attack()[attack - 1].name}" for attack in card.attacks)
        for card in api.all_card_data()
    ]
    pinned = Path(__file__).with_name("ids.txt").read_text(encoding="utf-8").splitlines()
    assert lines == pinned
    assert list(CARDS) == list(range(1, len(pinned) + 1))


def test_enums_keep_their_numbers_and_dataclasses_their_order():
    for line in Path(__file__).with_name("interface.txt").read_text(encoding="utf-8").splitlines():
        name, pinned = line.split(": ")
        if dataclasses.is_dataclass(part := getattr(api, name)):
            assert [field.name for field in dataclasses.fields(part)] == pinned.split()
        else:
            assert [f"{member.name}={member.value}" for member in part] == pinned.split()


def test_card_data():
    lucario, (jab, _) = DATA["Mega Lucario ex"], DATA["Mega Lucario ex"].attacks
    assert (lucario.ex, lucario.megaEx, lucario.stage1, lucario.basic, lucario.evolvesFrom) == (
        True,
        True,
        True,
        False,
        "Riolu",
    )
    assert api.all_attack()[jab - 1].energies == [api.EnergyType.FIGHTING]
    legacy = DATA["Legacy Energy"]
    assert (legacy.hp, legacy.energyType, legacy.aceSpec, legacy.skills[0].name) == (0, 0, True, "Legacy Energy")
    assert DATA["Basic Fire Energy"].energyType == api.EnergyType.FIRE


def test_importing_vecbattle_loads_no_card_code_and_the_cards_load_no_battle_code():
    script = (
        "import sys, vecbattle\n"
        "def loaded(): return {name.split('.')[1] for name in sys.modules if name.startswith('vecbattle.')}\n"
        "assert 'cards' not in loaded()\n"
        "import vecbattle.cards\n"
        "assert loaded() == {'cards', 'jit'}, loaded()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_observations_are_json_and_their_options_set_the_right_fields():
    decks, types = list(soak.mixed_decks(8)), set()
    for deck, other in zip(decks[::2], decks[1::2], strict=True):
        for obs in observations(deck, other)[2:]:
            assert json.loads(json.dumps(obs)) == obs
            select = api.to_observation_class(obs).select
            for option in select.option:
                given = {name for name, value in vars(option).items() if value is not None} - {"type"}
                assert given == set(OPTION_FIELDS.get(option.type.name, "").split())
                assert option.type.name in OFFERS.get(select.type.name, select.type.name).split()
                types.add(option.type)
            assert (select.contextCard is not None) == (select.context == SelectContext.ACTIVATE)
            assert (select.remainEnergyCost > 0) == (select.type == SelectType.ENERGY)
            assert (select.deck is not None) == (select.option[0].area == api.AreaType.DECK)
    assert len(types) >= 12


def test_the_dataclasses_mirror_the_dictionary():
    obs = observations(DECK, DECK)[20]
    assert dataclasses.asdict(api.to_observation_class({**obs, "step": 3})) == obs
    assert api.to_observation_class({}) == api.Observation(None, [], None)
    (log,) = api.to_observation_class({"logs": [{"type": 7, "toArea": 2}]}).logs
    assert log.type is api.LogType.MOVE_CARD_REVERSE and log.toArea is api.AreaType.HAND and log.cardId is None


def test_random_games_keep_every_card_and_end():
    outcome = soak.random_games(list(soak.mixed_decks(30)), 900)
    assert (outcome["cards"], sum(outcome["by reason"].values())) == (160, 900)


def test_hidden_cards_stay_hidden_and_true_guesses_give_the_match():
    assert soak.hidden_cards(list(soak.mixed_decks(5)), 5)["in the middle of an effect"] > 50


def test_a_step_keeps_its_parent_and_can_be_repeated(game):
    obs = first(game, SelectContext.IS_FIRST)
    root = api.search_begin(obs, DECK, [], DECK, [], [], [], seed=5)
    one, again = api.search_step(root.searchId, [0]), api.search_step(root.searchId, [0])
    assert one.observation == again.observation
    assert len({root.searchId, one.searchId, again.searchId}) == 3
    assert one.observation.search_begin_input is None
    other = api.search_begin(obs, DECK, [], DECK, [], [], [], seed=6)
    assert api.search_step(other.searchId, [0]).observation != one.observation


def test_the_last_guess_is_the_top_of_the_deck(game):
    obs = first(game, SelectContext.MAIN)
    piles = guesses(obs)
    piles[2][-1] = IDS["Eri"]
    state = api.search_step(api.search_begin(obs, *piles).searchId, [len(obs.select.option) - 1]).observation.current
    assert state.yourIndex != obs.current.yourIndex
    assert state.players[state.yourIndex].hand[-1].id == IDS["Eri"]


def test_your_deck_is_ignored_during_a_deck_search(game):
    obs = next(obs for obs in game if obs.select and obs.select.deck)
    assert api.search_begin(obs, [], *guesses(obs)[1:]).observation.select == obs.select


def test_manual_coin():
    deck = ids("4 Budew, 4 Pokémon Catcher, 4 Dreepy, 4 Abra, 4 Riolu, 40 Fire")
    for obs in map(api.to_observation_class, observations(deck, deck)[2:]):
        hand = obs.current.players[obs.current.yourIndex].hand
        plays = [each for each in obs.select.option if each.type == OptionType.PLAY]
        if plays := [each for each in plays if hand[each.index].id == IDS["Pokémon Catcher"]]:
            break
    root = api.search_begin(obs, *guesses(obs), True)
    coin = api.search_step(root.searchId, [obs.select.option.index(plays[0])])
    assert coin.observation.select.context == SelectContext.COIN_HEAD
    assert [api.search_step(coin.searchId, [pick]).observation.logs[0].head for pick in (0, 1)] == [True, False]


def test_a_search_from_setup_plays_on_from_any_guess(setup):
    for obs in setup:
        piles = guesses(obs)
        piles[4] = [IDS["Fire"]] * len(piles[4])
        state = api.search_begin(obs, *piles)
        while not state.observation.current.turn:
            state = api.search_step(state.searchId, list(range(state.observation.select.minCount)))
        assert state.observation.current.players[1 - obs.current.yourIndex].active[0].id == IDS["Dreepy"]


def test_bad_guesses_are_refused(game, setup):
    obs = first(game, SelectContext.MAIN)
    for place, name in enumerate(["your_deck", "your_prize", "opponent_deck", "opponent_prize", "opponent_hand"]):
        for change, message in (
            (lambda pile: pile[1:], "must have"),
            (lambda pile: [999, *pile[1:]], "has the unknown"),
        ):
            piles = guesses(obs)
            piles[place] = change(piles[place])
            with pytest.raises(ValueError, match=f"{name} {message}"):
                api.search_begin(obs, *piles)
    for text in (None, "", obs.search_begin_input[:-40], obs.search_begin_input.replace("A", "B")):
        with pytest.raises(ValueError, match="search_begin_input"):
            api.search_begin(dataclasses.replace(obs, search_begin_input=text), *guesses(obs))
    with pytest.raises(ValueError, match="opponent_deck must include a Basic"):
        api.search_begin(game[2], DECK, [], [IDS["Fire"]] * 60, [], [], [])
    with pytest.raises(ValueError, match="your_deck must include a Basic"):
        api.search_begin(game[2], [IDS["Fire"]] * 60, [], DECK, [], [], [])
    obs = next(obs for obs in setup if obs.current.players[1 - obs.current.yourIndex].active == [None])
    for active in ([], [IDS["Fire"]]):
        with pytest.raises(ValueError, match="opponent_active must"):
            api.search_begin(obs, *guesses(obs)[:5], active)


def test_bad_steps_are_refused_and_states_are_freed(game):
    obs = next(obs for obs in game if obs.select and obs.select.maxCount > 1)
    root = api.search_begin(obs, *guesses(obs))
    for reply in ([0, 0], [-1, 0], [0, 99], list(range(70)), [0.0, 1], [True, False], "01", None):
        with pytest.raises(ValueError, match=r"reply|option"):
            api.search_step(root.searchId, reply)
    child = api.search_step(root.searchId, [0, 1])
    api.search_release(root.searchId)
    assert list(searching._positions) == [child.searchId]
    api.search_end()
    for call in (lambda: api.search_step(child.searchId, [0]), lambda: api.search_release(root.searchId)):
        with pytest.raises(ValueError, match="no search state"):
            call()
