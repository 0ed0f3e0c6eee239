"""Moves that leave a lingering harm on their target."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.moves.requirements import is_asleep
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status, inflict_status
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.pokemon.types import TYPE_MASK, can_suffer, has_type, types_of
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import adjacent_allies, at_place, members
from vecbattle.engine.state.log import log, still_move
from vecbattle.engine.state.outcomes import FAILED, ok_if
from vecbattle.engine.state.queries import has_volatile, source_of
from vecbattle.engine.state.records import Line, Word, of, titled
from vecbattle.engine.state.rng import draw


@on(Event.SECONDARY_HIT, Move.TRI_ATTACK)
def burn_paralyse_or_freeze(battle: Battle, attacker: Mon, defender: Mon) -> None:
    inflict_status(battle, defender, (Cond.BURN, Cond.PARALYSIS, Cond.FREEZE)[draw(battle, 3)], attacker)


@on(Event.SECONDARY_HIT, Move.DIRE_CLAW)
def poison_paralyse_or_lull(battle: Battle, attacker: Mon, defender: Mon) -> None:
    inflict_status(battle, defender, (Cond.POISON, Cond.PARALYSIS, Cond.SLEEP)[draw(battle, 3)], attacker)


@on(Event.SECONDARY_HIT, Move.ALLURING_VOICE)
def confuse_if_boosted(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if defender.stats_raised_this_turn:
        add_volatile(battle, defender, Cond.CONFUSION, attacker, move.id)


@on(Event.SECONDARY_HIT, Move.BURNING_JEALOUSY)
def burn_if_boosted(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if defender.stats_raised_this_turn:
        inflict_status(battle, defender, Cond.BURN, attacker, move.id)


says(Event.START, Cond.LEECH_SEED, Line.START, titled(Cond.LEECH_SEED))


@on(Event.TRY_IMMUNITY, Move.LEECH_SEED)
def spare_grass(battle: Battle, defender: Mon) -> int:
    return ok_if(not has_type(battle, defender, Type.GRASS))


@on(Event.HIT, Move.SAPPY_SEED)
def plant_seed(battle: Battle, attacker: Mon, defender: Mon) -> None:
    if not has_type(battle, defender, Type.GRASS):
        add_volatile(battle, defender, Cond.LEECH_SEED, attacker)


@on(Event.RESIDUAL, Cond.LEECH_SEED)
def leech(battle: Battle, holder: Mon, state: EffectState) -> None:
    receiver = at_place(battle, state.source_place)
    if receiver.hp and (drained := hurt(battle, holder, base_max_hp(battle, holder) // 8, receiver)):
        heal(battle, receiver, drained, holder)


says(Event.START, Cond.SALT_CURE, Line.START)
says(Event.END, Cond.SALT_CURE, Line.END)


@on(Event.RESIDUAL, {Cond.SALT_CURE: 8})
def corrode(battle: Battle, holder: Mon, parts: Setting) -> None:
    vulnerable = has_type(battle, holder, Type.WATER) or has_type(battle, holder, Type.STEEL)
    hurt(battle, holder, base_max_hp(battle, holder) // (parts // 2 if vulnerable else parts))


says(Event.START, Cond.SYRUP_BOMB, Line.START)
says(Event.END, Cond.SYRUP_BOMB, Line.END, silent=True)


@on(Event.RESIDUAL, Cond.SYRUP_BOMB)
def stick_fast(battle: Battle, holder: Mon, state: EffectState) -> None:
    boost(battle, holder, stages(Stat.SPE, -1), source_of(battle, state))


@on(Event.START, Cond.TAR_SHOT)
def coat_in_tar(battle: Battle, holder: Mon, this: int) -> int | None:
    if holder.terastallized:
        return FAILED
    log(battle, Line.START, holder, this)


@on(Event.EFFECTIVENESS, Cond.TAR_SHOT)
def catch_fire(battle: Battle, holder: Mon, move: MoveData, steps: int) -> int | None:
    if move.type == Type.FIRE and battle.defending_type == types_of(battle, holder) & TYPE_MASK:
        return steps + 1


@on(Event.TRY_HIT, Move.YAWN)
def need_wakeful_target(battle: Battle, defender: Mon) -> int:
    return ok_if(not defender.status and can_suffer(battle, defender, Cond.SLEEP))


@on(Event.START, Cond.YAWN, Cond.OCTOLOCK)
def name_the_culprit(battle: Battle, holder: Mon, this: int, source: Mon) -> None:
    log(battle, Line.START, holder, titled(this), of(source))


@on(Event.END, Cond.YAWN)
def nod_off(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    log(battle, Line.END, holder, titled(this), Word.SILENT)
    inflict_status(battle, holder, Cond.SLEEP, source_of(battle, state))


@on(Event.START, Cond.NIGHTMARE)
def haunt_dreams(battle: Battle, holder: Mon, this: int) -> int | None:
    if not is_asleep(battle, holder):
        return FAILED
    log(battle, Line.START, holder, this)


@on(Event.TRY_HIT, Move.PSYCHO_SHIFT)
def offer_own_status(move: MoveData, attacker: Mon) -> int:
    move.hit_effect.condition = attacker.status
    return ok_if(attacker.status != 0)


@on(Event.SELF_HIT, Move.PSYCHO_SHIFT)
def be_rid_of_status(battle: Battle, attacker: Mon) -> None:
    cure_status(battle, attacker)


@on((Event.HIT, Event.AFTER_SUB_DAMAGE), Move.FLAME_BURST)
def splash_partner(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    for partner in members(battle, adjacent_allies(battle, defender)):
        hurt(battle, partner, base_max_hp(battle, partner) // 16, attacker, move.own_condition)


says(Event.START, Cond.EMBARGO, Line.START)
says(Event.END, Cond.EMBARGO, Line.END)
says(Event.START, Cond.POWDER, Line.SINGLETURN)


@on(Event.TRY_MOVE, Cond.POWDER)
def ignite_powder(battle: Battle, holder: Mon, move: MoveData, defender: Mon) -> int | None:
    if move.type == Type.FIRE:
        log_activation(battle, holder)
        hurt(battle, holder, (holder.max_hp + 2) // 4, defender)
        still_move(battle)
        return FAILED


says(Event.START, Cond.FORESIGHT, Line.START)
says(Event.START, Cond.MIRACLE_EYE, Line.START)


@on(
    Event.TRY_HIT,
    {Move.FORESIGHT: Cond.MIRACLE_EYE, Move.ODOR_SLEUTH: Cond.MIRACLE_EYE, Move.MIRACLE_EYE: Cond.FORESIGHT},
)
def need_unidentified_target(battle: Battle, defender: Mon, rival: Setting) -> int:
    return ok_if(not has_volatile(battle, defender, rival))


@on(Event.NEGATE_IMMUNITY, {Cond.FORESIGHT: Type.GHOST, Cond.MIRACLE_EYE: Type.DARK})
def expose(battle: Battle, holder: Mon, attacking: int, exposed: Setting) -> int | None:
    if DEX.immune_types[attacking] >> exposed & 1 and has_type(battle, holder, exposed):
        return FAILED


@on(Event.MODIFY_BOOST, Cond.FORESIGHT, Cond.MIRACLE_EYE)
def see_through_evasion(holder: Mon, stat: int) -> int | None:
    return FAILED if stat == Stat.EVASION and holder.boosts[stat] > 0 else None
