"""Terastallization."""

from vecbattle.dex.events import Event
from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import Species, Type
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.pokemon.abilities import break_illusion
from vecbattle.engine.pokemon.formes import apparent, change_forme_for_good, changes_on_tera, keep_tera_typing
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import party, side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Line, typing
from vecbattle.jit import compiled, inlined


@inlined
def may_terastallize(battle: Battle, mon: Mon) -> bool:
    """As the battle begins. A Pokémon that has another gimmick cannot."""
    if not MECHANICS.terastal or battle.rules.terastal_clause or mon.mega_forme or DEX.effects[mon.item].is_z_crystal:
        return False
    return not (battle.rules.national_dex and GIMMICKS.species[mon.base_species].is_transcended)


@compiled
def terastallize(battle: Battle, mon: Mon) -> None:
    family, seen = family_of(mon.species), apparent(battle, mon)
    masks = mon.tera_type in (Type.FIRE, Type.GRASS, Type.ROCK, Type.WATER)
    if family == Species.OGERPON and not masks and family_of(seen.species) == Species.OGERPON:
        return  # the cartridge would crash
    if changes_on_tera(seen.species):
        break_illusion(battle, mon)
    log(battle, Line.TERASTALLIZE, mon, typing(mon.tera_type))
    mon.terastallized, mon.added_type = mon.tera_type, 0
    keep_tera_typing(mon)
    for ally in party(battle, side_of(battle, mon)):
        ally.can_tera, ally.tera_suspended = False, False
    if DEX.species[mon.species].tera_forme:
        change_forme_for_good(battle, mon, DEX.species[mon.species].tera_forme, 0)
    elif family == Species.MORPEKO and not mon.transformed and mon.species != mon.base_species:
        mon.base_species, mon.shown_species, mon.reverts_on_faint = mon.species, mon.species, True
    run_event(battle, Event.AFTER_TERASTALLIZATION, mon)
