"""Fills the static tables from the exported data."""

import re
from functools import cache
from typing import Any

from vecbattle.dex.events import EVENT_WORDS, EVENTS_PER_WORD, SCOPES, Event, Scope, parse_event
from vecbattle.dex.files import table
from vecbattle.dex.ids import (
    ABILITY_IDS,
    CONDITION_DATA,
    CONDITION_IDS,
    GENDER_LETTERS,
    ITEM_IDS,
    MOVE_IDS,
    RECHARGE,
    SPECIES_IDS,
    STAT_IDS,
    TYPE_IDS,
    Cond,
    Species,
    to_id,
)
from vecbattle.dex.layout import (
    ALWAYS_HITS,
    ORDER_SHIFT,
    PRIORITY_SHIFT,
    SUB_ORDER_SHIFT,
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
from vecbattle.jit import Flag, Struct, shared

DEX = shared("dex", Dex())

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
_SLOT_CONDITIONS = ("futuremove", "healingwish", "lunardance", "revivalblessing", "wish")
_TIMER_EVENTS = {
    ConditionKind.SIDE: "SideResidual",
    ConditionKind.FIELD: "FieldResidual",
    ConditionKind.TERRAIN: "FieldResidual",
}
# Among listeners that are otherwise equal, Showdown goes by the kind of effect.
_SUB_ORDERS = {
    ConditionKind.VOLATILE: 2,
    ConditionKind.SLOT: 3,
    ConditionKind.SIDE: 4,
    ConditionKind.FIELD: 2,
    ConditionKind.WEATHER: 5,
}
_RULE_SUB_ORDER, _ABILITY_SUB_ORDER, _ITEM_SUB_ORDER = 5, 7, 8
_SPECIAL_ABILITY_SUB_ORDERS = {"poisontouch": 6, "perishbody": 6, "stall": 9}

# (effect, event, scope) -> its place in DEX.hooks, for each callback that Showdown has.
CALLBACKS: dict[tuple[int, Event, Scope], list[int]] = {}


def is_playable(entry: Entry) -> bool:
    """Unobtainable moves count: Metronome can call some."""
    return entry.get("nonstandard") in (None, "Unobtainable")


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


class _HookWriter:
    def __init__(self) -> None:
        self.count = 1  # hook 0 means "none"

    def _write(self, effect: int, event: Event, scope: Scope, ordering: dict[str, int], sub_order: int) -> int:
        hook, data = DEX.hooks[self.count], DEX.effects[effect]
        hook.key = event * SCOPES + scope
        hook.rank = (
            ordering.get("order", 63) << ORDER_SHIFT
            | round(1010 - 10 * ordering.get("priority", 0)) << PRIORITY_SHIFT
            | ordering.get("subOrder", sub_order) << SUB_ORDER_SHIFT
        )
        hook.demotion = 0 if "subOrder" in ordering else _RULE_SUB_ORDER - sub_order
        word, bit = divmod(event, EVENTS_PER_WORD)
        (data.hears if scope == Scope.SELF else data.overhears)[word] |= 1 << bit
        data.first_hook = data.first_hook or self.count
        data.hook_count += 1
        self.count += 1
        return self.count - 1

    def add(self, effect: int, entry: Entry, sub_order: int, implied: str | None = None) -> int:
        """Writes a hook for each callback, and gives the one for `implied`, an event that has no callback.

        Those of the effect's own scope come first, in the order of their events, so that counting bits finds them.
        """
        names = {parse_event(name): name for name in (*entry.get("events", ()), implied) if name}
        implied_hook = 0
        for (event, scope), name in sorted(names.items(), key=lambda item: item[0][::-1]):
            hook = self._write(effect, event, scope, entry.get("ordering", {}).get(name, {}), sub_order)
            if name in entry.get("events", ()):
                CALLBACKS[effect, event, scope] = [hook]
            else:
                implied_hook = hook
        return implied_hook

    def add_held_effect(self, effect: int, entry: Entry, sub_order: int) -> None:
        """An ability or item with nothing else to say on switching in starts then."""
        events = entry.get("events", ())
        starts = "Start" in events and "SwitchIn" not in events and "AnySwitchIn" not in events
        if hook := self.add(effect, entry, sub_order, "SwitchIn" if starts else None):
            CALLBACKS[effect, Event.START, Scope.SELF].append(hook)


def _kind(key: str, entry: Entry) -> ConditionKind:
    events = entry.get("events", ())
    if entry.get("effectType") in ("Status", "Weather", "Terrain"):
        return ConditionKind[entry["effectType"].upper()]
    if "SideStart" in events:
        return ConditionKind.SIDE
    if "FieldStart" in events or entry.get("effectType") == "Rule":
        return ConditionKind.FIELD
    return ConditionKind.SLOT if key in _SLOT_CONDITIONS else ConditionKind.VOLATILE


def _fill_conditions(hooks: _HookWriter) -> None:
    for key, entry in CONDITION_DATA.items():
        condition, kind = CONDITION_IDS[key], _kind(key, entry)
        data = DEX.effects[condition]
        data.kind, data.duration = kind, int(entry.get("duration", 0))
        _copy_flags(data, entry)
        sub_order = _RULE_SUB_ORDER if entry.get("effectType") == "Rule" else _SUB_ORDERS.get(kind, 0)
        if key == "arceus":
            sub_order = 0
        # Counting down takes a place in the end-of-turn order, even with no handler.
        timer = "FieldResidual" if kind == ConditionKind.WEATHER else _TIMER_EVENTS.get(kind, "Residual")
        hooks.add(condition, entry, sub_order, timer if data.duration else None)


def _fill_abilities_and_items(hooks: _HookWriter) -> None:
    for key, entry in table("gen9/abilities").items():
        if is_playable(entry):
            _copy_flags(DEX.effects[ABILITY_IDS[key]], entry)
            hooks.add_held_effect(ABILITY_IDS[key], entry, _SPECIAL_ABILITY_SUB_ORDERS.get(key, _ABILITY_SUB_ORDER))
    for key, entry in table("gen9/items").items():
        if is_playable(entry):
            data = DEX.effects[ITEM_IDS[key]]
            _copy_flags(data, entry)
            data.plate_type = TYPE_IDS.get(entry.get("onPlate"), 0)
            data.fling_power = entry.get("flingPower", 0)
            data.fling_condition = CONDITION_IDS.get(entry.get("flingCondition"), 0)
            data.stages = pack_stages(**entry.get("boosts", {}))
            hooks.add_held_effect(ITEM_IDS[key], entry, _ITEM_SUB_ORDER)


def _fill_hit_effect(hit_effect: HitEffect, entry: Entry) -> None:
    hit_effect.stages = pack_stages(**entry.get("boosts", {}))
    hit_effect.scripted = entry.get("scripted", False)
    for field in _CONDITION_FIELDS.keys() & entry.keys():
        hit_effect.condition = CONDITION_IDS[entry[field]]


def _fill_move(move: MoveData, entry: Entry) -> None:
    _copy_flags(move, entry)
    move.type, move.category = TYPE_IDS[entry["type"]], Category[entry["category"].upper()]
    move.target = Target[re.sub("(?=[A-Z])", "_", entry["target"]).upper()]
    move.power, move.priority, move.crit_ratio = entry.get("basePower", 0), entry.get("priority", 0), entry["critRatio"]
    move.accuracy = ALWAYS_HITS if entry["accuracy"] is True else entry["accuracy"]
    move.pp = entry["pp"]
    move.max_pp = move.pp if entry.get("noPPBoosts") else move.pp * 8 // 5
    hits = entry.get("multihit", 0)
    move.min_hits, move.max_hits = hits if isinstance(hits, list) else (hits, hits)
    move.drain_percent, move.heal_percent = (100 * a // b for a, b in (entry.get(k, (0, 1)) for k in ("drain", "heal")))
    move.recoil_parts, move.recoil_whole = entry.get("recoil", (0, 0))
    move.attack_stat = STAT_IDS.index(entry.get("overrideOffensiveStat", "hp"))
    move.defense_stat = STAT_IDS.index(entry.get("overrideDefensiveStat", "hp"))
    move.uses_foe_attack = "overrideOffensivePokemon" in entry
    move.ignored_immunities = (1 << TYPE_COUNT) - 1 if entry.get("ignoreImmunity") else 0
    move.level_damage, move.ohko, move.self_switch = "damage" in entry, "ohko" in entry, "selfSwitch" in entry
    move.faints_always, move.faints_if_hit = (entry.get("selfdestruct") == when for when in ("always", "ifHit"))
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


def _fill_moves(hooks: _HookWriter) -> None:
    for key, entry in sorted(table("gen9/moves").items(), key=lambda item: item[1].get("num", 0)):
        if not is_playable(entry):
            continue
        number = MOVE_IDS[key]
        move = DEX.moves[number]
        move.id, move.own_condition = number, CONDITION_IDS.get(key, 0)
        _fill_move(move, entry)
        hooks.add(number, entry, 0)
        for word in range(EVENT_WORDS):
            move.hears[word] = DEX.effects[number].hears[word]
        if "metronome" in entry.get("flags", ()):
            DEX.metronome_moves[DEX.metronome_count] = number
            DEX.metronome_count += 1
    DEX.moves[RECHARGE].id = RECHARGE


def _tera_forme(key: str, entry: Entry) -> int:
    if entry["baseSpecies"] == "Ogerpon":
        masked = to_id(entry.get("battleOnly", key))
        return SPECIES_IDS[masked + ("tealtera" if masked == "ogerpon" else "tera")]
    return Species.TERAPAGOS_STELLAR if key == "terapagosterastal" else 0


def _fill_species() -> None:
    for key, entry in table("gen9/species").items():
        if not is_playable(entry):
            continue
        species = DEX.species[SPECIES_IDS[key]]
        for stat, base in enumerate(entry["baseStats"].values()):
            species.base_stats[stat] = base
        species.types, species.weight = pack_types(entry["types"]), entry["weighthg"]
        species.family = SPECIES_IDS[to_id(entry["baseSpecies"])]
        species.shown_as = species.family if key in ("greninjabond", "rockruffdusk") else SPECIES_IDS[key]
        species.battle_only = SPECIES_IDS.get(to_id(entry.get("battleOnly", "")), 0)
        species.tera_forme = _tera_forme(key, entry)
        species.condition = Cond.ARCEUS if species.family == Species.ARCEUS else CONDITION_IDS.get(key, 0)
        species.gender = GENDER_LETTERS.index(entry.get("gender", ""))
        species.not_fully_evolved, species.paradox = "nfe" in entry, "Paradox" in entry.get("tags", ())
        for slot, name in entry["abilities"].items():
            ability = species.abilities["01HS".index(slot)] = ABILITY_IDS[to_id(name)]
            if (ability, Event.MAYBE_TRAP_POKEMON, Scope.FOE) in CALLBACKS:
                species.trapping_ability = ability


def _fill_types_and_natures() -> None:
    for entry in table("gen9/types").values():
        defending = TYPE_IDS[entry["name"]]
        for name, multiplier in entry["takes"].items():
            DEX.matchups[TYPE_IDS[name]][defending] = {2: 1, 0.5: -1}.get(multiplier, 0)
            DEX.immune_types[TYPE_IDS[name]] |= (multiplier == 0) << defending
        for key in entry.get("immuneTo", ()):
            DEX.effects[CONDITION_IDS[key]].immune_types |= 1 << defending
    for number, entry in enumerate(table("gen9/natures").values(), 1):
        nature = DEX.natures[number]
        nature.plus, nature.minus = (STAT_IDS.index(entry.get(side, "hp")) for side in ("plus", "minus"))


def _fill() -> None:
    hooks = _HookWriter()
    _fill_conditions(hooks)
    _fill_abilities_and_items(hooks)
    _fill_moves(hooks)
    _fill_species()
    _fill_types_and_natures()


_fill()
