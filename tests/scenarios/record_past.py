"""Records `past.jsonl` from Showdown: `python -m tests.scenarios.record_past`.

It holds a short battle for each rule below, and one for each other effect with a handler that Gen 9's games lack.
"""

import random

from tests.scenarios.record import DOUBLES, SINGLES, attempts, random_team
from tests.scenarios.scenario import on_showdown, save
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.dex.files import table

# Each has two teams of `Species|Item|Ability|Moves`, then the choices: turns apart by `;`, and players by `/`.
RULES = {
    "pursuit on a switch": ("Tyranitar|||Pursuit", "Blissey|||Splash]Mew|||Splash", "move 1/switch 2"),
    "pursuit faints a switcher": ("Tyranitar|||Pursuit", "Abra|||Splash]Mew|||Splash", "move 1/switch 2;/switch 2"),
    "pursuit faints a u-turner": ("Snorlax|||Pursuit", "Abra|||Uturn]Mew|||Splash", "move 1/move 1;/switch 2"),
    "pursuit after mega evolving": ("Absol|Absolite||Pursuit", "Lugia|||Splash]Mew|||Splash", "move 1 mega/switch 2"),
    "sky drop": ("Aerodactyl|||SkyDrop", "Blissey|||Pound]Mew|||Splash", "move 1/move 1;move 1/move 1"),
    "sky drop on a flyer": ("Aerodactyl|||SkyDrop", "Pidgey|||Gust", "move 1/move 1;move 1/move 1"),
    "sky drop on a heavy target": ("Aerodactyl|||SkyDrop", "Snorlax|||Splash", "move 1/move 1"),
    "bide": ("Blissey|||Bide", "Snorlax|||Pound", "move 1/move 1;move 1/move 1;move 1/move 1"),
    "bide with nothing stored": ("Blissey|||Bide", "Mew|||Splash", "move 1/move 1;move 1/move 1;move 1/move 1"),
    "snatch": ("Mew|ChoiceBand||Snatch,Pound", "Swalot|||Swallow,Stockpile", "move 1/move 2;move 1/move 1"),
    "magic coat": ("Mew|||MagicCoat", "Forretress|||Spikes,Toxic", "move 1/move 1;move 1/move 2"),
    "nightmare ends on waking": (
        "Mew|||Spore,Nightmare,WakeUpSlap",
        "Lugia|||Splash",
        "move 1/move 1;move 2/move 1;move 3/move 1",
    ),
    "foresight": ("Mew|||Foresight,Pound", "Gengar|||DoubleTeam", "move 1/move 1;move 2/move 1"),
    "embargo": ("Mew|||Embargo,SeismicToss", "Snorlax|Leftovers||Splash", "move 1/move 1;move 2/move 1"),
    "psywave on a substitute": ("Snorlax|||Psywave", "Blissey|||Substitute,Splash", "move 1/move 1;move 1/move 2"),
    "spectral thief": ("Snorlax|||SpectralThief", "Mew|||DragonDance", "move 1/move 1"),
    "fixed damage": ("Mew|||DragonRage", "Mew|||SonicBoom", "move 1/move 1"),
    "grudge": ("Gastly|||Grudge]Mew|||Splash", "Snorlax|||Crunch", "move 1/move 1;switch 2/"),
    "hail": ("Glaceon||SnowCloak|Hail", "Mew||IceBody|Substitute,WeatherBall", "move 1/move 1;move 1/move 2"),
    "shedinja": ("Shedinja||WonderGuard|Substitute,BellyDrum", "Mew|||Surf", "move 1/move 1;move 2/move 1"),
    "forecast": ("Castform||Forecast|RainDance,Hail", "Mew|||Splash", "move 1/move 1;move 2/move 1"),
    "flower gift": ("Cherrim||FlowerGift|SunnyDay,Pound", "Mew|||Splash", "move 1/move 1;move 2/move 1"),
    "stance change": ("Aegislash||StanceChange|Tackle,KingsShield", "Mew|||AerialAce", "move 1/move 1;move 2/move 1"),
    "zen mode": (
        "Darmanitan||ZenMode|Splash]Mew|||Splash",
        "Mew|||SuperFang",
        "move 1/move 1;move 1/move 1;switch 2/move 1",
    ),
    "schooling": ("Wishiwashi||Schooling|Splash", "Mew|||SuperFang", "move 1/move 1;move 1/move 1;move 1/move 1"),
    "power construct": ("Zygarde||PowerConstruct|BellyDrum,Wish", "Mew|||Pound", "move 1/move 1;move 2/move 1"),
    "ash-greninja": ("Greninja-Ash||BattleBond|WaterShuriken", "Blissey|||Splash", "move 1/move 1"),
    "drought waits for reversion": ("Groudon|RedOrb|Drought|Splash", "Mew|||Splash", "move 1/move 1"),
    "piercing drill": ("Mew||PiercingDrill|Pound", "Blissey|||Protect", "move 1/move 1"),
    "mega sol": ("Mew||MegaSol|SolarBeam,WeatherBall", "Politoed||Drizzle|Splash", "move 1/move 1;move 2/move 1"),
    "hidden power by name": ("Mew|||HiddenPowerIce,Return", "Dragonite|||Splash", "move hiddenpowerice/move 1"),
    "hidden power after transform": (
        "Ditto|LeppaBerry|Imposter|Transform",
        "Blissey|||HiddenPower,Spite",
        "move 1/move 2",
    ),
}


def rule_input(first, second, turns):
    lines = [f'>start {{"formatid":"{SINGLES}","seed":[1,2,3,4]}}']
    for player, team in (("p1", first), ("p2", second)):
        packed = "]".join(f"{pokemon.replace('|', '||', 1)}|||M||||" for pokemon in team.split("]"))
        lines.append(f'>player {player} {{"name":"{player}","team":"{packed}"}}')
    for turn in f"team 12/team 12;{turns}".split(";"):
        lines += [f">p{player} {choice}" for player, choice in enumerate(turn.split("/"), 1) if choice]
    return lines


def past_effects(kind):
    """Those of the gimmicks have scenarios of their own."""
    return [
        key
        for key, entry in table(f"gen9/{kind}").items()
        if entry.get("nonstandard") in ("Past", "LGPE", "Future")
        and ("events" in entry or key in table("gen9/conditions"))
        and not entry.keys() & {"isZ", "isMax", "megaStone", "isPrimalOrb", "zMoveType", "zMoveFrom", "inedible"}
    ]


def record(oracle):
    rng = random.Random(0)
    casts = {
        format_id: [random_team(rng, size) for _ in range(200)] for format_id, size in ((SINGLES, 1), (DOUBLES, 2))
    }
    for name, rule in RULES.items():
        yield on_showdown(oracle, name, rule_input(*rule))
    for kind in ("moves", "abilities", "items"):
        for key in past_effects(kind):
            for teams in casts.values():
                rng.shuffle(teams)
            yield on_showdown(oracle, key, next(filter(None, attempts(kind, key, casts))).splitlines())


if __name__ == "__main__":
    with Oracle() as running:
        save("past", list(record(running)))
