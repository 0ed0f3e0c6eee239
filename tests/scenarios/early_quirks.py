"""The quirks of Gens 1 and 2 that players rely on, each as a short battle.

`python -m tests.scenarios.early_quirks` records them from Showdown, each under the first seed that shows it.
"""

import json
import re
from typing import NamedTuple

from tests.scenarios.scenario import on_showdown, on_vecbattle, save
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.protocol.simulator import Simulator

GEN_1, GEN_2 = "gen1ou", "gen2ou"


class Quirk(NamedTuple):
    format: str
    p1: str  # sets, with ] between them
    p2: str
    turns: str  # both players' choices for each, with a dash for one who waits; in doubles, as in 1_2+pass
    shows: str  # matches the log, where ... stands for any lines
    message: str = ""  # prose that vecbattle prints, for choosing a seed where the log alone does not tell

    def input(self, seed):
        lines = [f">start {json.dumps({'formatid': self.format, 'seed': [1, 2, 3, seed]})}"]
        lines += [f">player {side} {json.dumps({'name': side, 'team': getattr(self, side)})}" for side in ("p1", "p2")]
        for turn in self.turns.split():
            for side, choice in zip(("p1", "p2"), turn.split(","), strict=True):
                if choice != "-":
                    slots = [re.sub("^s", "switch ", slot).replace("_", " ") for slot in choice.split("+")]
                    lines.append(f">{side} " + ", ".join(re.sub(r"^(?=\d)", "move ", slot) for slot in slots))
        return lines

    def is_shown_in(self, log):
        return re.search(".*".join(map(re.escape, self.shows.split("..."))), "\n".join(log), re.DOTALL) is not None


def team(*sets, evs="252,252,252,252,252,252", ivs="", item="", level=""):
    """Each set is a species, then its moves."""
    return "]".join(
        f"{species}||{item}|noability|{','.join(moves)}||{evs}|N|{ivs}||{level}|"
        for species, *moves in map(str.split, sets)
    )


MEW, SNORLAX, CHANSEY = team("Mew splash"), team("Snorlax splash"), team("Chansey splash")

