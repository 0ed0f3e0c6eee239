"""Records a short battle from Showdown for each custom rule, and for what Champions does in its own way.

python -m tests.scenarios.rules
"""

import json

from tests.scenarios.gimmicks import BENCH, WALL, battle, mon
from tests.scenarios.scenario import on_showdown, save
from vecbattle.compat.verify.oracle import Oracle

SINGLES, DOUBLES = "gen9championscustomgame", "gen9championsdoublescustomgame"
BOTH = "move 1/move 1"
MASKED = [mon("Urshifu-Rapid-Strike"), mon("Zacian"), mon("Xerneas-Neutral")]
RAYQUAZA = [mon("Rayquaza", "dragonascent")]
TRAINED = [
    "Garchomp||lifeorb|roughskin|protect,earthquake,trumpcard,hiddenpowerice|Jolly|2,32,,,,32|M|,0,,,,|S|30|,,,,,Fire"
]


def custom(rules, first, second, *turns):
    return battle(f"gen9customgame@@@{rules}", first, second, *turns)


def endless_multi(*to_blame):
    """Each player heals a foe, and then all wait. Those to blame bring a Leppa Berry and Pickup."""
    lines = ['>start {"formatid":"gen9multirandombattle@@@Endless Battle Clause","seed":[1,2,3,4]}']
    for n in range(1, 5):
        team = mon("Mew", "splash,harden,bellydrum,healpulse", "leppaberry" * (n in to_blame), "pickup")
        lines.append(f">player p{n} {json.dumps({'team': team})}")
    turns = [["move 3"] * 4, ["move 4 1"] * 2 + ["move 4 2"] * 2, *[["default"] * 4] * 98]
    return lines + [f">p{n} {choice}" for turn in turns for n, choice in enumerate(turn, 1)]


RULES = {
    "inverse": custom(
        "Inverse Mod",
        [mon("Mew", "earthquake,freezedry,flyingpress,stealthrock")],
        [mon("Gyarados", ability="shellarmor"), mon("Steelix")],
        *(f"move {n}/move 1" for n in range(1, 5)),
        "move 1/switch 2",
    ),
    "inverse-gen1": battle(
        "gen1customgame@@@Inverse Mod,Team Preview", [mon("Mew", "lick")], [mon("Snorlax", "ember")], BOTH
    ),
    "inverse-levitate": custom("Inverse Mod", [mon("Mew", "bulldoze")], [mon("Rotom", ability="levitate")], BOTH),
    "guaranteed-secondary": custom("Guaranteed Secondary Mod", [mon("Mew", "firefang")], [WALL], BOTH),
    "freeze-clause": custom(
        "freezeclausemod,guaranteedsecondarymod", [mon("Mew", "powdersnow")], [WALL, BENCH], BOTH, "move 1/switch 2"
    ),
    "no-cancel": custom("!Cancel Mod", [mon("Mew", "splash,tackle")], [WALL], "move 1/", "undo/", "move 2/move 1"),
    "no-sleep-clause": battle(
        "gen9ubers@@@!Sleep Clause Mod", [mon("Mew", "spore")], [WALL, BENCH], BOTH, "move 1/switch 2"
    ),
    "no-standard": battle("gen5ou@@@!Standard", [mon("Mew", "tackle")], [WALL], BOTH),
    "blind-pick": custom("!Team Preview,Picked Team Size = 2", MASKED, MASKED, BOTH),
    "replaced-value": battle("gen9bssregi@@@!! Picked Team Size = 1", MASKED, MASKED, BOTH),
    "true-formes": battle("gen9purehackmons", MASKED, MASKED),
    "forced-sheets": battle("gen7ou@@@Force Open Team Sheets", TRAINED, [WALL]),
    "trap-unbanned": battle("gen9ou@@@+Arena Trap", [BENCH, WALL], [mon("Dugtrio")]),
    "trap-banned": battle("gen9ou@@@-Magnet Pull", [mon("Steelix"), WALL], [mon("Magnezone")]),
    "rayquaza-past": battle("gen8anythinggoes@@@+Past", RAYQUAZA, [WALL], "move 1 mega/move 1"),
    "rayquaza-banned": battle("gen9nationaldexag@@@-Mega", RAYQUAZA, [WALL], "move 1 mega/", BOTH),
    "rayquaza-draft": battle("gen9natdexdraft", RAYQUAZA, [WALL], "move 1 mega/move 1"),
    "endless-multi": endless_multi(1),
    "endless-multi-partners": endless_multi(2, 4),
    "second-gimmick": battle(
        "gen8customgame",
        [mon("Mew", "tackle,splash")],
        [mon("Shuckle", "taunt")],
        "move 1 dynamax/move 1",
        "move 2 mega/",
        BOTH,
    ),
}

