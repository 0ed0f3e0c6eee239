import json
from pathlib import Path

import pytest

from vecbattle.teams import (
    PokemonSet,
    TeamError,
    display_name,
    export_team,
    pack_team,
    parse_team,
    parse_teams,
    read_teams,
    team_from_json,
    team_to_json,
)
from vecbattle.teams.reading import SIZE_LIMIT

CASES = Path(__file__).with_name("cases")
CLEAN = (CASES / "windows-bom-crlf.txt").read_text(encoding="utf-8-sig").replace("  \n", "\n")
TEAM = parse_team(CLEAN)
PACKED = pack_team(TEAM)


@pytest.mark.parametrize("case", sorted(CASES.glob("*.txt")), ids=lambda path: path.stem)
def test_saved_files_pack_as_expected(case):
    expected = case.with_suffix(".expected").read_text(encoding="utf-8").splitlines()
    assert [pack_team(team) for team in read_teams(case)] == expected


def details_reversed(block):
    title, *details = block.splitlines()
    moves = [line for line in details if line.startswith("-")]
    return "\n".join([title, *moves, *reversed([line for line in details if line not in moves])])


VARIANTS = {
    "upper case": CLEAN.upper(),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "indented": CLEAN.replace("\n", "\n \t"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "no blank lines": CLEAN.replace("\n\n", "\n"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "tight": CLEAN.replace(" @ ", "@").replace(": ", ":").replace(" / ", "/").replace("- ", "-"),
    "bullets": CLEAN.replace("- ", "• "),
    "fenced, with a comment": f"```text\n# for the ladder\n{CLEAN}```",
    "another order": "\n\n".join(map(details_reversed, CLEAN.strip().split("\n\n"))),
    "long stat names": CLEAN.replace("SpA", "Sp. Atk").replace("Spe\n", "Speed\n"),
    "with a format": f"gen9ou]{PACKED}",
    "with a format and a name": f"gen9ou]Ladder/Balance|{PACKED}",
    "indented JSON": json.dumps(json.loads(team_to_json(TEAM)), indent=2),
    "fenced JSON": f"```json\n{team_to_json(TEAM)}\n```",
    "JSON with quoted numbers": team_to_json(TEAM).replace("252", '"252"'),
    "JSON of packed teams": json.dumps([PACKED]),
} | {name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_read_as_the_clean_file(variant):
    assert parse_team(VARIANTS[variant]) == TEAM


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("EVs: 4 SpD / 252 Spd", "EVs: 4 SpD / 252 Spe"),
        ("EVs: 4 sdef / 252 spd", "EVs: 4 SpD / 252 Spe"),
        ("EVs: 252 Spa / 4 Spd / 252 Spe\nIVs: 30 Spd", "EVs: 252 SpA / 4 SpD / 252 Spe\nIVs: 30 SpD"),
        ("EVs: 252 spd", "EVs: 252 SpD"),
        ("IVs: 0 Spd\nSassy Nature", "IVs: 0 Spe\nSassy Nature"),
        ("EVs: 252 Atk+ / 0 Sp. Atk\u2212", "EVs: 252 Atk\nAdamant Nature"),
        ("EVs: Atk 252+ / -Spe", "EVs: 252 Atk\nBrave Nature"),
        ("EVs: 252+Spd / -SAtk", "EVs: 252 Spe\nJolly Nature"),
        ("Lonely Nature\nEVs: 252+ Atk", "EVs: 252 Atk\nLonely Nature"),
        ("EVs: 4 Special-Attack (Timid Nature)", "EVs: 4 SpA\nTimid Nature"),
        ("[Synchronize]\n@ Leftovers", "Ability: Synchronize\nItem: Leftovers"),
        ("[(select ability)] @ (no item)", ""),
    ],
)
def test_other_ways_to_write_a_set(written, plain):
    assert parse_team(f"Mew\n{written}") == parse_team(f"Mew\n{plain}")


def test_windows_code_page():
    text = "Zoë (Flabébé) @ King’s Rock"
    assert parse_team(text.encode("cp1252")) == parse_team(text)


@pytest.mark.parametrize(
    "name", ["- x -", "#1 fan", "me @ home", "=== o ===", "Level: over 9000", '["hi"]', "a]b", "[x] @ y", "@me"]
)
def test_nicknames_that_look_like_other_lines(name):
    team = parse_team(f"{name} (Mew)\n- Surf\n\n{name} (Ditto) @ Leftovers\n- Transform")
    assert [(pokemon.name, pokemon.species) for pokemon in team] == [(name, "Mew"), (name, "Ditto")]
    assert [pokemon.name for pokemon in parse_team(pack_team(team))] == [name, name]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Mew\n\nGarchmop", "line 3: unknown species 'Garchmop'; did you mean Garchomp"),
        ("Mew @ Leftover", "line 1: unknown item .* Leftovers"),
        ("Mew\n- Srf", "line 2: unknown move .* Surf"),
        ("Mew\n- Surf / Scald", "line 2: unknown move"),
        ("Mew\nSurf", "line 2: a move needs a dash"),
        ("Mew\nAbilty: Static", "line 2: unknown label .* Ability"),
        ("Mew\nAbility: As Once (Glastrier)", "line 2: unknown ability"),
        ("Mew\nJoly Nature", "line 2: unknown nature .* Jolly"),
        ("Mew\nEVs: 256 HP", "line 2: HP EVs must be .* 0 to 255, not 256"),
        ("Mew\nEVs: 4 SpD / 252 SDef", "line 1: Mew: the EVs give SpD twice"),
        ("Ditto\n\nMew\nEVs: 252 Hp / 252 Spd\n===", "^line 3: Mew: 'Spd' could mean Speed or Special Defense"),
        ("Mew\nEVs: 252 HP / 252 Spd\nCalm Nature", "'Spd' could mean"),
        ("Mew\nEVs: 252+ Atk", "one sign .* fits four natures"),
        ("Mew\nEVs: 252+ Atk / - SpA\nJolly Nature", "do not agree with the Jolly nature"),
        ("Mew\nEVs: 252+ Atk / 252+ Spe", "raises one stat"),
        ("Mew\nEVs: 252+ HP / - Atk", "neither is HP"),
        ("Mew\nEVs: -4 Atk", "line 2: Atk EVs must be"),
        ("Mew\nIVs: 0- Atk", "line 2: cannot read"),
        ("Mew\n[Statc] @ Leftovers", "line 2: unknown ability .* Static"),
        ("Mew\nIVs: 0 Atk 0 Spe", "line 2: cannot read"),
        ("Mew\nLevel: 0", "line 2: the level must be"),
        ("Mew\nShiny: maybe", "line 2: shiny must be"),
        ("Mew\nLevel: 5\nLevel: 6", "line 3: a second, different level"),
        ("- Surf", "line 1: .* before any Pokémon"),
        ("a|b (Mew)", "line 1: the nickname"),
        ("Mew|||1|Surf|||||||", "line 1: Pokémon 1: Mew has no ability in slot 1"),
        (PACKED[:-20], "line 1: .* cut short"),
        ('[{"species": "Mew", "name": "a\\n|win|me"}]', "the nickname"),
        ('[{"species": "Mew", "move": ["Surf"]}]', "unknown key 'move'; did you mean moves"),
        ('[{"species": "Mew",]', "the JSON is broken: .* line 1"),
        pytest.param("[" * 100_000, "the JSON is broken", id="deep"),
        pytest.param(" " * (SIZE_LIMIT + 1), "over the limit", id="large"),
        (b"\x81\xff", "save it as UTF-8"),
        ("\n", "no team"),
        (f"{PACKED}\n{PACKED}", "expected one team, but found 2"),
    ],
)
def test_refusals_say_where_and_why(source, message):
    with pytest.raises(TeamError, match=message):
        parse_team(source)


