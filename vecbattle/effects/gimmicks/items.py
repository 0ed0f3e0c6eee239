"""Mega Stones, Z-Crystals and the orbs of Primal Reversion."""

from vecbattle.dex.events import Event
from vecbattle.dex.files import table
from vecbattle.dex.ids import ITEM_IDS, SPECIES_IDS, Item, Species, to_id
from vecbattle.dex.tables import is_playable
from vecbattle.effects.common import always
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.gimmicks.mega import transcend
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import family_of

_ITEMS = {ITEM_IDS[key]: entry for key, entry in table("gen9/items").items() if is_playable(entry)}
_OWNERS = {
    item: SPECIES_IDS[to_id(entry["itemUser"][0])]
    for item, entry in _ITEMS.items()
    if ("megaStone" in entry or "isPrimalOrb" in entry) and item != Item.FLOETTITE
}

always(Event.TAKE_ITEM, FAILED, *(item for item, entry in _ITEMS.items() if "zMove" in entry))


@on(Event.TAKE_ITEM, _OWNERS)
def stay_in_family(target: Mon, owner: Setting) -> int | None:
    return FAILED if family_of(target.base_species) == family_of(owner) else None


@on(Event.TAKE_ITEM, Item.FLOETTITE)
def stay_with_eternal_flower(target: Mon) -> int | None:
    return FAILED if target.base_species in (Species.FLOETTE_ETERNAL, Species.FLOETTE_MEGA) else None


@on(Event.SWITCH_IN, {Item.BLUE_ORB: Species.KYOGRE_PRIMAL, Item.RED_ORB: Species.GROUDON_PRIMAL})
def revert_to_primal(battle: Battle, holder: Mon, primal: Setting) -> None:
    if holder.is_active and holder.base_species == family_of(primal) and not holder.transformed:
        transcend(battle, holder, primal)
