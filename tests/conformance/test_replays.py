import pytest

import vecbattle
from tests.batch.playing import play
from vecbattle import dex, replay
from vecbattle.protocol.logs import read_log
from vecbattle.replay.story import story_of


def test_the_page_follows_a_battle_in_its_own_generation(format_id):
    battles = play(vecbattle.Battles(format_id, 1, 4))
    beats = story_of(read_log(battles.input_log(0)))["beats"]
    cards = [card for beat in beats for card in beat["changes"].values() if "species" in card]
    for card in (each for each in cards if not each["appeared"] or each["slot"] is None):
        assert tuple(card["types"]) == dex.species(card["species"], gen=format_id).types
    faints = battles.log(0).count("|faint|")
    assert sum(" faints" in sentence for beat in beats for sentence in beat["words"]) == faints > 0
    assert "<html" in replay.render(battles.log(0))


def test_the_page_refuses_four_players():
    log = "|gametype|freeforall\n|switch|p3a: Mew|Mew|100/100\n"
    with pytest.raises(ValueError, match="freeforall battle"):
        replay.render(log)
    assert replay.render(log, "log") == log
