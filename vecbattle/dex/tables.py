"""Fills the static tables from the exported data."""

import re
from functools import cache
from typing import Any

from vecbattle.dex.events import EVENT_WORDS
from vecbattle.dex.files import table
from vecbattle.dex.hooks import RULE_SUB_ORDER, VOLATILE_SUB_ORDER, Callbacks, HookWriter
from vecbattle.dex.ids import (
    ABILITY_IDS,
    CONDITION_IDS,
    FIGHT,
    GENDER_LETTERS,
    ITEM_IDS,
    MOVE_IDS,
    RECHARGE,
    SPECIES_IDS,
    STAT_IDS,
    TYPE_IDS,
    Cond,
    Species,
    condition_table,
    to_id,
)
from vecbattle.dex.layout import (
    ALWAYS_HITS,
    TYPE_BITS,
    TYPE_COUNT,
    Category,
    ConditionKind,
    Dex,
    HitEffect,
    MoveData,
    Target,
)
from vecbattle.dex.stages import pack_stages
from vecbattle.dex.variants import active_mod, mechanics_of
from vecbattle.jit import Flag, Struct, per_variant

Entry = dict[str, Any]

_CONDITION_FIELDS = {
    "status": ConditionKind.STATUS,
    "volatileStatus": ConditionKind.VOLATILE,
    "slotCondition": ConditionKind.SLOT,
    "sideCondition": ConditionKind.SIDE,
    "pseudoWeather": ConditionKind.FIELD,
    "weather": ConditionKind.WEATHER,
    "terrain": ConditionKind.TERRAIN,
}
_SLOT_CONDITIONS = ("futuremove", "healreplacement")  # besides those that a move's data names
_FAMILY_CONDITIONS = {Species.ARCEUS: Cond.ARCEUS, Species.SILVALLY: Cond.SILVALLY}
_TIMER_EVENTS = {
    ConditionKind.SIDE: "SideResidual",
    ConditionKind.FIELD: "FieldResidual",
    ConditionKind.TERRAIN: "FieldResidual",
}
# Among listeners that are otherwise equal, Showdown goes by the kind of effect.
_SUB_ORDERS = {
    ConditionKind.VOLATILE: VOLATILE_SUB_ORDER,
    ConditionKind.SLOT: 3,
    ConditionKind.SIDE: 4,
    ConditionKind.FIELD: 2,
    ConditionKind.WEATHER: 5,
}
_ABILITY_SUB_ORDER, _ITEM_SUB_ORDER = 7, 8
_SPECIAL_ABILITY_SUB_ORDERS = {"poisontouch": 6, "perishbody": 6, "stall": 9}


def is_playable(entry: Entry) -> bool:
    """As on Showdown, a generation plays what came before and after it. CAP's fan-made entries are left out."""
    kind = entry.get("nonstandard")
    fan_made = kind == "CAP" or (kind == "Future" and entry.get("num", 0) < 0)
    return not fan_made and "Bird" not in entry.get("types", ())


def pack_types(names: list[str]) -> int:
    return sum(TYPE_IDS[name] << TYPE_BITS * place for place, name in enumerate(names))


def _copy_flags(struct: Struct, entry: Entry) -> None:
    """Sets each true flag or field of the entry on the struct's field of the same name, if it has one."""
    kind: type = type(struct)
    fields = _fields_by_plain_name(kind)
    for name in (*entry.get("flags", ()), *(key for key, value in entry.items() if value is True)):
        if field := fields.get(name.lower()):
            setattr(struct, field, True)


@cache
def _fields_by_plain_name(struct: type) -> dict[str, str]:
    return {name.replace("_", ""): name for name, kind in struct.__annotations__.items() if kind is Flag}


def _kind(mod: str, key: str, entry: Entry) -> ConditionKind:
    events = entry.get("events", ())
    if entry.get("effectType") in ("Status", "Weather", "Terrain"):
        return ConditionKind[entry["effectType"].upper()]
    if key in _SLOT_CONDITIONS or "slotCondition" in table(f"{mod}/moves").get(key, ()):
        return ConditionKind.SLOT
    if "SideStart" in events:
        return ConditionKind.SIDE
    if "FieldStart" in events or entry.get("effectType") == "Rule":
        return ConditionKind.FIELD
    return ConditionKind.VOLATILE


def _fill_conditions(dex: Dex, mod: str, hooks: HookWriter) -> None:
    for key, entry in condition_table(mod).items():
        condition, kind = CONDITION_IDS[key], _kind(mod, key, entry)
        data = dex.effects[condition]
        data.kind, data.duration = kind, int(entry.get("duration", 0))
        _copy_flags(data, entry)
        sub_order = RULE_SUB_ORDER if entry.get("effectType") == "Rule" else _SUB_ORDERS.get(kind, 0)
        if key in ("arceus", "silvally"):
            sub_order = 0
        # Counting down takes a place in the end-of-turn order, even with no handler.
        timer = "FieldResidual" if kind == ConditionKind.WEATHER else _TIMER_EVENTS.get(kind, "Residual")
        timed = data.duration or key == "torment" or "DurationCallback" in entry.get("events", ())
        hooks.add(condition, entry, sub_order, timer if timed else None)


