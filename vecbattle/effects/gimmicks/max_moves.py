"""What Max Moves and G-Max Moves do besides damage. Used without Dynamax, a Max Move does nothing more."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import ConditionKind, MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import copies_stages, says
from vecbattle.effects.moves.restrictions import take_pp
from vecbattle.effects.moves.sides import clear_both_sides
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.field.conditions import add_side_condition, clear_terrain, set_terrain, set_weather
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status, hold_in_place, inflict_status
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.pokemon.items import give_item
from vecbattle.engine.pokemon.types import can_suffer, effectiveness, has_type
from vecbattle.engine.state.accessors import critical_stages, set_critical_stages
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp, is_dynamaxed
from vecbattle.engine.state.groups import allies, foe_side, foe_sides, foes, party, side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import is_berry
from vecbattle.engine.state.records import Line, because, titled
from vecbattle.engine.state.rng import chance, draw
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import copy, scratch

_RAISED = {
    Move.MAX_AIRSTREAM: Stat.SPE,
    Move.MAX_KNUCKLE: Stat.ATK,
    Move.MAX_OOZE: Stat.SPA,
    Move.MAX_QUAKE: Stat.SPD,
    Move.MAX_STEELSPIKE: Stat.DEF,
}
_LOWERED = {
    Move.MAX_DARKNESS: Stat.SPD,
    Move.MAX_FLUTTERBY: Stat.SPA,
    Move.MAX_PHANTASM: Stat.DEF,
    Move.MAX_STRIKE: Stat.SPE,
    Move.MAX_WYRMWIND: Stat.ATK,
}
_SUMMONED = {
    Move.MAX_FLARE: Cond.SUN,
    Move.MAX_GEYSER: Cond.RAIN,
    Move.MAX_HAILSTORM: Cond.HAIL,
    Move.MAX_ROCKFALL: Cond.SANDSTORM,
    Move.MAX_LIGHTNING: Cond.ELECTRIC_TERRAIN,
    Move.MAX_MINDSTORM: Cond.PSYCHIC_TERRAIN,
    Move.MAX_OVERGROWTH: Cond.GRASSY_TERRAIN,
    Move.MAX_STARFALL: Cond.MISTY_TERRAIN,
}
_LEFT_BEHIND = {
    Move.G_MAX_CANNONADE: Cond.G_MAX_CANNONADE,
    Move.G_MAX_STEELSURGE: Cond.G_MAX_STEELSURGE,
    Move.G_MAX_STONESURGE: Cond.STEALTH_ROCK,
    Move.G_MAX_VINE_LASH: Cond.G_MAX_VINE_LASH,
    Move.G_MAX_VOLCALITH: Cond.G_MAX_VOLCALITH,
    Move.G_MAX_WILDFIRE: Cond.G_MAX_WILDFIRE,
}
_SPARED_TYPES = {
    Cond.G_MAX_CANNONADE: Type.WATER,
    Cond.G_MAX_VINE_LASH: Type.GRASS,
    Cond.G_MAX_VOLCALITH: Type.ROCK,
    Cond.G_MAX_WILDFIRE: Type.FIRE,
}
_MOST_CHI = 3


@on(Event.SELF_HIT, _RAISED)
def raise_own_side(battle: Battle, attacker: Mon, stat: Setting) -> None:
    if is_dynamaxed(battle, attacker):
        for ally in allies(battle, attacker):
            boost(battle, ally, stages(stat, 1), attacker)


@on(Event.SELF_HIT, {Move.G_MAX_FOAM_BURST: stages(Stat.SPE, -2), Move.G_MAX_TARTNESS: stages(Stat.EVASION, -1)})
def change_foes_stages(battle: Battle, attacker: Mon, changes: Setting) -> None:
    for foe in foes(battle, attacker):
        boost(battle, foe, changes, attacker)


@on(Event.SELF_HIT, _LOWERED)
def lower_foes(battle: Battle, attacker: Mon, stat: Setting) -> None:
    if is_dynamaxed(battle, attacker):
        change_foes_stages(battle, attacker, Setting(stages(stat, -1)))


@on(Event.SELF_HIT, _SUMMONED)
def change_field(battle: Battle, attacker: Mon, condition: Setting) -> None:
    if not is_dynamaxed(battle, attacker):
        return
    if DEX.effects[condition].kind == ConditionKind.WEATHER:
        set_weather(battle, condition, attacker)
    else:
        set_terrain(battle, condition, attacker)


@on(Event.SELF_HIT, _LEFT_BEHIND)
def beset_foes_side(battle: Battle, attacker: Mon, condition: Setting) -> None:
    for side in foe_sides(battle, attacker):
        add_side_condition(battle, side, condition, attacker)


for _condition in _SPARED_TYPES:
    says(Event.SIDE_START, _condition, Line.SIDESTART)
    says(Event.SIDE_END, _condition, Line.SIDEEND)
says(Event.SIDE_START, Cond.G_MAX_STEELSURGE, Line.SIDESTART, titled(Cond.G_MAX_STEELSURGE))


@on(Event.RESIDUAL, _SPARED_TYPES)
def ravage(battle: Battle, holder: Mon, spared: Setting) -> None:
    if not has_type(battle, holder, spared):
        hurt(battle, holder, base_max_hp(battle, holder) // 6)


@on(Event.SWITCH_IN, Cond.G_MAX_STEELSURGE)
def dig_in_with_steel(battle: Battle, holder: Mon) -> None:
    if not has_item(battle, holder, Item.HEAVY_DUTY_BOOTS):
        spikes = scratch(MoveData)
        copy(spikes, DEX.moves[Move.STEALTH_ROCK])
        spikes.type = Type.STEEL
        hurt(battle, holder, holder.max_hp << 6 + effectiveness(battle, holder, spikes) >> 9)


@on(Event.SELF_HIT, {Move.G_MAX_MALODOR: Cond.POISON, Move.G_MAX_VOLT_CRASH: Cond.PARALYSIS})
def afflict_foes(battle: Battle, attacker: Mon, status: Setting) -> None:
    for foe in foes(battle, attacker):
        inflict_status(battle, foe, status, attacker)


@on(Event.SELF_HIT, {Move.G_MAX_BEFUDDLE: 3, Move.G_MAX_STUN_SHOCK: 2})
def afflict_foes_at_random(battle: Battle, attacker: Mon, kinds: Setting) -> None:
    for foe in foes(battle, attacker):
        status = (Cond.SLEEP, Cond.PARALYSIS, Cond.POISON)[3 - kinds + draw(battle, kinds)]
        inflict_status(battle, foe, status, attacker)


@on(
    Event.SELF_HIT,
    {Move.G_MAX_CUDDLE: Cond.ATTRACT, Move.G_MAX_GOLD_RUSH: Cond.CONFUSION, Move.G_MAX_SMITE: Cond.CONFUSION},
)
def daze_foes(battle: Battle, attacker: Mon, condition: Setting) -> None:
    for foe in foes(battle, attacker):
        add_volatile(battle, foe, condition, attacker)


@on(Event.SELF_HIT, dict.fromkeys((Move.G_MAX_CENTIFERNO, Move.G_MAX_SANDBLAST), Cond.PARTIALLY_TRAPPED))
@on(Event.SELF_HIT, {Move.G_MAX_MELTDOWN: Cond.TORMENT})
def restrain_foes(battle: Battle, move: MoveData, attacker: Mon, condition: Setting) -> None:
    for foe in foes(battle, attacker):
        if condition != Cond.TORMENT or not is_dynamaxed(battle, foe):
            add_volatile(battle, foe, condition, attacker, move.id)


@on(Event.SELF_HIT, Move.G_MAX_TERROR)
def trap_foes(battle: Battle, attacker: Mon) -> None:
    for foe in foes(battle, attacker):
        hold_in_place(battle, foe, attacker, 0)


@on(Event.SELF_HIT, Move.G_MAX_DEPLETION)
def deplete_foes(battle: Battle, move: MoveData, attacker: Mon) -> None:
    for foe in foes(battle, attacker):
        take_pp(battle, foe, 2, move.id)


@on((Event.HIT, Event.AFTER_SUB_DAMAGE), Move.G_MAX_SNOOZE)
def maybe_make_drowsy(battle: Battle, attacker: Mon, defender: Mon) -> None:
    if not defender.status and can_suffer(battle, defender, Cond.SLEEP) and not chance(battle, 1, 2):
        add_volatile(battle, defender, Cond.YAWN, attacker)


@on(Event.SELF_HIT, Move.G_MAX_WIND_RAGE)
def blow_field_clear(battle: Battle, move: MoveData, attacker: Mon) -> None:
    clear_both_sides(battle, foe_side(battle, attacker), attacker, move.id)
    clear_terrain(battle)


@on(Event.SELF_HIT, Move.G_MAX_FINALE)
def heal_own_side(battle: Battle, move: MoveData, attacker: Mon) -> None:
    for ally in allies(battle, attacker):
        heal(battle, ally, ally.max_hp // 6, attacker, move.id)


@on(Event.SELF_HIT, Move.G_MAX_SWEETNESS)
def cure_team(battle: Battle, attacker: Mon) -> None:
    for mon in party(battle, side_of(battle, attacker)):
        cure_status(battle, mon)


@on(Event.SELF_HIT, Move.G_MAX_REPLENISH)
def maybe_restore_berries(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if chance(battle, 1, 2):
        return
    for ally in allies(battle, attacker):
        if not ally.item and is_berry(berry := ally.last_item):
            ally.last_item = 0
            log(battle, Line.ITEM, ally, berry, because(move.id))
            give_item(battle, ally, berry)


@on(Event.SELF_HIT, Move.G_MAX_CHI_STRIKE)
def focus_own_side(battle: Battle, attacker: Mon) -> None:
    for ally in allies(battle, attacker):
        add_volatile(battle, ally, Cond.G_MAX_CHI_STRIKE, attacker)


@on((Event.START, Event.RESTART), Cond.G_MAX_CHI_STRIKE)
def gather_chi(battle: Battle, holder: Mon, state: EffectState, this: int, cause: int) -> int | None:
    if critical_stages(state) == _MOST_CHI:
        return FAILED
    set_critical_stages(state, critical_stages(state) + 1)
    if not copies_stages(cause):
        log(battle, Line.START, holder, titled(this))


@on(Event.MODIFY_CRIT_RATIO, Cond.G_MAX_CHI_STRIKE)
def strike_with_chi(state: EffectState, ratio: int) -> int:
    return ratio + critical_stages(state)
