"""Export text of earlier generations, against what Showdown's validator makes of it."""

import json
import subprocess

import pytest

import vecbattle
from vecbattle.compat import node
from vecbattle.teams import TeamError, parse_team, parse_teams

TYPES = "Fighting Flying Poison Ground Rock Bug Ghost Steel Fire Water Grass Electric Psychic Ice Dragon Dark".split()
VALIDATE = """
const {Teams, TeamValidator} = require('pokemon-showdown');
console.log(JSON.stringify(JSON.parse(process.argv[1]).map(([format, text]) => {
  const team = Teams.unpack(text);
  new TeamValidator(format).validateTeam(team);
  const {evs, ivs, gender, ability} = team[0];
  const inOrder = spread => ['hp', 'atk', 'def', 'spa', 'spd', 'spe'].map(stat => spread[stat]);
  return [inOrder(evs), inOrder(ivs), gender, ability];
})));
"""


def test_gaps_are_filled_as_showdowns_validator_fills_them(needs_node):
    cases = [("gen1ou", "Tauros", "", "Body Slam"), ("gen2ou", "Marowak", "Thick Club", "Swords Dance")]
    cases += [(f"gen{gen}ou", "Jolteon", "", f"Hidden Power {each}") for gen in (2, 3, 6, 7) for each in TYPES]
    packed = [(format_id, f"{name}||{item}||{move}|||||||") for format_id, name, item, move in cases]
    command, environment = node._invocation("", ())
    printed = subprocess.check_output([command[0], "-e", VALIDATE, json.dumps(packed)], env=environment)
    for (format_id, name, item, move), (evs, ivs, gender, ability) in zip(cases, json.loads(printed), strict=True):
        (ours,) = parse_team(f"{name} @ {item}\n- {move}", gen=format_id)
        assert (list(ours.evs), list(ours.ivs), ours.ability) == (evs, ivs, ability), (format_id, move)
        assert format_id != "gen2ou" or ours.gender == gender


def test_special_and_dvs():
    (tauros,) = parse_team("Tauros\nEVs: 252 HP / 200 Spc / 100 Spd\nDVs: 14 Atk / 13 Spc\n- Body Slam")
    assert (tauros.evs, tauros.ivs) == ((252, 0, 0, 200, 200, 100), (14, 28, 30, 26, 26, 30))


@pytest.mark.parametrize(
    ("lines", "words"),
    [("DVs: 16 Atk", "from 0 to 15"), ("DVs: 1 Atk\nIVs: 2 Def", "DVs or IVs"), ("EVs: 4 Spc / 8 SpA", "SpA twice")],
)
def test_bad_spreads_are_refused(lines, words):
    with pytest.raises(TeamError, match=words):
        parse_team(f"Tauros\n{lines}\n- Body Slam")


def test_a_heading_gives_each_team_its_generation():
    headings = ("[gen1ou] Old", "[gen41v1] Middle", "New")
    teams = parse_teams("".join(f"=== {heading} ===\nGengar\n- Hypnosis\n" for heading in headings))
    assert [(team[0].ability, team[0].evs[0]) for team in teams] == [("No Ability", 252), ("Levitate", 0), ("", 0)]


def test_a_batch_reads_text_for_its_format_and_leaves_packed_teams_alone():
    def first_hp(team):
        return vecbattle.Battles("gen1ou", 1, teams=team).log(0).split("|switch|")[1].split("|")[2].split("/")[0]

    assert int(first_hp("Tauros\n- Body Slam")) == vecbattle.dex.stats("Tauros", gen=1).hp
    assert int(first_hp("Tauros|||NoAbility|BodySlam|||||||")) == vecbattle.dex.stats("Tauros", evs={}, gen=1).hp