def _fill_abilities_and_items(dex: Dex, mod: str, hooks: HookWriter) -> None:
    for key, entry in table(f"{mod}/abilities").items():
        if is_playable(entry):
            _copy_flags(dex.effects[ABILITY_IDS[key]], entry)
            hooks.add_held_effect(ABILITY_IDS[key], entry, _SPECIAL_ABILITY_SUB_ORDERS.get(key, _ABILITY_SUB_ORDER))
    for key, entry in table(f"{mod}/items").items():
        if is_playable(entry):
            data = dex.effects[ITEM_IDS[key]]
            _copy_flags(data, entry)
            data.plate_type, data.memory_type, data.drive_type = (
                TYPE_IDS.get(entry.get(field), 0) for field in ("onPlate", "onMemory", "onDrive")
            )
            if gift := entry.get("naturalGift"):
                data.gift_type, data.gift_power = TYPE_IDS[gift["type"]], gift["basePower"]
            data.is_mega_stone, data.is_z_crystal = "megaStone" in entry, "zMove" in entry
            data.ignore_klutz = data.ignore_klutz or data.is_primal_orb
            data.fling_power = entry.get("flingPower", 0)
            data.fling_condition = CONDITION_IDS.get(entry.get("flingCondition"), 0)
            data.stages = pack_stages(**entry.get("boosts", {}))
            hooks.add_held_effect(ITEM_IDS[key], entry, _ITEM_SUB_ORDER)


def _fill_hit_effect(hit_effect: HitEffect, entry: Entry) -> None:
    hit_effect.stages = pack_stages(**entry.get("boosts", {}))
    hit_effect.scripted = entry.get("scripted", False)
    for field in _CONDITION_FIELDS.keys() & entry.keys():
        hit_effect.condition = CONDITION_IDS[entry[field]]