def test_a_folder_is_read_in_name_order(tmp_path):
    for name, text in {"b.txt": "Mew", "a.json": team_to_json(TEAM), ".DS_Store": "junk"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert read_teams(tmp_path) == [TEAM, (PokemonSet("Mew"),)]
    (tmp_path / "c.txt").write_text("Mwe")
    with pytest.raises(TeamError, match=r"c\.txt: line 1"):
        read_teams(tmp_path)
    with pytest.raises(TeamError, match="cannot read"):
        read_teams(tmp_path / "absent.txt")


def test_json_as_showdowns_generators_make_it():
    generated = {"name": "Rotom", "species": "Rotom-Wash", "moves": ["voltswitch"], "role": "Pivot", "evs": {"hp": 85}}
    expected = PokemonSet("Rotom-Wash", name="Rotom", moves=("Volt Switch",), evs=(85, 0, 0, 0, 0, 0))
    assert team_from_json([generated]) == (expected,)
    assert parse_teams(json.dumps([[generated], [generated]])) == [(expected,)] * 2


@pytest.mark.parametrize(
    ("packed_name", "shown"),
    [
        ("Rotom-Wash|", "Rotom"),
        ("rotomwash|", "Rotom"),
        ("Rotom-Wash|rotomwash", "Rotom"),
        ("rotomwash|RotomWash", "rotomwash"),
        ("🐱" * 11 + "|Meowth", "🐱" * 10),
    ],
)
def test_display_name(packed_name, shown):
    assert display_name(parse_team(f"{packed_name}|||Surf|||||||")[0]) == shown


@pytest.mark.parametrize("label", ["EVs", "SPs", "Stat Points"])
def test_stat_points_are_kept_as_showdown_keeps_them(label):
    team = parse_team(f"Garchomp\nLevel: 50\n{label}: 2 HP / 32 Atk / 32 Spe\n- Earthquake")
    assert team[0].evs == (2, 32, 0, 0, 0, 32)
    assert "EVs: 2 HP / 32 Atk / 32 Spe" in export_team(team)
