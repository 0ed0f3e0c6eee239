"""The quirks of Gens 3 and 4 that players rely on, each as a short battle.

`python -m tests.scenarios.middle_quirks` records them from Showdown, each under the first seed that shows it.
"""

from tests.scenarios.early_quirks import Quirk, record
from tests.scenarios.scenario import save
from vecbattle.compat.verify.oracle import Oracle

GEN_3, GEN_4, DOUBLES_3 = "gen3ou", "gen4ou", "gen3doublesou"


def team(*sets):
    """Each set is a species, then its moves. `@item`, `+ability` and `L50` may stand among them."""
    packed = []
    for species, *words in map(str.split, sets):
        marked = {word[0]: word[1:] for word in words if word[0] in "@+L"}
        moves = ",".join(word for word in words if word[0] not in "@+L")
        packed.append(
            f"{species}||{marked.get('@', '')}|{marked.get('+', 'runaway')}|{moves}|||F|||{marked.get('L', '')}|"
        )
    return "]".join(packed)


MEW, WALL, FRAIL = "Mew splash", "Shuckle splash +shellarmor", "Magikarp splash L1"

QUIRKS = {
    "Gen 3: a move is physical or special by its type": Quirk(
        GEN_3, team("Machamp firepunch shadowball"), team("Suicune counter mirrorcoat"), "1,2 2,1",
        "Mirror Coat|p1a...|-damage|p1a...|turn|2...Counter|p1a...|-damage|p1a",
    ),
    "Gen 3: Counter returns Hidden Power of any type": Quirk(
        GEN_3, team("Mew hiddenpowerfire"), team("Suicune counter"), "1,1", "Counter|p1a...|-damage|p1a"
    ),
    "Gen 3: a fainted Pokémon is replaced in the middle of the turn": Quirk(
        DOUBLES_3, team("Jolteon tackle", "Snorlax tackle"), team(FRAIL, WALL, MEW), "1_1+1_1,1+1 -,s3+pass",
        "|faint|p2a...|switch|p2a: Mew...|move|p1b: Snorlax|Tackle|p2a: Mew...|upkeep",
    ),
    "Gen 3: in singles a faint ends the turn's moves": Quirk(
        GEN_3, team("Electrode explosion", MEW), team("Gengar splash +levitate L50"), "1,1 s2,-",
        "|faint|p1a: Electrode\n|switch|p1a: Mew|Mew, F|341/341\n|upkeep",
    ),
    "Gen 3: turns of Sleep Talk are slept again after a switch": Quirk(
        GEN_3, team("Snorlax rest sleeptalk splash", MEW), team("Mew tackle splash"), "1,1 2,2 2,2 s2,2 s2,2 3,2 3,2",
        "|turn|7...|cant|p1a: Snorlax|slp",
    ),
    "Gen 3: Quick Claw makes its holder the fastest": Quirk(
        GEN_3, team("Shuckle splash @quickclaw"), team("Jolteon splash"), "1,1", "|move|p1a...|move|p2a"
    ),
    "Gen 3: a move that misses never meets Protect": Quirk(
        GEN_3, team("Machamp dynamicpunch"), team("Mew protect"), "1,1", "|-singleturn...|-miss|p1a"
    ),
    "Gen 3: berries wait for the end of the turn": Quirk(
        GEN_3, team("Mew superfang"), team("Shuckle splash @sitrusberry"), "1,1 1,1", "|move|p2a...|-enditem|p2a"
    ),
    "Gen 3: Follow Me stays with the slot": Quirk(
        DOUBLES_3, team("Jolteon tackle", "Snorlax tackle"), team("Togepi followme L1", WALL, MEW),
        "1_2+1_2,1+1 -,s3+pass", "|faint|p2a...|move|p1b: Snorlax|Tackle|p2a: Mew",
    ),
    "Gen 3: Follow Me ties with volatiles once it has drawn a move": Quirk(
        DOUBLES_3, team("Jolteon tackle", MEW), team("Blastoise furycutter followme", WALL),
        "1_2+1,1_1+1 1_2+1,2+1", "Follow Me...|Tackle|p2a",
    ),
    "Gen 3: Sleep Clause": Quirk(
        GEN_3, team("Breloom spore"), team(WALL, MEW), "1,1 1,s2", "|switch|p2a: Mew...|Spore|p2a: Mew\n|upkeep"
    ),
    "Gen 4: a move has a category of its own": Quirk(
        GEN_4, team("Machamp firepunch"), team("Suicune counter"), "1,1", "Counter|p1a...|-damage|p1a"
    ),
    "Gen 4: a fainted Pokémon is replaced after the turn": Quirk(
        GEN_4, team("Mew tackle"), team(FRAIL, MEW), "1,1 -,s2", "|faint|p2a...|upkeep\n|switch|p2a"
    ),
    "Gen 4: Freeze Clause": Quirk(
        GEN_4, team("Togekiss powdersnow +serenegrace L30"), team(WALL, "Blissey splash"), "1,1 1,s2",
        "|-status|p2a: Shuckle|frz", "Freeze Clause:",
    ),
    "Gen 4: Explosion halves Defense": Quirk(
        GEN_4, team("Golem explosion", MEW), team("Mew splash +shellarmor", MEW), "1,1", "|-damage|p2a: Mew|0 fnt"
    ),
    "Gen 4: a switch goes on after Pursuit's knock-out": Quirk(
        GEN_4, team("Tyranitar pursuit"), team(FRAIL, MEW), "1,s2",
        "[from] Pursuit...|faint|p2a...|switch|p2a: Mew...|upkeep",
    ),
    "Gen 4: Healing Wish brings its heir in at once": Quirk(
        GEN_4, team("Latias healingwish", MEW), team("Snorlax tackle"), "1,1 s2,-",
        "|switch|p1a: Mew...|Tackle|p1a: Mew",
    ),
    "Gen 4: an ability's weather lasts": Quirk(
        GEN_4, team("Kyogre splash +drizzle"), team(MEW), "1,1 " * 9, "|turn|9...|-weather|RainDance|[upkeep]"
    ),
    "Gen 4: Baton Pass keeps Mean Look's hold": Quirk(
        GEN_4, team("Umbreon meanlook batonpass", MEW), team(WALL, MEW), "1,1 2,1 s2,- -,s2 1,1",
        "|turn|3...|move|p2a: Shuckle",
    ),
    "Gen 4: Knock Off stops Trick, but not Switcheroo": Quirk(
        GEN_4, team("Mew knockoff trick switcheroo @leftovers"), team("Shuckle splash @charcoal"), "1,1 2,1 3,1",
        "|Trick||[still]...|-item|p2a: Shuckle|Leftovers",
    ),
    "Gen 4: Future Sight's damage is typeless": Quirk(
        GEN_4, team("Mew futuresight splash"), team("Umbreon splash"), "1,1 2,1 2,1", "move: Future Sight\n|-damage|p2a"
    ),
    "Gen 4: a Wide Lens on the bench aims Future Sight": Quirk(
        GEN_4, team("Mew futuresight @widelens", MEW), team(WALL), "1,1 s2,1 1,1", "move: Future Sight\n|-damage|p2a"
    ),
    "Gen 4: Focus Sash holds through every hit of a move": Quirk(
        GEN_4, team("Mew doublekick"), team("Magikarp splash @focussash L1"), "1,1",
        "|-hitcount|p2a: Magikarp|2...Focus Sash",
    ),
    "Gen 4: Life Orb costs nothing against a Substitute": Quirk(
        GEN_4, team("Snorlax tackle @lifeorb"), team("Mew substitute"), "1,1", "Substitute|[damage]\n|upkeep"
    ),
    "Gen 4: Custap Berry is eaten when its holder's move comes": Quirk(
        GEN_4, team("Mew superfang"), team("Shuckle splash @custapberry"), "1,1 1,1 1,1 1,1",
        "[consumed]\n|move|p2a...|move|p1a",
    ),
    "Gen 4: Quick Claw brings a move forward": Quirk(
        GEN_4, team("Shuckle splash @quickclaw"), team("Jolteon splash"), "1,1", "[from] item: Quick Claw...|move|p2a"
    ),
    "Gen 4: Fire Fang passes Wonder Guard": Quirk(
        GEN_4, team("Mew firefang"), team("Suicune splash +wonderguard"), "1,1", "|-resisted|p2a...|-damage|p2a"
    ),
    "Gen 4: Simple doubles stages as they are counted": Quirk(
        GEN_4, team("Bibarel howl tackle +simple"), team(WALL), "1,1 2,1", "|-boost|p1a: Bibarel|atk|1...|-damage|p2a"
    ),
    "Gen 4: Jump Kick's crash is half of the target's HP against a Ghost": Quirk(
        GEN_4, team("Hitmonlee jumpkick"), team("Gengar splash"), "1,1",
        "|-immune|p2a: Gengar\n|-damage|p1a: Hitmonlee|111/",
    ),
    "Gen 4: Mirror Move repeats the last move aimed at its user": Quirk(
        GEN_4, team("Fearow mirrormove L5"), team("Mew growl splash"), "1,1 1,2", "|turn|2...|move|p1a: Fearow|Growl"
    ),
    "Gen 4: a copy of Arceus takes the forme of its own Plate": Quirk(
        GEN_4, team("Ditto transform @flameplate"), team("Arceus splash +multitype"), "1,1",
        "|-formechange|p1a: Ditto|Arceus-Fire",
    ),
    "Gen 4: a sketched move has no target, even after Transform": Quirk(
        GEN_4, team("Smeargle sketch transform", MEW), team("Mew growl"), "1,1 2,1 s2,1 s2,1",
        "move: Mimic|Growl...|turn|5",
    ),
    "Gen 3: Rock Head does not stop Struggle's recoil": Quirk(
        GEN_3, team("Onix sketch +rockhead"), team("Mew splash L1"), "1,1 1,1", "Struggle...[from] Recoil"
    ),
    "Gen 4: Safeguard says that it has stopped Synchronize": Quirk(
        GEN_4, team("Jolteon safeguard thunderwave"), team("Mew splash +synchronize"), "1,1 2,1",
        "|-activate|p1a: Jolteon|move: Safeguard",
    ),
    "Gen 4: a copied Trump Card has PP Ups": Quirk(
        GEN_4, team("Ditto transform"), team("Eevee trumpcard L1"), "1,1", "|-transform...|turn|2"
    ),
}  # fmt: skip


if __name__ == "__main__":
    with Oracle() as running:
        save("middle_quirks", [record(running, name, quirk) for name, quirk in QUIRKS.items()])
