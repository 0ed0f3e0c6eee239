import vecbattle
from tests.batch.playing import play
from tests.conformance.test_shapes import every_shape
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


@every_shape
def test_the_page_follows_every_shape(format):
    battles = play(vecbattle.Battles(format, 1, 4))
    story, state = story_of(read_log(battles.input_log(0))), {}
    for beat in story["beats"]:
        state |= beat["changes"]
    sides = range(len(story["players"]))
    fainted = [sum(not card["hp"] for key, card in state.items() if key.startswith(f"{side}.")) for side in sides]
    assert fainted == [battles.log(0).count(f"|faint|p{side + 1}") for side in sides]
    assert len(sides) == battles.to_act.shape[1]
