"""A player's pending request, as Showdown's JSON."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import NAMES, SHOWDOWN_IDS, STAT_IDS, TYPE_NAMES, Cond, Stat, to_id
from vecbattle.dex.layout import Target
from vecbattle.dex.tables import DEX
from vecbattle.engine.groups import in_slot, party
from vecbattle.engine.lookup import has_volatile, is_reviving
from vecbattle.engine.state import Battle, Mon, Offer, Phase, Side
from vecbattle.engine.stats import natural_stat
from vecbattle.protocol.lines import details_text, health_text
from vecbattle.protocol.options import to_json
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.sets import PokemonSet, Team, display_name

TARGET_NAMES = tuple(re.sub("_(.)", lambda start: start[1].upper(), target.name.lower()) for target in Target)


def request_json(battle: Battle, side_index: int, player: str, team: Team) -> str:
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
    data["side"] = {"name": player, "id": f"p{side_index + 1}", "pokemon": []}
    before, _, after = to_json(data | _if_set(noCancel=request.no_cancel, update=request.updated)).rpartition("[]")
    return f"{before}[{','.join(_party_json(battle, side, team))}]{after}"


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


def _party_json(battle: Battle, side: Side, team: Team) -> Iterator[str]:
    rules = bytes(battle.rules)
    for mon in party(battle, side):
        commanding = mon.is_active and has_volatile(battle, mon, Cond.COMMANDING)
        reviving = mon.is_active and is_reviving(battle, mon)
        yield _pokemon_json(rules, bytes(mon), team[(mon.id - 1) % TEAM_SIZE], commanding, reviving)


def _stats(rules: Rules, mon: Mon) -> dict[str, int]:
    build, species = mon.build, mon.stats_species
    return {STAT_IDS[stat]: natural_stat(rules, build, species, stat) for stat in range(Stat.ATK, Stat.SPE + 1)}


@lru_cache(maxsize=256)  # most of a party is the same from one request to the next
def _pokemon_json(rules_bytes: bytes, mon_bytes: bytes, pokemon: PokemonSet, commanding: bool, reviving: bool) -> str:
    rules, mon = Rules.from_buffer_copy(rules_bytes), Mon.from_buffer_copy(mon_bytes)
    species = NAMES[DEX.species[mon.shown_species].shown_as]
    data = {
        "ident": f"p{mon.side + 1}: {display_name(pokemon)}",
        "details": details_text(species, mon.level, mon.gender, pokemon.shiny),
        "condition": health_text(mon.hp, mon.max_hp, mon.status),
        "active": mon.position < rules.slots,
        "stats": _stats(rules, mon),
        "moves": [SHOWDOWN_IDS[slot.move] for slot in mon.moves if slot.move],
        "baseAbility": SHOWDOWN_IDS[mon.base_ability],
        "item": SHOWDOWN_IDS[mon.item],
        "pokeball": to_id(pokemon.pokeball) if pokemon.pokeball else "pokeball",
        "ability": SHOWDOWN_IDS[mon.ability],
        "commanding": commanding,
        "reviving": reviving,
        "teraType": TYPE_NAMES[mon.tera_type],
        "terastallized": TYPE_NAMES[mon.terastallized],
    }
    return to_json(data)