CHAMPIONS = {
    "stat-points": battle("gen9championsou", TRAINED, [mon("Heatran")], "move 2/move 1"),
    "level-clause": battle(f"{SINGLES}@@@Level Clause Mod", TRAINED, [WALL], "move 2/move 1"),
    "team-sheets": battle(
        "gen9championsvgc2026regmbbo3", [*TRAINED, BENCH], [mon("Zacian", "ironhead", "rustedsword"), WALL]
    ),
    "sleep": battle(SINGLES, [mon("Mew", "spore")], [WALL], *[BOTH] * 6),
    "paralysis": battle(SINGLES, [mon("Mew", "glare")], [WALL], *[BOTH] * 8),
    "freeze": battle(f"{SINGLES}@@@Guaranteed Secondary Mod", [mon("Mew", "powdersnow")], [WALL], *[BOTH] * 6),
    "dire-claw": battle(f"{SINGLES}@@@Guaranteed Secondary Mod", [mon("Mew", "direclaw")], [WALL], *[BOTH] * 4),
    "fake-out": battle(
        SINGLES, [mon("Mew", "fakeout,firstimpression,belch")], [WALL], BOTH, "move 2/", "move 3/move 1"
    ),
    "salt-cure": battle(SINGLES, [mon("Mew", "saltcure")], [mon("Toxapex", "saltcure")], BOTH),
    "encore": battle(
        DOUBLES,
        [mon("Ninjask", "splash,encore"), BENCH],
        [mon("Shuckle", "quickattack,splash"), mon("Slowbro")],
        "move 1, move 1/move 1 1, move 1",
        "move 2 1, move 1/move 2, move 1",
    ),
    "white-herb": battle(SINGLES, [mon("Mew", "partingshot"), WALL], [mon("Mew", item="whiteherb")], BOTH, "switch 2/"),
    "leaving": battle(
        SINGLES,
        [mon("Mew", "ragefist", ability="regenerator"), mon("Mew", ability="naturalcure")],
        [mon("Toxapex", "nuzzle")],
        BOTH,
        *["switch 2/move 1"] * 2,
        BOTH,
    ),
    "disguise": battle(SINGLES, [mon("Mew", "geargrind")], [mon("Mimikyu", ability="disguise")], BOTH, BOTH),
    "unseen-fist": battle(SINGLES, [mon("Mew", "tackle", ability="unseenfist")], [mon("Mew", "protect")], BOTH),
    "lone-bonded-hit": battle(SINGLES, [mon("Mew", "bite", ability="parentalbond")], [mon("Shedinja"), WALL], BOTH),
    "fainted-spinner": battle(
        SINGLES,
        [mon("Shedinja", "rapidspin"), BENCH],
        [mon("Ninjask", "spikes", "rockyhelmet")],
        BOTH,
    ),
    "stances": battle(
        SINGLES,
        [mon("Aegislash", "falseswipe", ability="stancechange")],
        [mon("Darmanitan", "bellydrum", ability="zenmode"), WALL],
        BOTH,
        "move 1/switch 2",
    ),
    "fainted-mega": battle(SINGLES, [mon("Gengar", "memento", "gengarite"), BENCH], [WALL], "move 1 mega/move 1"),
}


if __name__ == "__main__":
    with Oracle() as oracle:
        for kind, battles in (("rules", RULES), ("champions", CHAMPIONS)):
            save(kind, [on_showdown(oracle, name, lines) for name, lines in battles.items()])
