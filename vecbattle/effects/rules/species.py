"""Species that answer to their item."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Type
from vecbattle.dex.tables import DEX
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.pokemon.abilities import force_ability
from vecbattle.engine.pokemon.formes import become_species, fill_slot
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.queries import slot_index


@on(Event.TYPE, Cond.ARCEUS)
def take_plate_type(holder: Mon) -> int | None:
    if holder.ability == Ability.MULTITYPE and not holder.transformed:
        return DEX.effects[holder.item].plate_type or Type.NORMAL


@on(Event.TYPE, Cond.SILVALLY)
def take_memory_type(holder: Mon) -> int | None:
    if holder.ability == Ability.RKS_SYSTEM and not holder.transformed:
        return DEX.effects[holder.item].memory_type or Type.NORMAL


@on(Event.BATTLE_START, {Cond.ZACIAN: Item.RUSTED_SWORD, Cond.ZAMAZENTA: Item.RUSTED_SHIELD})
def take_crown(battle: Battle, holder: Mon, this: int, relic: Setting) -> None:
    if holder.item != relic:
        return
    crowned = Species.ZACIAN_CROWNED if this == Cond.ZACIAN else Species.ZAMAZENTA_CROWNED
    become_species(battle, holder, crowned)
    holder.base_species, holder.shown_species = crowned, crowned
    holder.base_ability = DEX.species[crowned].abilities[0]
    force_ability(battle, holder, holder.base_ability)
    index = slot_index(holder, Move.IRON_HEAD)
    if index >= 0:
        signature = Move.BEHEMOTH_BLADE if this == Cond.ZACIAN else Move.BEHEMOTH_BASH
        fill_slot(holder.moves[index], signature, DEX.moves[signature].max_pp)
