"""Each case's verdict is checked against Showdown's too, where Node.js is installed."""

import gzip
import subprocess
import sys

import pytest
from click.testing import CliRunner

from vecbattle.cli.teams import validate_team
from vecbattle.compat.export import export_legality
from vecbattle.compat.validation import running_validator
from vecbattle.compat.verify.validator import compare_verdicts, judged_teams
from vecbattle.dex.files import bundled
from vecbattle.dex.formats import find_format, format_ids
from vecbattle.teams import export_team, parse_team, validate
from vecbattle.teams.legality.facts import DATA_FILE
from vecbattle.teams.pools import bundled_pool

VGC, CHAMPIONS = "gen9vgc2025regi", "gen9championsou"
FILLERS = "Gengar; - Shadow Ball | Snorlax; - Rest | Venusaur; - Protect | Umbreon; - Protect | Sylveon; - Protect"

# A format, a team with `;` between lines and `|` between sets, and part of its first problem, or "" if it is legal.
CASES = [
    ("gen9ou", "Gengar; - Hex", ""),
    ("gen9ou", "Koraidon; - Flare Blitz", "Koraidon is tagged Uber, which is banned by [Gen 9] OU."),
    ("gen9uu", "Gholdengo; - Recover", "Gholdengo is tagged OU, which is banned by [Gen 9] UU."),
    ("gen9ou", "Pidgeot; - Fly", "Pidgeot does not exist in Gen 9."),
    ("gen9nationaldex", "Pidgeot @ Pidgeotite; - Fly", ""),
    ("gen9ou", "Boo (Gengar); - Roost", "Boo (Gengar) cannot learn Roost in [Gen 9] OU."),
    ("gen9ou", "Garchomp; Ability: Levitate; - Dig", "cannot have Levitate; it can have Sand Veil or Rough Skin."),
    ("gen9ou", "Garchomp; Ability: Sand Veil; - Dig", "Sand Veil, which is banned by Evasion Abilities Clause."),
    ("gen9ou", "Mamoswine; Ability: Thick Fat; - Fissure", "Mamoswine knows Fissure, which is banned by OHKO Clause."),
    ("gen9ou", "Gengar; - Hex; - Hex", "Gengar has Hex more than once."),
    ("gen9ou", "Gengar; EVs: 252 HP / 252 SpA / 7 Spe; - Hex", "Gengar has 511 EVs in all, and the limit is 510."),
    ("gen9ou", "Gengar; EVs: 0 HP; - Hex", "Gengar has no EVs."),
    ("gen9ou", "Gengar; Level: 101; - Hex", "Gengar is level 101, and the highest allowed is 100."),
    ("gen9ou", "Rotom-Wash; - Thunder | Rotom-Heat; - Thunder", "Rotom-Wash and Rotom-Heat are of one species"),
    ("gen9ou", "Mew (Gengar); - Hex", "Mew (Gengar) is named after another species"),
    ("gen9ou", "Ogerpon-Wellspring; - Ivy Cudgel", "Ogerpon-Wellspring must hold Wellspring Mask"),
    ("gen9ou", "Ogerpon; Tera Type: Fire; - Ivy Cudgel", "Ogerpon must have the Tera type Grass."),
    ("gen9ou", "Iron Valiant; Level: 60; - Encore", ""),
    ("gen9ou", "Walking Wake; Shiny: Yes; - Surf", "comes only from events; to be from the nearest, a Gen 9 event"),
    ("gen9ubers", "Zamazenta-Crowned @ Rusted Shield; - Behemoth Bash", ""),
    ("gen9ou", "Zamazenta @ Rusted Shield; - Crunch", "Zamazenta counts as Zamazenta-Crowned, which is tagged Uber"),
    ("gen9lc", "Pikachu; - Thunder", "Pikachu must be the first stage of a line that evolves."),
    ("gen9monotype", "Gengar; - Hex | Heatran; - Flamethrower", "Gengar and Heatran have no type in common"),
    ("gen9randombattle", "Gengar; - Hex", "gives each player a random team"),
    ("gen9customgame", "Gengar; Ability: Wonder Guard; Level: 500; - Spore", ""),
    (VGC, "Gengar; - Hex", "The team has 1 Pokémon, and [Gen 9] VGC 2025 Reg I needs at least 4."),
    (VGC, f"Hydreigon; Level: 50; - Protect | {FILLERS}", ""),
    (VGC, "Kyogre; - Surf | Groudon; - Dig | Koraidon; - Dig | Gengar; - Hex", "and Koraidon are restricted"),
    (VGC, "Kyogre @ Leftovers; - Surf | Muk @ Leftovers; - Dig | Eevee; - Dig | Gengar; - Hex", "Item Clause"),
    (CHAMPIONS, f"Garchomp; Ability: Rough Skin; EVs: 33 Atk; - Dig | {FILLERS}", "33 stat points in Atk"),
    (CHAMPIONS, f"Garchomp; Ability: Rough Skin; IVs: 0 Spe; - Dig | {FILLERS}", "must have 31 for every IV"),
    ("gen8ou", "Corviknight; Gigantamax: Yes; - Roost", "Gigantamax Factor, which is banned by Dynamax Clause."),
    ("gen7ou", "Charizard-Mega-X @ Charizardite X; Ability: Tough Claws; - Roost", ""),
    ("gen7ou", "Gengar @ Gengarite; - Hex", "Gengar counts as Gengar-Mega, which is tagged Uber"),
    ("gen7ou", "Tapu Koko; - Hidden Power Fighting", "cannot have Hidden Power Fighting"),
    ("gen6ou", "Clefable; Ability: Unaware; - Soft-Boiled", "cannot learn Soft-Boiled and also have Unaware."),
    ("gen6ou", "Magnezone; IVs: 0 Atk; - Hidden Power Fire", "has the IVs of Hidden Power Dragon, not Fire."),
    ("gen5ou", "Politoed; Ability: Drizzle; - Surf | Kingdra; - Surf", "have Drizzle and Swift Swim together"),
    ("gen4ou", "Raikou; Rash Nature; Shiny: Yes; - Aura Sphere", ""),
    (
        "gen4ou",
        "Raikou; Timid Nature; Shiny: Yes; - Aura Sphere",
        "from a Gen 4 event, so it must have the nature Rash",
    ),
    ("gen4ou", "Dragonite; Level: 30; - Fly", "Dragonite must be at least level 55 to have evolved."),
    ("gen3ou", "Blissey; - Wish; - Aromatherapy", "Blissey cannot have Wish and Aromatherapy together"),
    ("gen3ou", "Skarmory; - Drill Peck; - Whirlwind", "so it must have a father who knows them all"),
    ("gen3ou", "Zapdos; - Agility; - Baton Pass", "which is banned by Speed Pass Clause."),
    ("gen2ou", "Zapdos; EVs: 252 HP; - Hidden Power Ice", ""),
    ("gen2ou", "Snorlax; Shiny: Yes; - Rest", "Snorlax has the DVs of a Pokémon that is not shiny."),
    ("gen1ou", "Snorlax; - Lovely Kiss", "Snorlax cannot learn Lovely Kiss in [Gen 1] OU."),
    ("gen1tradebacksou", "Snorlax; - Lovely Kiss", ""),
    ("gen9ou@@@+Koraidon", "Koraidon; - Flare Blitz", ""),
    ("gen9ou@@@-Rotom", "Rotom-Wash; - Thunder", "Rotom-Wash is banned by a custom rule."),
    ("gen9ou@@@!Species Clause", "Gengar; - Hex | Gengar; - Hex", ""),
    ("gen9ou@@@-Hex + Leftovers", "Gengar @ Leftovers; - Hex", "Gengar has Hex and Leftovers together"),
]


