"""Records a short battle from Showdown for each gimmick's rules and each Z-Move, Max Move and G-Max Move.

python -m tests.scenarios.gimmicks
"""

import json

from tests.scenarios.scenario import on_showdown, save
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.dex.files import table
from vecbattle.dex.ids import to_id

GEN8, GEN9, NATIONAL = "gen8customgame", "gen9customgame", "gen9nationaldex"


def mon(species, moves="splash", item="", ability="runaway", gigantamax=False, dynamax_level=""):
    return f"{species}||{item}|{ability}|{moves}|||F||||,,,{'G' * gigantamax},{dynamax_level}"


WALL, BENCH = mon("Shuckle", ability="shellarmor"), mon("Mew")


def battle(format_id, first, second, *turns):
    """Each turn is the players' choices with a slash between them. An empty one is not sent."""
    lines = [f'>start {{"formatid":"{format_id}","seed":[1,2,3,4]}}']
    lines += [f">player p{n} {json.dumps({'team': ']'.join(team)})}" for n, team in enumerate((first, second), 1)]
    for turn in ("default/default", *turns):
        lines += [f">p{n} {choice}" for n, choice in enumerate(turn.split("/"), 1) if choice]
    return lines


def attack_of(type_name):
    """A weak one, so that the battle goes on."""
    moves = {key: move for key, move in table("gen9/moves").items() if not {"events", "isZ", "isMax"} & set(move)}
    return min(
        (move["basePower"], key) for key, move in moves.items() if move["type"] == type_name and "basePower" in move
    )[1]


def each_move():
    for key, move in table("gen9/moves").items():
        if "isMax" in move and "events" in move and move["category"] != "Status":
            user = mon("Mew" if move["isMax"] is True else move["isMax"], attack_of(move["type"]), gigantamax=True)
            foe = mon("Blastoise", "stealthrock", ability="shellarmor").replace("|F|", "|M|")
            yield key, battle(GEN8, [user], [foe, BENCH], "move 1/move 1", "move 1 dynamax/move 1", "move 1/switch 2")
        if "isZ" in move and "zMoveFrom" in (crystal := table("gen9/items")[move["isZ"]]):
            user = mon(crystal["itemUser"][0], to_id(crystal["zMoveFrom"]), move["isZ"])
            foe = mon("Shuckle", "protect", ability="mistysurge")
            yield key, battle(NATIONAL, [user], [foe], "move 1 zmove/move 1")
    for key in ("splash", "bellydrum", "curse", "destinybond", "foresight", "memento", "protect"):
        crystal = next(
            name
            for name, item in table("gen9/items").items()
            if item.get("zMoveType") == table("gen9/moves")[key]["type"]
        )
        teams = [mon("Slowbro", key, crystal, "contrary"), BENCH], [mon("Jolteon", "lunge")]
        yield f"z-{key}", battle(NATIONAL, *teams, "move 1 zmove/move 1", "default/")


