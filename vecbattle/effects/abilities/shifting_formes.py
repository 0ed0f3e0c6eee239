"""Abilities that keep their holder's forme in step with the weather, its HP or its move."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Move, Species
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.gimmicks.mega import mega_forme_for
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.pokemon.formes import change_forme, change_forme_for_good
from vecbattle.engine.pokemon.health import at_half_or_less
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.queries import family_of, has_volatile
from vecbattle.engine.state.records import Word
from vecbattle.engine.state.suppression import in_sun, is_rain, is_snow, is_sun, weather_for
from vecbattle.jit import compiled, inlined


@inlined
def is_truly(mon: Mon, family: int) -> bool:
    """A Pokémon that has only transformed into the species does not count."""
    return family_of(mon.base_species) == family and not mon.transformed


@compiled
def settle_into(battle: Battle, mon: Mon, forme: int, note: int = Word.EMPTY) -> None:
    if mon.species != forme:
        change_forme(battle, mon, forme, battle.effect, note)


@on((Event.START, Event.WEATHER_CHANGE), Ability.FORECAST)
def follow_the_sky(battle: Battle, holder: Mon) -> None:
    if is_truly(holder, Species.CASTFORM):
        felt = weather_for(battle, holder)
        forme = Species.CASTFORM_SNOWY if is_snow(felt) else Species.CASTFORM
        forme = Species.CASTFORM_SUNNY if is_sun(felt) else Species.CASTFORM_RAINY if is_rain(felt) else forme
        settle_into(battle, holder, forme, Word.MSG)


@on((Event.START, Event.WEATHER_CHANGE), Ability.FLOWER_GIFT)
def bloom_in_sun(battle: Battle, holder: Mon) -> None:
    if is_truly(holder, Species.CHERRIM) and holder.hp:
        settle_into(battle, holder, Species.CHERRIM_SUNSHINE if in_sun(battle, holder) else Species.CHERRIM, Word.MSG)


@on((Event.MODIFY_ATK, Event.MODIFY_SPD), Ability.FLOWER_GIFT, scope=Scope.ALLY)
def share_the_sun(battle: Battle, holder: Mon, target: Mon) -> None:
    if family_of(holder.base_species) == Species.CHERRIM and in_sun(battle, target):
        multiply(battle, 1.5)


@on(Event.MODIFY_MOVE, Ability.STANCE_CHANGE)
def change_stance(battle: Battle, holder: Mon, move: MoveData) -> None:
    """It goes by the present species, so it works for a Darmanitan whose Transform ended its Zen Mode."""
    is_aegislash = family_of(holder.species) == Species.AEGISLASH and not holder.transformed
    if is_aegislash and (move.category != Category.STATUS or move.id == Move.KINGS_SHIELD):
        settle_into(battle, holder, Species.AEGISLASH if move.id == Move.KINGS_SHIELD else Species.AEGISLASH_BLADE)


@on((Event.START, Event.RESIDUAL), Ability.SCHOOLING)
def gather_or_scatter(battle: Battle, holder: Mon) -> None:
    if is_truly(holder, Species.WISHIWASHI) and holder.level >= 20 and holder.hp:
        settle_into(battle, holder, Species.WISHIWASHI_SCHOOL if 4 * holder.hp > holder.max_hp else Species.WISHIWASHI)


@on(Event.RESIDUAL, Ability.POWER_CONSTRUCT)
def become_complete(battle: Battle, holder: Mon, this: int) -> None:
    incomplete = is_truly(holder, Species.ZYGARDE) and holder.species != Species.ZYGARDE_COMPLETE
    if incomplete and holder.hp and at_half_or_less(holder):
        log_activation(battle, holder)
        change_forme_for_good(battle, holder, Species.ZYGARDE_COMPLETE, this)
        holder.mega_forme, holder.reverts_on_faint = mega_forme_for(battle, holder), True


@inlined
def _is_zen(mon: Mon) -> bool:
    return mon.species in (Species.DARMANITAN_ZEN, Species.DARMANITAN_GALAR_ZEN)


@on(Event.RESIDUAL, Ability.ZEN_MODE)
def meditate_when_weak(battle: Battle, holder: Mon) -> None:
    if is_truly(holder, Species.DARMANITAN) and at_half_or_less(holder) != _is_zen(holder):
        add_volatile(battle, holder, Cond.ZEN_MODE)  # one that came in as a Zen forme needs it, to end it
        if not at_half_or_less(holder):
            remove_volatile(battle, holder, Cond.ZEN_MODE)


@on(Event.START, Cond.ZEN_MODE)
def enter_zen(battle: Battle, holder: Mon) -> None:
    if not _is_zen(holder):
        from_galar = holder.species == Species.DARMANITAN_GALAR
        settle_into(battle, holder, Species.DARMANITAN_GALAR_ZEN if from_galar else Species.DARMANITAN_ZEN)


@on(Event.END, Cond.ZEN_MODE)
def leave_zen(battle: Battle, holder: Mon) -> None:
    if _is_zen(holder):
        settle_into(battle, holder, DEX.species[holder.species].battle_only)


@on(Event.END, Ability.ZEN_MODE)
def leave_zen_quietly(battle: Battle, holder: Mon) -> None:
    if holder.hp and has_volatile(battle, holder, Cond.ZEN_MODE):
        holder.transformed = False
        drop_volatile(battle, holder, Cond.ZEN_MODE)
        if _is_zen(holder):
            settle_into(battle, holder, DEX.species[holder.species].battle_only, Word.SILENT)
