"""Matches, agents, commands and the manual's code."""

import json
import re
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.cards import soak
from vecbattle import cards
from vecbattle.cli import main

ROOT = Path(__file__).parents[2]


def match(seed):
    return cards.play(cards.GreedyAgent("fists"), cards.RandomAgent("garden"), seed)


def test_a_match_plays_again_from_its_seed_and_from_its_log():
    result = match(3)
    assert match(3) == result != match(4)
    assert cards.replay(json.loads(json.dumps(result.log))) == result


def test_a_stored_log_of_version_1_still_plays():
    stored = json.loads(Path(__file__).with_name("match-v1.json").read_text())
    result = cards.replay(stored["log"])
    assert [result.winner, result.reason, result.turns] == stored["ending"]


def test_a_wrong_log_is_refused():
    log = match(0).log
    for wrong, message in [
        (log._replace(version=2), "version"),
        (log._replace(replies=log.replies[:9]), "ends before"),
        (log._replace(replies=[[9], *log.replies]), "reply 1 "),
        (log[:3], "two decks"),
    ]:
        with pytest.raises(ValueError, match=message):
            cards.replay(wrong)


def test_an_illegal_reply_names_the_agent_and_the_question():
    greedy = cards.GreedyAgent("fists")

    def careless(obs):
        return [99] if obs["current"] and obs["current"]["turn"] else greedy(obs)

    with pytest.raises(
        cards.IllegalReplyError, match=r"agent 1 \(careless\) .* MAIN in turn \d: there is no option 99"
    ):
        cards.play(greedy, careless)


@pytest.mark.parametrize(
    ("deck", "message"),
    [([1] * 59, "exactly 60"), ([1] * 60, "Basic Pokémon"), ([999] * 60, "id 999"), (None, "integers")],
)
def test_an_illegal_deck_names_the_agent(deck, message):
    with pytest.raises(cards.DeckError, match=f"agent 0 .* opening call .*{message}"):
        cards.play(lambda obs: deck, cards.GreedyAgent("fists"))


def test_greedy_beats_random():
    assert soak.greedy_against_random(list(map(cards.read_deck, cards.BUNDLED_DECKS)), 12)["greedy's wins"] >= 10


def test_the_search_example_plays_a_deck_that_it_does_not_know():
    agent = runpy.run_path(str(ROOT / "examples/cards_search.py"))["SearchAgent"]("fists")
    assert cards.play(agent, cards.RandomAgent("dragons")).winner == 0


def command(*arguments, status=0):
    result = CliRunner().invoke(main, ["cards", *arguments])
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def test_the_play_command():
    told = command("play", "shadows", "garden", "--seed", "2")
    assert "Turn 2, player" in told and " uses " in told
    assert re.fullmatch(r"Player \d wins in turn \d+: .*", told.splitlines()[-1])
    assert "cannot read nothing.txt" in command("play", "nothing.txt", status=1)


def test_the_matchups_command():
    _, *rows = command("matchups", "fists", "garden", "dragons", "--games", "2").splitlines()
    assert [row.split()[:2] for row in rows] == [["fists", "garden"], ["fists", "dragons"], ["garden", "dragons"]]
    assert all(re.search(r"% to .*%", row) and sum(map(int, row.split()[-3:])) == 2 for row in rows)


def test_the_list_command():
    assert len(command("list").splitlines()) == 160
    assert "[RP] Phantom Dive 200. Spread 6" in command("list", "--text")