def team_of(format_id, written):
    text = "\n\n".join(each + "; EVs: 1 HP" * ("EVs" not in each) for each in written.split(" | "))
    return parse_team(text.replace("; ", "\n"), gen=format_id)


@pytest.mark.parametrize(("format_id", "written", "part"), CASES)
def test_a_case(format_id, written, part):
    problems = validate(team_of(format_id, written), format_id)
    assert [part in problem for problem in problems][:1] == [True] * bool(part), problems


@pytest.fixture(scope="module")
def judge(needs_node):
    with running_validator() as running:
        yield running


def test_showdown_has_the_same_verdict_on_each_case(judge):
    verdicts = {case: judge(case[0], [team_of(*case[:2])])[0] for case in CASES}
    assert {case: problems for case, problems in verdicts.items() if bool(problems) != bool(case[2])} == {}


@pytest.mark.parametrize("format_id", ["gen1ou", "gen2ou", "gen4ou", "gen7ou", "gen9ou", "gen9championsvgc2026regmb"])
def test_showdown_has_the_same_verdict_on_changed_teams(judge, format_id):
    result = compare_verdicts(format_id, judged_teams(judge, format_id, 200, seed=1))
    assert result.teams == 200 and result.illegal > 20
    assert (result.wrongly_refused, result.wrongly_accepted) == ({}, {})


def test_the_data_exports_to_the_committed_bytes(needs_node):
    assert export_legality() == gzip.decompress(bundled(DATA_FILE).read_bytes())


def test_every_format_takes_a_team_of_its_pool():
    formats = [key for key in format_ids(any_shape=True) if not find_format(key, any_shape=True).random_teams]
    problems = {key: validate(bundled_pool(key).team(0), key) for key in formats}
    assert {key: found for key, found in problems.items() if found} == {}


def test_text_is_read_for_the_format():
    assert validate("Gengar\nEVs: 4 HP\n- Shadow Ball", "gen4ou") == []  # its first ability was then Levitate


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="is not supported"):
        validate("Mew", "gen9ouu")
    with pytest.raises(TypeError, match="the format must be a name"):
        validate("Mew", None)
    with pytest.raises(TypeError, match="expected a PokemonSet"):
        validate(["Mew"], "gen9ou")


def test_the_command_needs_no_node(monkeypatch):
    monkeypatch.setenv("PATH", "")
    legal = export_team(bundled_pool("gen9ou").team(0))
    result = CliRunner().invoke(validate_team, ["gen9ou"], input=legal)
    assert (result.exit_code, result.output) == (0, "")
    result = CliRunner().invoke(validate_team, ["gen9ou"], input=f"{legal}\n=== two ===\nMew\nEVs: 1 HP\n- Shore Up")
    assert (result.exit_code, result.output) == (1, "team 2: Mew cannot learn Shore Up in [Gen 9] OU.\n")
    assert "needs Node.js" in CliRunner().invoke(validate_team, ["--showdown", "gen9ou"], input=legal).output


def test_the_command_asks_showdown_about_other_formats(needs_node):
    result = CliRunner().invoke(validate_team, ["gen9almostanyability"], input="Mew\nEVs: 1 HP\n- Shore Up")
    assert result.exit_code == 1 and "Mew can't learn Shore Up." in result.output


def test_reading_teams_loads_nothing_of_the_validator():
    code = "import sys, vecbattle.teams; sys.exit(any('legality' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
