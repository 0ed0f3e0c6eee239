"""Results in words: the familiar line, and a table of one team against another."""

from collections.abc import Sequence
from typing import Any

from vecbattle.calc.field import TERRAINS, WEATHERS, Field
from vecbattle.calc.generations import rules_of
from vecbattle.calc.inputs import as_field, as_pokemon, mod_for, move_id
from vecbattle.calc.pokemon import Pokemon, mod_of, prepared_of
from vecbattle.calc.queries import damage
from vecbattle.calc.results import Damage, category_of, move_used, verdict
from vecbattle.dex import lookups
from vecbattle.dex.generations import Generation, uses_dvs
from vecbattle.dex.ids import NAMES, TYPE_NAMES, Cond, Move, Stat
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.names import STAT_LABELS, plain_spelling
from vecbattle.dex.tables import DEX
from vecbattle.engine.moves.damage import attack_stat_of, defense_stat_of
from vecbattle.jit import using

_WEATHER_WORDS = {Cond.SUN: "Sun", Cond.RAIN: "Rain", Cond.SANDSTORM: "Sand", Cond.SNOW: "Snow", Cond.HAIL: "Hail"}
_NOTES = {
    "reflect": "through Reflect",
    "light_screen": "through Light Screen",
    "aurora_veil": "through Aurora Veil",
    "gravity": "under Gravity",
    "magic_room": "in Magic Room",
    "wonder_room": "in Wonder Room",
    "doubles": "in doubles",
    "critical": "on a critical hit",
}


def _investment(pokemon: Pokemon, stat: int) -> str:
    build = prepared_of(pokemon).mon.build
    if uses_dvs(mod_of(pokemon)) and build.evs[stat] >= 252:
        return ""
    nature = DEX.natures[build.nature]
    sign = "+" if stat and nature.plus == stat else "-" if stat and nature.minus == stat else ""
    return f"{build.evs[stat]}{sign} {STAT_LABELS[stat]}"


def _side(pokemon: Pokemon, stage: int, investment: str, helped: bool = False) -> list[str]:
    mon = prepared_of(pokemon).mon
    return [
        f"{stage:+}" if stage else "",
        f"Lvl {mon.level}" if mon.level != 100 else "",
        investment,
        NAMES[mon.item],
        NAMES[mon.ability] if pokemon.set.ability and not uses_dvs(mod_of(pokemon)) else "",
        "burned" if mon.status == Cond.BURN else "",
        f"Tera {TYPE_NAMES[mon.terastallized]}" if mon.terastallized else "",
        "Dynamax" if prepared_of(pokemon).extras.dynamaxed else "",
        NAMES[mon.species],
        "Helping Hand" if helped else "",
    ]


def _setting(field: Field) -> list[str]:
    weather = WEATHERS[plain_spelling(field.weather)] if field.weather else 0
    terrain = TERRAINS[plain_spelling(field.terrain)] if field.terrain else 0
    climate = " and ".join(_WEATHER_WORDS.get(each, NAMES[each]) for each in (weather, terrain) if each)
    allies = [f"with an ally's {ability}" for ability in (field.attacker_ally, field.defender_ally) if ability]
    return [climate and f"in {climate}", *allies, *(note for name, note in _NOTES.items() if getattr(field, name))]


def _line(attacker: Pokemon, defender: Pokemon, field: Field, result: Damage) -> str:
    with using(rules_of(mod_of(attacker))):
        return _line_in_generation(attacker, defender, field, result)


def _line_in_generation(attacker: Pokemon, defender: Pokemon, field: Field, result: Damage) -> str:
    move = MoveData.from_buffer_copy(DEX.moves[move_used(result)])
    move.category = Category.SPECIAL if category_of(result) == Category.SPECIAL else Category.PHYSICAL
    attack, defense = attack_stat_of(move), defense_stat_of(move)
    wielded, guard = prepared_of(defender if move.uses_foe_attack else attacker).mon, prepared_of(defender).mon
    bulk = " / ".join(filter(None, (_investment(defender, stat) for stat in (Stat.HP, defense))))
    words = [
        *_side(
            attacker,
            wielded.boosts[attack],
            _investment(defender if move.uses_foe_attack else attacker, attack),
            field.helping_hand,
        ),
        result.moves.item() if move.id == Move.HIDDEN_POWER else NAMES[move.id],
        f"({result.hits} hits)" if result.hits > 1 else "",
        "vs.",
        *_side(defender, guard.boosts[defense], bulk),
        f"at {guard.hp}/{guard.max_hp} HP" if guard.hp < guard.max_hp else "",
        "behind a Substitute" if result.substitute else "",
        *_setting(field),
    ]
    return f"{' '.join(filter(None, words))}: {result}"


def describe(attacker: Any, defender: Any, move: str, field: Any = None, *, gen: Generation | None = None) -> str:
    """One question and its answer in a line, as damage calculators print it."""
    mod = mod_for(gen, attacker, defender)
    first, second, setting = as_pokemon(attacker, mod), as_pokemon(defender, mod), as_field(field)
    move_id(move)
    return _line(first, second, setting, damage(first, second, move, setting))


def report(
    attackers: Sequence[Pokemon], defenders: Sequence[Pokemon], moves: Sequence[str], field: Field
) -> list[dict[str, Any]]:
    """A record for each attacker, move and defender. With no moves, each attacker uses its own attacks."""
    records = []
    for attacker in attackers:
        own = [name for name in attacker.set.moves if lookups.move(name, gen=mod_of(attacker)).category != "Status"]
        for move in moves or own:
            for defender in defenders:
                result = damage(attacker, defender, move, field)
                records.append(
                    {
                        "attacker": attacker.set.species,
                        "defender": defender.set.species,
                        "move": result.moves.item(),
                        "rolls": result.rolls.tolist(),
                        "percent": [round(float(share), 2) for share in (result.percent.min(), result.percent.max())],
                        "hits": int(result.hits),
                        "hp": int(result.hp),
                        "max_hp": int(result.max_hp),
                        "ko_chance": [float(result.ko_chance(uses)) for uses in range(1, 5)],
                        "verdict": verdict(result),
                        "text": _line(attacker, defender, field, result),
                    }
                )
    if not records:
        raise ValueError("no attacker has a damaging move; name one after the defender")
    return records


def tabulate(records: Sequence[dict[str, Any]], columns: int) -> str:
    """A report as lines, or with several defenders as a table of percentages that has a column for each."""
    if columns == 1:
        return "\n".join(record["text"] for record in records)
    rows = [["", "", *(record["defender"] for record in records[:columns])]]
    for start in range(0, len(records), columns):
        row = records[start : start + columns]
        cells = ["{:.1f}-{:.1f}%".format(*record["percent"]) if record["hits"] else "-" for record in row]
        rows.append([row[0]["attacker"], row[0]["move"], *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
