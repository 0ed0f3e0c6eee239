"""Mega Evolution, and Ultra Burst and Primal Reversion, which work in the same way."""

from vecbattle.dex.events import Event
from vecbattle.dex.gimmicks import GIMMICKS, STONES_PER_SPECIES
from vecbattle.dex.ids import Item, Move, Species
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.pokemon.formes import apparent, become_species, settle_in_forme, take_forme_ability
from vecbattle.engine.state.battle import Battle, Gimmick, Mon
from vecbattle.engine.state.gimmicks import has_spent, spend
from vecbattle.engine.state.groups import side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import OK
from vecbattle.engine.state.queries import family_of, knows
from vecbattle.engine.state.records import Line, Word
from vecbattle.jit import compiled, inlined


@inlined
def mega_forme_for(battle: Battle, mon: Mon) -> int:
    """What its item, or Rayquaza's move, lets it become. Ultra Necrozma counts."""
    if mon.base_species == Species.RAYQUAZA:
        ready = knows(mon, Move.DRAGON_ASCENT) and not DEX.effects[mon.item].is_z_crystal
        return Species.RAYQUAZA_MEGA if battle.rules.rayquaza_evolves and ready else 0
    if mon.item == Item.ULTRANECROZIUM_Z:
        fused = mon.base_species in (Species.NECROZMA_DAWN_WINGS, Species.NECROZMA_DUSK_MANE)
        return Species.NECROZMA_ULTRA if fused else 0
    if DEX.effects[mon.item].is_mega_stone:
        species = GIMMICKS.species[mon.base_species]
        for place in range(STONES_PER_SPECIES):
            if species.stones[place] == mon.item:
                return species.mega_formes[place]
    return 0


@inlined
def evolution_open_to(battle: Battle, mon: Mon) -> int:
    """`Gimmick.MEGA`, `ULTRA` or `NONE`. A side may use each once."""
    if not mon.mega_forme:
        return Gimmick.NONE
    gimmick = Gimmick.ULTRA if mon.mega_forme == Species.NECROZMA_ULTRA else Gimmick.MEGA
    return Gimmick.NONE if has_spent(side_of(battle, mon), gimmick) else gimmick


@compiled(cold=True)
def transcend(battle: Battle, mon: Mon, forme: int) -> None:
    """Showdown tells the three changes apart by the item held."""
    become_species(battle, mon, forme)
    if not MECHANICS.has_abilities:
        return
    settle_in_forme(battle, mon)
    mon.can_tera, mon.tera_suspended = False, False
    mon.reverts_on_faint = mon.reverts_on_faint or MECHANICS.megas_revert_on_faint
    held, needed = DEX.effects[mon.item], GIMMICKS.species[forme].required_item or Word.EMPTY
    if held.is_primal_orb:
        log(battle, Line.PRIMAL, apparent(battle, mon), needed)
    else:
        seen = apparent(battle, mon).species if mon.illusion else family_of(forme)
        log(battle, Line.BURST if held.is_z_crystal else Line.MEGA, mon, seen, needed)
        mon.move_result = OK
    take_forme_ability(battle, mon, True)


@compiled(cold=True)
def mega_evolve(battle: Battle, mon: Mon) -> None:
    if gimmick := evolution_open_to(battle, mon):
        transcend(battle, mon, mon.mega_forme)
        spend(side_of(battle, mon), gimmick)
        run_event(battle, Event.AFTER_MEGA, mon)
