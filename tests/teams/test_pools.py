import numpy as np
import pytest

from vecbattle.dex.files import table
from vecbattle.dex.formats import find_format
from vecbattle.dex.ids import NATURE_NAMES, Ability, Gender, Item, Move, Species, Type
from vecbattle.teams import PokemonSet, TeamError, parse_team
from vecbattle.teams.builds import Build
from vecbattle.teams.convert import to_builds
from vecbattle.teams.pool_file import PoolFile, encode_pool
from vecbattle.teams.pools import TeamPool, bundled_pool, named_pool

MEW = PokemonSet("Mew", ability="Synchronize", moves=("Surf",))


def test_a_set_in_the_engines_numbers():
    team = parse_team("Soup|sinistcha|leftovers|H|matchagotcha,rest|Bold|252,,4,,,|F|,0,,,,|S|50|,,,,,Fairy")
    builds = to_builds(team, max_level=100)
    assert (builds.dtype, builds.shape) == (np.dtype(Build), (6,))
    assert {field: builds[field][0].tolist() for field in builds.dtype.names} == {
        "species": Species.SINISTCHA,
        "ability": Ability.HEATPROOF,
        "item": Item.LEFTOVERS,
        "level": 50,
        "moves": [Move.MATCHA_GOTCHA, Move.REST, 0, 0],
        "evs": [252, 0, 4, 0, 0, 0],
        "ivs": [31, 0, 31, 31, 31, 31],
        "nature": NATURE_NAMES.index("Bold"),
        "gender": Gender.FEMALE,
        "tera_type": Type.FAIRY,
        "shiny": True,
        "gigantamax": False,
        "dynamax_level": 10,
        "happiness": 255,
        "hidden_power_type": 0,
    }
    assert not any(builds[1:].tobytes())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Syclant\n- Surf", "the species Syclant is fan-made"),
        ("Mew\n- Paleo Wave", "the move Paleo Wave is fan-made"),
        ("Mew @ Crucibellite\n- Surf", "the item Crucibellite is fan-made"),
        ("Mew\nAbility: Mountaineer\n- Surf", "the ability Mountaineer is fan-made"),
        ("Mew\nLevel: 101\n- Surf", "level 101 is over"),
        ("Mew", r"Pokémon 1 \(Mew\): a set needs 1 to 4 moves"),
        ("Mew" + "\n- Surf" * 5, "this one has 5"),
        ("Mew\n- Surf\n" * 7, "a team needs 1 to 6 Pokémon"),
    ],
)
def test_what_a_battle_cannot_have_is_refused(text, message):
    with pytest.raises(TeamError, match=message):
        to_builds(parse_team(text), max_level=100)


def test_a_stored_pool_gives_hidden_power_the_type_that_a_team_does():
    team = parse_team("Mew||||Surf,HiddenPowerIce,HiddenPowerFire|||||||7]Mew||||HiddenPowerIce|||||||,Grass,,,,")
    builds = to_builds(team, max_level=100)[:2]
    assert builds[["happiness", "hidden_power_type"]].tolist() == [(7, Type.ICE), (255, Type.GRASS)]
    stored = PoolFile(encode_pool([team], ""))
    assert stored.builds()[stored.teams[0, :2]].tobytes() == builds.tobytes()


def test_a_pool_keeps_each_set_once():
    teams = [(MEW, MEW), parse_team("Ditto|||H|Transform|||||||"), (MEW,)]
    pool = TeamPool.from_teams(teams)
    assert pool.teams.tolist() == [[1, 1, 0, 0, 0, 0], [2, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0]]
    assert [pool.team(index) for index in range(len(pool))] == teams
    assert pool.digest == TeamPool.from_teams(teams).digest != TeamPool.from_teams(teams[::-1]).digest


def test_a_pool_plays_what_its_packed_teams_say():
    assert TeamPool.from_teams([parse_team("Mew\n- Surf")]).team(0) == (MEW,)


@pytest.mark.parametrize("teams", [[], [()]])
def test_an_empty_pool_or_team_is_refused(teams):
    with pytest.raises(TeamError):
        TeamPool.from_teams(teams)


@pytest.mark.parametrize("format_id", table("formats"))
def test_every_format_has_a_pool_whose_numbers_match_its_sets(format_id):
    pool = bundled_pool(format_id)
    assert len(pool) == table("pools/index")["sizes"][pool.name.partition(":")[0]]
    assert named_pool(pool.name) is pool
    assert pool.teams.dtype == np.int32
    assert pool.teams[:, 0].all()
    assert pool.builds["level"].max() <= find_format(format_id, any_shape=True).played_levels[1]
    for index in (0, len(pool) // 2, len(pool) - 1):
        expected = to_builds(pool.team(index), max_level=table("formats")[format_id]["maxLevel"])
        assert (pool.builds[pool.teams[index]][: len(expected)] == expected).all()


def test_a_bundled_pools_digest_is_that_of_its_teams():
    pool = bundled_pool("gen9ubers")
    assert TeamPool.from_teams(map(pool.team, range(len(pool)))).digest == pool.digest


def test_the_file_form_keeps_everything():
    team = parse_team("Zoë|Mew|||Surf|||N||S|7|3,Ice,CherishBall,G,2,Stellar]Ditto||||Transform|||||||")
    file = PoolFile(encode_pool([team], "digest"))
    assert tuple(file[row - 1] for row in file.teams[0] if row) == team


def test_unknown_pools_are_refused():
    with pytest.raises(TeamError, match=r"did you mean .*gen9ou"):
        bundled_pool("gen9ouu")
    with pytest.raises(TeamError, match="no team pool"):
        named_pool("gen9ou-v0")
