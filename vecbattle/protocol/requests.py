"""A player's pending request, as Showdown's JSON."""

import re
from functools import lru_cache
from typing import Any

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import NAMES, SHOWDOWN_IDS, STAT_IDS, TYPE_NAMES, Cond, Stat, to_id
from vecbattle.dex.layout import Target
from vecbattle.dex.tables import DEX
from vecbattle.engine.groups import in_slot, party
from vecbattle.engine.lookup import has_volatile, is_reviving
from vecbattle.engine.state import Battle, Mon, Offer, Phase
from vecbattle.engine.stats import natural_stat
from vecbattle.protocol.lines import details_text, health_text
from vecbattle.teams.builds import TEAM_SIZE, Build
from vecbattle.teams.sets import PokemonSet, Team, display_name

TARGET_NAMES = tuple(re.sub("_(.)", lambda start: start[1].upper(), target.name.lower()) for target in Target)


def request_data(battle: Battle, side_index: int, player: str, team: Team) -> dict[str, Any]:
    """`team` is in the order in which it was given. The battle must have begun, and not be over."""
    side, slots = battle.sides[side_index], range(battle.rules.slots)
    request = side.request
    data: dict[str, Any]
    if request.phase == Phase.MOVE:
        data = {"active": [_offer_data(in_slot(battle, side, slot), request.offers[slot]) for slot in slots]}
    elif request.phase == Phase.SWITCH:
        data = {"forceSwitch": [request.offers[slot].must_switch for slot in slots]}
    elif request.phase == Phase.TEAM_PREVIEW:
        data = {"teamPreview": True} | _if_set(maxChosenTeamSize=battle.rules.picked_size)
    else:
        data = {"wait": True}
    pokemon = [_pokemon_data(battle, mon, team[(mon.id - 1) % TEAM_SIZE]) for mon in party(battle, side)]
    data["side"] = {"name": player, "id": f"p{side_index + 1}", "pokemon": pokemon}
    return data | _if_set(noCancel=request.no_cancel, update=request.updated)


def _if_set(**fields: object) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _move_data(mon: Mon, offer: Offer, index: int) -> dict[str, Any]:
    move = offer.moves[index]
    data: dict[str, Any] = {"move": NAMES[move], "id": SHOWDOWN_IDS[move]}
    if offer.locked:
        return data
    if not offer.struggling:
        data["pp"], data["maxpp"] = mon.moves[index].pp, mon.moves[index].max_pp
    data["target"], data["disabled"] = TARGET_NAMES[offer.targets[index]], offer.disabled[index]
    if offer.refused[index]:
        data["disabledSource"] = ""  # Showdown adds the key after a refusal, and never has a value for it
    return data


def _offer_data(mon: Mon, offer: Offer) -> dict[str, Any] | None:
    if not mon.id:
        return None
    return {"moves": [_move_data(mon, offer, index) for index in range(offer.count)]} | _if_set(
        maybeDisabled=offer.maybe_disabled,
        maybeLocked=offer.maybe_locked,
        trapped=offer.trapped,
        maybeTrapped=offer.maybe_trapped,
        canTerastallize=offer.can_tera and TYPE_NAMES[mon.tera_type],
    )


@lru_cache(maxsize=256)
def _stats(rules: bytes, build: bytes, species: int) -> dict[str, int]:
    given = Rules.from_buffer_copy(rules), Build.from_buffer_copy(build)
    return {STAT_IDS[stat]: natural_stat(*given, species, stat) for stat in range(Stat.ATK, Stat.SPE + 1)}


def _pokemon_data(battle: Battle, mon: Mon, pokemon: PokemonSet) -> dict[str, Any]:
    rules, build = battle.rules, mon.build
    return {
        "ident": f"p{mon.side + 1}: {display_name(pokemon)}",
        "details": details_text(NAMES[DEX.species[mon.shown_species].shown_as], mon.level, mon.gender, build.shiny),
        "condition": health_text(mon.hp, mon.max_hp, mon.status),
        "active": mon.position < rules.slots,
        "stats": dict(_stats(bytes(rules), bytes(build), mon.stats_species)),
        "moves": [SHOWDOWN_IDS[slot.move] for slot in mon.moves if slot.move],
        "baseAbility": SHOWDOWN_IDS[mon.base_ability],
        "item": SHOWDOWN_IDS[mon.item],
        "pokeball": to_id(pokemon.pokeball) if pokemon.pokeball else "pokeball",
        "ability": SHOWDOWN_IDS[mon.ability],
        "commanding": mon.is_active and has_volatile(battle, mon, Cond.COMMANDING),
        "reviving": mon.is_active and is_reviving(battle, mon),
        "teraType": TYPE_NAMES[mon.tera_type],
        "terastallized": TYPE_NAMES[mon.terastallized],
    }
