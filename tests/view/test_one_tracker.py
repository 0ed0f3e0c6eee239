"""Observations, search roots and the replay page read a battle alike. What is expected is the real battle's state."""

import pytest

from tests.replay.logs import final_state, members, simulator_output
from vecbattle import Observer
from vecbattle.dex.ids import MOVE_IDS, Cond, Species, Stat
from vecbattle.engine.state.queries import has_volatile
from vecbattle.replay import render
from vecbattle.search import search_begin
from vecbattle.tracking.state import UNKNOWN_MOVE, Volatile
from vecbattle.view import observation_layout


class Case:
    def __init__(self, format_id, first, second, choices):
        self.format_id, self.team = format_id, first
        self.input = [
            f'>start {{"formatid":"{format_id}","seed":[1,2,3,4]}}',
            f'>player p1 {{"name":"A","team":"{first}"}}',
            f'>player p2 {{"name":"B","team":"{second}"}}',
            *(f">{choice}" for choice in choices.split(";")),
        ]

    def observer(self, side):
        observer = Observer(self.format_id, side)
        observer.feed(simulator_output("\n".join(self.input)))
        return observer

    def observed(self, side, pattern):
        return (
            self.observer(side).observation("ids")[observation_layout(self.format_id, "ids").columns(pattern)].tolist()
        )

    def roots(self):
        """Each player's, with p1's team in its first order."""
        roots = search_begin(self.observer("p1"))[0], search_begin(self.observer("p2"), self.team)[0]
        return [root._position.battle for root in roots]

    def pages(self):
        """p1's members, from a log with requests and from one without."""
        return [members(final_state(log), 0) for log in (self.input, render(self.input, "log"))]


TWINS = Case(
    "gen9anythinggoes",
    "Pikachu|||static|growl|||M||||]Pikachu|||static|splash|||M||||",
    "Snorlax|||thickfat|seismictoss|||M||||",
    "p1 team 12;p2 team 1;p1 move 1;p2 move 1;p1 switch 2;p2 move 1",
)
BATON_PASS = Case(
    "gen9customgame",
    "Eevee|||runaway|swordsdance,batonpass|||M||||]Jolteon|||voltabsorb|splash|||M||||",
    "Slowbro|||owntempo|yawn,splash|||M||||",
    "p1 team 12;p2 team 1;p1 move 1;p2 move 1;p1 move 2;p2 move 2;p1 switch 2",
)
ILLUSION = Case(
    "gen9doublescustomgame",
    "Zoroark|||illusion|splash|||M||||]Garchomp|||sandveil|splash|||M||||",
    "Snorlax|||thickfat|splash|||M||||]Blissey|||naturalcure|splash|||M||||",
    "p1 team 12;p2 team 12;p1 move 1, move 1;p2 move 1, move 1",
)


def test_twins_stay_two():
    assert TWINS.observed("p1", "team.*.hp")[:2] == [111, 111]
    assert TWINS.observed("p2", "foes.*.hp")[:2] == [53, 53]
    assert TWINS.observed("p2", "foes.*.moves.0")[:2] == [MOVE_IDS["growl"], UNKNOWN_MOVE]
    assert TWINS.observed("p1", "slots.0.own.member") == TWINS.observed("p2", "slots.0.foe.member") == [2]
    for battle in TWINS.roots():
        assert battle.sides[0].active[0] == 2
        assert [mon.hp for mon in battle.mons[:2]] == pytest.approx([111, 111], abs=1)
    for page in TWINS.pages():
        assert [(each["hp"], each["slot"], "Growl" in each["moves"]) for each in page] == [
            (111, None, True),
            (111, 0, False),
        ]


def test_baton_pass_hands_on_stages_and_leaves_yawn():
    for side, slot in (("p1", "slots.0.own"), ("p2", "slots.0.foe")):
        assert BATON_PASS.observed(side, f"{slot}.boosts.0") == [2]
        assert BATON_PASS.observed(side, f"{slot}.volatiles.{Volatile.YAWN.value}") == [0]
    for battle in BATON_PASS.roots():
        assert battle.mons[1].boosts[Stat.ATK] == 2
        assert not has_volatile(battle, battle.mons[1], Cond.YAWN)
    for _, jolteon in BATON_PASS.pages():
        assert (jolteon["slot"], jolteon["boosts"], jolteon["effects"]) == (0, {"atk": 2}, [])


def test_an_illusion_stands_beside_the_ally_that_it_copies():
    assert ILLUSION.observed("p1", "slots.*.own.member") == [1, 2]
    assert sorted(ILLUSION.observed("p2", "slots.*.foe.member")) == [1, 2]
    assert ILLUSION.observed("p2", "slots.*.foe.species") == ILLUSION.observed("p1", "team.1.species") * 2
    for battle in ILLUSION.roots():
        actives = [battle.mons[mon_id - 1] for mon_id in battle.sides[0].active[:2]]
        found = [(mon.species, mon.hp, mon.illusion) for mon in actives]
        assert found == [(Species.ZOROARK, 261, 2), (Species.GARCHOMP, 357, 0)]
    for page in ILLUSION.pages():
        found = [(each["species"], each["slot"], each["hp"], each["effects"]) for each in page]
        assert found == [("Zoroark", 0, 261, ["Disguised as Garchomp"]), ("Garchomp", 1, 357, [])]