def full_pp(move: Entry, mod: str) -> int:
    """What a Pokémon that knows the move starts with."""
    pp: int = move["pp"]
    mechanics = mechanics_of(mod)
    if move.get("noPPBoosts"):
        return pp
    if not mechanics.has_pp_ups:
        return pp * 4 // 5 + 4
    return pp if move["name"] == "Trump Card" else min(pp * 8 // 5, mechanics.most_pp)


def _fill_move(move: MoveData, entry: Entry) -> None:
    _copy_flags(move, entry)
    move.type, move.category = TYPE_IDS[entry["type"]], Category[entry["category"].upper()]
    move.target = Target[re.sub("(?=[A-Z])", "_", entry["target"]).upper()]
    move.power, move.priority, move.crit_ratio = (
        entry.get("basePower", 0),
        entry.get("priority", 0),
        entry.get("critRatio", 0),
    )
    move.accuracy = ALWAYS_HITS if entry.get("accuracy") is True else entry.get("accuracy", 0)
    move.pp = entry["pp"]
    hits = entry.get("multihit", 0)
    move.min_hits, move.max_hits = hits if isinstance(hits, list) else (hits, hits)
    move.drain_percent, move.heal_percent = (100 * a // b for a, b in (entry.get(k, (0, 1)) for k in ("drain", "heal")))
    move.recoil_parts, move.recoil_whole = entry.get("recoil", (0, 0))
    move.attack_stat = STAT_IDS.index(entry.get("overrideOffensiveStat", "hp"))
    move.defense_stat = STAT_IDS.index(entry.get("overrideDefensiveStat", "hp"))
    move.uses_foe_attack = "overrideOffensivePokemon" in entry
    ignored = entry.get("ignoreImmunity", ())
    move.ignored_immunities = (1 << TYPE_COUNT) - 1 if ignored is True else sum(1 << TYPE_IDS[one] for one in ignored)
    move.level_damage = entry.get("damage") == "level"
    move.fixed_damage = 0 if move.level_damage else entry.get("damage", 0)
    move.ohko, move.self_switch = "ohko" in entry, "selfSwitch" in entry
    move.faints_always, move.faints_if_hit = (entry.get("selfdestruct") == when for when in ("always", "ifHit"))
    move.is_z, move.is_max = "isZ" in entry, "isMax" in entry
    move.stages_after = pack_stages(**entry.get("selfBoost", {}))
    _fill_hit_effect(move.hit_effect, entry)
    if "self" in entry:
        move.has_self_effect, move.self_effect.chance = True, entry["self"].get("chance", 0)
        _fill_hit_effect(move.self_effect, entry["self"])
    for secondary in entry.get("secondaries", ()):
        hit_effect = move.secondaries[move.secondary_count]
        move.secondary_count += 1
        hit_effect.chance, hit_effect.on_self = secondary.get("chance", 0), "self" in secondary
        _fill_hit_effect(hit_effect, secondary.get("self", secondary))


def _fill_moves(dex: Dex, mod: str, hooks: HookWriter) -> None:
    for key, entry in sorted(table(f"{mod}/moves").items(), key=lambda item: item[1].get("num", 0)):
        if not is_playable(entry):
            continue
        number = MOVE_IDS[key]
        move = dex.moves[number]
        move.id, move.own_condition = number, CONDITION_IDS.get(key, 0)
        _fill_move(move, entry)
        move.max_pp = full_pp(entry, mod)
        hooks.add(number, entry, 0)
        for word in range(EVENT_WORDS):
            move.hears[word] = dex.effects[number].hears[word]
        if "metronome" in entry.get("flags", ()) and entry.get("nonstandard") in (None, "Unobtainable"):
            dex.metronome_moves[dex.metronome_count] = number
            dex.metronome_count += 1
    dex.moves[RECHARGE].id, dex.moves[FIGHT].id = RECHARGE, FIGHT


def _tera_forme(key: str, entry: Entry) -> int:
    if entry["baseSpecies"] == "Ogerpon":
        masked = to_id(entry.get("battleOnly", key))
        return SPECIES_IDS[masked + ("tealtera" if masked == "ogerpon" else "tera")]
    return Species.TERAPAGOS_STELLAR if key == "terapagosterastal" else 0


def _fill_species(dex: Dex, mod: str) -> None:
    abilities = table(f"{mod}/abilities")
    for key, entry in table(f"{mod}/species").items():
        if not is_playable(entry):
            continue
        species = dex.species[SPECIES_IDS[key]]
        for stat, base in enumerate(entry["baseStats"].values()):
            species.base_stats[stat] = base
        species.types, species.weight = pack_types(entry["types"]), entry.get("weighthg", 0)
        species.family = SPECIES_IDS[to_id(entry["baseSpecies"])]
        species.shown_as = species.family if key in ("greninjabond", "rockruffdusk") else SPECIES_IDS[key]
        origins = entry.get("battleOnly", "")
        species.battle_only = SPECIES_IDS.get(to_id(origins[0] if isinstance(origins, list) else origins), 0)
        species.tera_forme = _tera_forme(key, entry)
        species.condition = _FAMILY_CONDITIONS.get(species.family) or CONDITION_IDS.get(key, 0)
        species.fixed_hp = entry.get("maxHP", 0)
        species.gender = GENDER_LETTERS.index(entry.get("gender", ""))
        species.not_fully_evolved, species.paradox = "nfe" in entry, "Paradox" in entry.get("tags", ())
        for slot, name in entry["abilities"].items():
            if not name:
                continue
            ability = species.abilities["01HS".index(slot)] = ABILITY_IDS[to_id(name)]
            is_released = slot != "H" or "unreleasedHidden" not in entry
            if is_released and "FoeMaybeTrapPokemon" in abilities[to_id(name)].get("events", ()):
                species.trapping_ability = ability


def _fill_types_and_natures(dex: Dex, mod: str) -> None:
    types = table(f"{mod}/types")
    for place, name in enumerate(types["normal"]["takes"]):
        dex.chart_order[place] = 0 if "nonstandard" in types[to_id(name)] else TYPE_IDS[name]
    for entry in types.values():
        defending = TYPE_IDS[entry["name"]]
        for name, multiplier in entry["takes"].items():
            dex.matchups[TYPE_IDS[name]][defending] = {2: 1, 0.5: -1}.get(multiplier, 0)
            dex.immune_types[TYPE_IDS[name]] |= (multiplier == 0) << defending
        for key in entry.get("immuneTo", ()):
            dex.effects[CONDITION_IDS[key]].immune_types |= 1 << defending
    for number, entry in enumerate(table("gen9/natures").values(), 1):
        nature = dex.natures[number]
        nature.plus, nature.minus = (STAT_IDS.index(entry.get(side, "hp")) for side in ("plus", "minus"))


_built: dict[str, tuple[Dex, Callbacks]] = {}


def built_dex(mod: str) -> tuple[Dex, Callbacks]:
    """A mod's tables. Threads that build them at once must all get the same ones, since handlers are put in later."""
    return _built.get(mod) or _built.setdefault(mod, _build(mod))


def _build(mod: str) -> tuple[Dex, Callbacks]:
    dex = Dex()
    hooks = HookWriter(dex, mechanics_of(mod))
    _fill_conditions(dex, mod, hooks)
    _fill_abilities_and_items(dex, mod, hooks)
    _fill_moves(dex, mod, hooks)
    _fill_species(dex, mod)
    _fill_types_and_natures(dex, mod)
    return dex, hooks.finish()


DEX = per_variant("dex", lambda: built_dex(active_mod())[0])
