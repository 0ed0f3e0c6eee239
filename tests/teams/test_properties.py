import contextlib
import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from vecbattle.dex.files import table
from vecbattle.teams import PokemonSet, TeamError, export_team, pack_team, parse_team, parse_teams, team_to_json
from vecbattle.teams.packed import as_unpacked

seeded = settings(derandomize=True, deadline=None, database=None)


def names(kind):
    return st.sampled_from([entry["name"] for entry in table(f"gen9/{kind}").values()])


def optional(kind):
    return st.just("") | names(kind)


def spreads(highest):
    return st.tuples(*[st.integers(0, highest)] * 6)


nicknames = st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="|") | st.just(" "), max_size=24)
sets = st.builds(
    PokemonSet,
    names("species"),
    name=nicknames.map(str.strip),
    item=optional("items"),
    ability=optional("abilities"),
    moves=st.lists(names("moves") | st.sampled_from(["Hidden Power Ice", "Frustration"]), max_size=5),
    nature=optional("natures"),
    evs=spreads(255),
    ivs=spreads(31),
    gender=st.sampled_from(["", "M", "F", "N"]),
    level=st.integers(1, 9999),
    shiny=st.booleans(),
    tera_type=optional("types"),
    happiness=st.integers(0, 255),
    pokeball=st.sampled_from(["", "Cherish Ball"]),
    hidden_power_type=optional("types"),
    gigantamax=st.booleans(),
    dynamax_level=st.integers(0, 10),
)
GENDERLESS = {entry["name"] for entry in table("gen9/species").values() if entry.get("gender") == "N"}


def as_exported(pokemon):
    return replace(pokemon, gender="") if pokemon.gender == "N" and pokemon.species in GENDERLESS else pokemon


@seeded
@given(st.lists(sets, min_size=1, max_size=6).map(tuple))
def test_all_three_forms_round_trip(team):
    assert parse_team(team_to_json(team)) == team
    assert parse_team(pack_team(team)) == tuple(map(as_unpacked, team))
    assert parse_team(export_team(team)) == tuple(map(as_exported, team))


@st.composite
def damaged_teams(draw):
    text = draw(st.sampled_from([team_to_json, pack_team, export_team]))([draw(sets)])
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(st.text(max_size=3)) + text[start + draw(st.integers(0, 5)) :]


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(["hp", "x"]), inner),
    max_leaves=6,
)
keys = st.sampled_from(list(json.loads(team_to_json([PokemonSet("Mew")]))[0]))
odd_json = st.dictionaries(keys, values, max_size=2).map(lambda fields: json.dumps([{"species": "Mew"} | fields]))


@settings(seeded, max_examples=300)
@given(st.text() | st.binary() | damaged_teams() | odd_json)
def test_any_input_gives_teams_or_a_team_error(source):
    with contextlib.suppress(TeamError):
        assert all(isinstance(pokemon, PokemonSet) for team in parse_teams(source) for pokemon in team)
