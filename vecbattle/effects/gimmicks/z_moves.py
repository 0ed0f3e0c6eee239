"""The Z-Moves that do more than their data says, and the healing that Z-Memento and Z-Parting Shot leave behind."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.effects.registry import on
from vecbattle.engine.field.conditions import clear_terrain, remove_slot_condition, set_terrain
from vecbattle.engine.pokemon.health import restore_hp
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import undynamaxed
from vecbattle.engine.state.groups import side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.queries import has_volatile, side_has
from vecbattle.engine.state.records import Line, Word, because, health


@on(Event.SECONDARY_HIT, Move.GENESIS_SUPERNOVA)
def spread_psychic_terrain(battle: Battle, attacker: Mon) -> None:
    set_terrain(battle, Cond.PSYCHIC_TERRAIN, attacker)


@on((Event.HIT, Event.AFTER_SUB_DAMAGE), Move.SPLINTERED_STORMSHARDS)
def shatter_terrain(battle: Battle) -> None:
    clear_terrain(battle)


@on(Event.DAMAGE_CALLBACK, Move.GUARDIAN_OF_ALOLA)
def take_three_quarters(battle: Battle, defender: Mon) -> int:
    damage = 3 * undynamaxed(battle, defender, defender.hp) // 4
    shielded = side_has(battle, side_of(battle, defender), Cond.MAT_BLOCK)
    for shield in (Cond.PROTECT, Cond.BANEFUL_BUNKER, Cond.KINGS_SHIELD, Cond.SPIKY_SHIELD):
        shielded = shielded or has_volatile(battle, defender, shield)
    if shielded:
        log(battle, Line.ZBROKEN, defender)
        damage = (damage + 1) // 4
    return max(1, damage)


@on(Event.START, Cond.HEAL_REPLACEMENT)
def promise_healing(battle: Battle, this: int, source: Mon) -> None:
    log(battle, Line.ACTIVATE, source, this)


@on(Event.SWITCH_IN, Cond.HEAL_REPLACEMENT)
def heal_replacement(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if not holder.fainted:
        restore_hp(holder, holder.max_hp)
        log(battle, Line.HEAL, holder, health(holder), because(state.cause), Word.ZEFFECT)
        remove_slot_condition(battle, holder, this)