ZARD = mon("Charizard", "flamethrower,splash", "charizarditex")
RAYQUAZA, DUSK_MANE = mon("Rayquaza", "dragonascent"), mon("Necrozma-Dusk-Mane", "photongeyser", "ultranecroziumz")
RULES = {
    "mega-once-a-side": battle(
        NATIONAL,
        [ZARD, ZARD],
        [mon("Shuckle", "knockoff")],
        "move 2 terastallize/",
        "move 2 mega/move 1",
        "switch 2/move 1",
        "move 2 mega/",
    ),
    "mega-reverts-on-fainting": battle(
        NATIONAL, [mon("Glalie", "explosion", "glalitite"), BENCH], [WALL], "move 1 mega/move 1"
    ),
    "mega-under-illusion": battle(
        GEN9, [ZARD.replace("runaway", "illusion"), BENCH], [mon("Shuckle", "tackle,splash")], "move 2 mega/move 1"
    ),
    "rayquaza-in-national-dex": battle("gen9nationaldexag", [RAYQUAZA], [WALL], "move 1 mega/move 1"),
    "rayquaza-clause": battle("gen9nationaldexubers", [RAYQUAZA], [WALL], "move 1 mega/", "move 1/move 1"),
    "primal": battle(
        NATIONAL, [mon("Groudon", item="redorb", ability="klutz")], [mon("Kyogre", "trick", "blueorb")], "move 1/move 1"
    ),
    "ultra-burst-then-z": battle(
        NATIONAL, [DUSK_MANE], [WALL], "move 1 mega/", "move 1 ultra/move 1", "move lightthatburnsthesky/move 1"
    ),
    "z-weather-ball": battle(
        NATIONAL, [mon("Mew", "weatherball", "normaliumz", "drizzle")], [WALL], "move 1 zmove/move 1"
    ),
    "z-calls-z": battle(
        NATIONAL, [mon("Shuckle", "mirrormove", "flyiniumz")], [mon("Mew", "tackle")], "move 1 zmove/move 1"
    ),
    "z-through-taunt": battle(
        NATIONAL,
        [mon("Shuckle", "splash,tackle", "normaliumz")],
        [mon("Mew", "taunt,encore")],
        "move 2/move 1",
        "move 1 zmove/move 1",
        "move 2/move 2",
    ),
    "dynamax-lasts-three-turns": battle(
        GEN8,
        [mon("Mew", "splash,tackle", "choiceband", dynamax_level=3), BENCH],
        [mon("Shuckle", "toxic,superfang,roar,lowkick")],
        "move 2 dynamax/move 1",
        "move 2/move 2",
        "move 2/move 3",
        "move 2 dynamax/",
        "move 1/move 4",
    ),
    "dynamax-ends-on-leaving": battle(
        GEN8, [mon("Mew", "tackle"), BENCH], [mon("Shuckle", "grassknot")], "move maxstrike/move 1", "switch 2/move 1"
    ),
    "dynamax-under-encore": battle(
        GEN8,
        [mon("Mew", "splash,tackle")],
        [mon("Shuckle", "encore,spite")],
        "move 1/move 1",
        "move 2 dynamax/move 2",
        "move 2/move 2",
    ),
    "max-guard": battle(GEN8, [BENCH], [mon("Mew", "tackle")], "move 1 dynamax/move 1 dynamax", "move 1/move 1"),
    "max-through-shield": battle(
        GEN8, [mon("Mew", "tackle", ability="pixilate")], [mon("Shuckle", "kingsshield")], "move 1 dynamax/move 1"
    ),
    "dynamax-clause": battle("gen8ou", [BENCH], [WALL], "move 1 dynamax/", "move 1/move 1"),
    "max-move-without-dynamax": battle(GEN9, [mon("Mew", "maxflare")], [WALL], "move 1/move 1"),
    "meltdown-wears-off": battle(
        GEN8,
        [mon("Melmetal", "ironhead,splash", gigantamax=True)],
        [mon("Toxapex", "harden,recover")],
        "move 1 dynamax/move 1",
        "move 2/move 2",
        "move 2/move 1",
        "move 2/move 1",
    ),
    "gen8-abilities": battle(
        GEN8,
        [mon("Zacian", "charge,curse,blizzard", ability="protean")],
        [mon("Mimikyu", "stickyweb,auroraveil", ability="snowwarning")],
        "move 1/move 1",
        "move 2/move 2",
        "move 3/move 1",
    ),
    "gen8-battle-bond": battle(
        GEN8, [mon("Greninja-Bond", "surf", ability="battlebond")], [mon("Slugma"), BENCH], "move 1/move 1"
    ),
}


if __name__ == "__main__":
    with Oracle() as oracle:
        save("gimmicks", [on_showdown(oracle, name, lines) for name, lines in (*RULES.items(), *each_move())])
