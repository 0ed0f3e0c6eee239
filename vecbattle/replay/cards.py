"""What the tracker holds, as the data of the page's cards."""

from enum import IntEnum
from typing import Any

from vecbattle.dex.files import table
from vecbattle.dex.ids import GENDER_LETTERS, NAMES, STAT_IDS, TYPE_NAMES, Gender, to_id
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import active_mod
from vecbattle.protocol.lines import type_names
from vecbattle.replay.scene import Scene
from vecbattle.tracking.effect_ids import ABSENT, MEANINGS, condition_named
from vecbattle.tracking.places import place_of
from vecbattle.tracking.state import (
    UNKNOWN_ITEM,
    PokemonFacts,
    Room,
    SideCondition,
    SideFacts,
    SlotFacts,
    Status,
    Terrain,
    Volatile,
    Weather,
)

_OFF_FIELD = SlotFacts()


def _label(member: IntEnum) -> str:
    return member.name.replace("_", " ").title()


def weather_name(scene: Scene) -> str:
    return _label(Weather(scene.view.weather)) if scene.view.weather else scene.parser.names[scene.view.weather_effect]


def hp_share(team: SideFacts) -> float:
    """Those not seen yet count as whole."""
    return max(0.0, 1 - sum(1 - seen.hp / seen.max_hp for seen in team.members[: team.count]) / team.size)


def _effects(scene: Scene, spot: SlotFacts) -> list[str]:
    """Those that last only for the turn are left to the words."""
    brief = range(Volatile.PROTECT, Volatile.FOLLOW_ME + 1)
    found = [_label(Volatile(kind)) for kind, clock in enumerate(spot.volatiles[:]) if clock and kind not in brief]
    counts = {"Perish": spot.perish_count - 1, "Stockpile": spot.stockpile or -1, "Fallen": spot.fallen or -1}
    found += [f"{name} {count}" for name, count in counts.items() if count >= 0]
    found += [f"Disguised as {scene.parser.names[spot.disguise]}"] if spot.disguise else []
    return found + [scene.parser.names[effect] for effect in spot.others if effect]


def _member(scene: Scene, seen: PokemonFacts, slot: int | None, spot: SlotFacts) -> dict[str, Any]:
    names = scene.parser.names
    species, forme = names[seen.species] or "Unknown", names[spot.species] if spot.changed_forme else ""
    types = type_names(spot.types) or table(f"{active_mod()}/species").get(to_id(forme or species), {}).get("types", [])
    formes_ability = DEX.species[seen.species].abilities[0] if DEX.species[seen.species].battle_only else 0
    lost_item = seen.last_item or seen.first_item * (seen.first_item != UNKNOWN_ITEM)
    return {
        "species": species,
        "name": scene.parser.nicknames[seen.nickname] or species,
        "level": seen.level,
        "gender": GENDER_LETTERS[seen.gender] if seen.gender != Gender.NONE else "",
        "hp": seen.hp,
        "max_hp": seen.max_hp,
        "status": NAMES[condition_named(Status(seen.status))],
        "tera": TYPE_NAMES[seen.tera_type] if seen.terastallized else "",
        "item": names[seen.item or lost_item],
        "item_gone": not seen.item and lost_item != 0,
        "ability": names[spot.ability] or names[seen.ability] or names[formes_ability],
        "moves": [names[move] for move in seen.moves if names[move]],
        "appeared": seen.appeared,
        "slot": slot,
        "forme": forme,
        "types": [*types, *type_names(spot.added_type)],
        "boosts": {stat: stage for stat, stage in zip(STAT_IDS, spot.boosts[:], strict=True) if stage},
        "effects": _effects(scene, spot),
    }


def snapshot(scene: Scene) -> dict[str, Any]:
    """By key: `field`, a side's number, or a side's and a member's."""
    view, names = scene.view, scene.parser.names
    field = [weather_name(scene), *(_label(room) for room in Room if view.rooms[room])]
    field += [_label(Terrain(view.terrain)) if view.terrain else "", *(names[effect] for effect in view.others)]
    state: dict[str, Any] = {"field": [*filter(None, field)]}
    for side, team in enumerate(view.teams):
        kinds = {names[effect]: MEANINGS.of[effect].side_condition for effect in team.history.started if effect}
        layers = {
            name: team.conditions[kind] if ABSENT < kind < SideCondition.REFLECT else 1 for name, kind in kinds.items()
        }
        state[f"{side}"] = {"size": team.size, "count": team.count, "conditions": layers}
        spots = [view.spots[place_of(view, side, slot)] for slot in range(view.slots)]
        standing = {spot.member - 1: (slot, spot) for slot, spot in enumerate(spots)}
        for index in range(team.count):
            state[f"{side}.{index}"] = _member(scene, team.members[index], *standing.get(index, (None, _OFF_FIELD)))
    return state