QUIRKS = {
    "a move is physical or special by its type": Quirk(
        GEN_2, team("Machamp firepunch shadowball"), team("Suicune counter"), "1,1 2,1",
        "Fire Punch...|-fail|p1a: Machamp...Shadow Ball...Counter|p1a: Machamp\n|-damage|p1a: Machamp",
    ),
    "an IV of 31 is a DV of 15, and stat experience has no total": Quirk(
        GEN_1, MEW, team("Mew splash", evs="", ivs="1,1,1,1,1,1"), "1,1", "Mew|403/403...Mew|310/310"
    ),
    "there is one Special stat": Quirk(
        GEN_1, team("Slowbro amnesia"), MEW, "1,1", "|-boost|p1a: Slowbro|spa|2\n|-boost|p1a: Slowbro|spd|2"
    ),
    "critical hits follow base Speed": Quirk(
        GEN_1, team("Persian slash"), CHANSEY, "1,1 1,1 1,1", "|-crit|...|-crit|...|-crit|"
    ),
    "a sure move misses 1 time in 256": Quirk(GEN_1, team("Mew pound"), SNORLAX, "1,1", "|-miss|p1a: Mew"),
    "a boost slows a paralysed foe again": Quirk(
        GEN_1, team("Slowpoke thunderwave amnesia", evs=""), team("Electrode splash"), "1,1 2,1 2,1",
        "|turn|2\n|move|p2a: Electrode|Splash...|turn|3\n|move|p1a: Slowpoke|Amnesia",
    ),
    "Agility undoes the slowing of paralysis": Quirk(
        GEN_1, team("Mew thunderwave splash"), team("Dragonite agility splash"), "1,1 2,2",
        "|-status|p2a: Dragonite|par...|turn|2\n|move|p2a: Dragonite",
    ),
    "partial trapping keeps the target from moving": Quirk(
        GEN_1, team("Dragonite wrap"), SNORLAX, "1,1 1,1",
        "|505/523\n|cant|p2a: Snorlax|partiallytrapped...|[from] Wrap\n|-damage|p2a: Snorlax|487/523\n|upkeep",
    ),
    "partial trapping lets the target switch": Quirk(
        GEN_1, team("Dragonite wrap"), team("Snorlax splash", "Mew splash"), "1,1 1,s2",
        "partiallytrapped...|switch|p2a: Mew...|move|p1a: Dragonite|Wrap|p2a: Mew\n",
    ),
    "Hyper Beam needs no recharge after a knock-out": Quirk(
        GEN_1, team("Tauros hyperbeam"), team("Abra splash", "Snorlax splash", evs=""), "1,1 -,s2 1,1",
        "0 fnt\n|faint|p2a: Abra...|move|p1a: Tauros|Hyper Beam...|-mustrecharge|",
    ),
    "Counter doubles the last damage, even of an earlier turn": Quirk(
        GEN_1, team("Chansey softboiled counter"), team("Snorlax seismictoss", "Mew splash"), "2,1 2,s2",
        "Counter|p2a: Snorlax\n|-damage|p2a: Snorlax|323/523...Counter|p2a: Mew\n|-damage|p2a: Mew|3/403",
    ),
    "Bide adds the last damage each turn": Quirk(
        GEN_1, team("Chansey bide"), team("Mew seismictoss splash"), "1,2 1,1 1,2",
        "|-end|p1a: Chansey|Bide\n|-damage|p2a: Mew|3/403",
    ),
    "a Substitute does not stop paralysis": Quirk(
        GEN_1, team("Mew substitute"), team("Chansey thunderwave"), "1,1", "|Substitute\n...|-status|p1a: Mew|par"
    ),
    "an explosion that breaks a Substitute spares its user": Quirk(
        GEN_1, team("Mew substitute"), team("Golem explosion"), "1,1", "|-end|p1a: Mew|Substitute\n|upkeep"
    ),
    "confusion hurts the foe's Substitute": Quirk(
        GEN_1, team("Mew substitute splash"), team("Gastly confuseray substitute"), "2,1 1,2 2,2",
        "|-activate|p1a: Mew|confusion\n|-activate|p2a: Gastly|Substitute|[damage]",
    ),
    "Rage never ends, and builds when its user is hit": Quirk(
        GEN_1, team("Mew rage splash"), team("Chansey pound"), "1,1 1,1",
        "|-boost|p1a: Mew|atk|1|[from] Rage...|Rage|p2a: Chansey|[from] Rage",
    ),
    "Leech Seed raises the toxic counter": Quirk(
        GEN_1, team("Mew toxic leechseed"), CHANSEY, "1,1 2,1",
        "|574/703 tox|[from] psn...|445/703 tox|[from] Leech Seed"
    ),
    "the toxic counter outlasts Heal Bell": Quirk(
        GEN_2, team("Mew toxic splash poisonpowder"), team("Chansey splash healbell"), "1,1 2,2 3,1",
        "|-cureteam|...|-status|p2a: Chansey|psn...|574/703 psn",
    ),
    "a defence of 1,024 or more overflows": Quirk(
        GEN_1, team("Dewgong barrier reflect"), team("Snorlax splash pound"), "1,2 2,2",
        "Pound|p1a: Dewgong\n|-damage|p1a: Dewgong|35...Pound|p1a: Dewgong\n|-damage|p1a: Dewgong|0 fnt",
    ),
    "Thick Club overflows after Swords Dance": Quirk(
        GEN_2, team("Marowak swordsdance earthquake", item="thickclub"), CHANSEY, "1,1 2,1",
        "Earthquake|p2a: Chansey\n|-damage|p2a: Chansey|6",
    ),
    "a stat stops at 999": Quirk(
        GEN_1, team("Mewtwo amnesia"), SNORLAX, "1,1 1,1 1,1", "|-unboost|p1a: Mewtwo|spa|1...|-fail|p1a: Mewtwo"
    ),
    "recovery fails with 255 HP missing": Quirk(
        GEN_1, team("Chansey splash softboiled"), team("Mew seismictoss splash", level=85), "1,1 1,1 1,1 2,2",
        "|448/703...Soft-Boiled|p1a: Chansey\n|-fail|p1a: Chansey",
    ),
    "PP below 0 wraps round to 63": Quirk(
        GEN_1, team("Dragonite clamp", level=5), team("Mew splash", "Chansey splash"), "1,s2 " * 18,
        "|turn|18...|move|p1a: Dragonite|Clamp",
    ),
    "a faint ends the turn in Gen 1": Quirk(
        GEN_1, team("Electrode explosion", "Mew splash"), team("Golem splash"), "1,1 s2,-",
        "|faint|p1a: Electrode\n|switch|p1a: Mew|Mew|403/403\n|turn|2",
    ),
    "a replacement comes in the middle of the turn in Gen 2": Quirk(
        GEN_2, team("Electrode explosion", "Mew splash"), team("Golem splash", item="leftovers"), "1,1 s2,-",
        "|faint|p1a: Electrode\n|switch|p1a: Mew|Mew|403/403\n|-heal|p2a: Golem",
    ),
    "Desync Clause lets a thawed Pokémon use its side's last move": Quirk(
        GEN_1, team("Snorlax splash", "Slowbro growl"), team("Mew icebeam ember splash"), "1,1 s2,3 1,3 s2,3 1,2",
        "|-status|p1a: Snorlax|frz...|-curestatus|p1a: Snorlax|frz|[msg]\n|move|p1a: Snorlax|Growl",
    ),
    "Freeze Clause allows one frozen foe": Quirk(
        GEN_1, team("Chansey splash", "Snorlax splash"), team("Mew icebeam"), "1,1 s2,1",
        "|-status|p1a: Chansey|frz...|-damage|p1a: Snorlax.../523\n|upkeep", "Freeze Clause: only",
    ),
    "Sleep Clause allows one sleeping foe": Quirk(
        GEN_1, team("Chansey splash", "Snorlax splash"), team("Mew spore"), "1,1 s2,1",
        "|-status|p1a: Chansey|slp...|Spore|p1a: Snorlax\n|upkeep",
    ),
    "a battle that cannot go on is a tie": Quirk(GEN_1, team("Ditto transform"), team("Ditto transform"), "", "|tie"),
}  # fmt: skip


def record(oracle, name, quirk):
    for seed in range(3000):
        lines, simulator = quirk.input(seed), Simulator()
        if quirk.is_shown_in(on_vecbattle(lines)["log"]) and quirk.message in str([*map(simulator.write, lines)]):
            return on_showdown(oracle, name, lines)
    raise LookupError(f"no seed shows that {name}")


if __name__ == "__main__":
    with Oracle() as running:
        save("early_quirks", [record(running, name, quirk) for name, quirk in QUIRKS.items()])
