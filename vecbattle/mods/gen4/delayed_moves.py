"""Moves that strike some turns after they are chosen."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation
from vecbattle.effects.moves.bide import begin_unleashing, last_attacker, stored_damage
from vecbattle.effects.moves.sequences import set_foreseen_damage
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.field.conditions import add_slot_condition
from vecbattle.engine.field.targets import random_target
from vecbattle.engine.moves.hit import DAMAGE_LIMIT
from vecbattle.engine.moves.hit_checks import try_hit_field
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import find_condition, slot_conditions
from vecbattle.engine.state.records import Line, titled
from vecbattle.jit import inlined, stage
from vecbattle.mods.gen4.damage import typeless_damage


@on(Event.TRY, Move.FUTURE_SIGHT, Move.DOOM_DESIRE)
def foresee_damage(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int:
    if add_slot_condition(battle, defender, Cond.FUTURE_MOVE, attacker, this) == FAILED:
        return FAILED
    state = battle.conditions[find_condition(battle, slot_conditions(battle, defender), Cond.FUTURE_MOVE)]
    damage = typeless_damage(battle, attacker, defender, DEX.moves[this].power, DEX.moves[this].category, True)
    set_foreseen_damage(state, min(DAMAGE_LIMIT, damage))
    state.duration = 3
    log(battle, Line.START, attacker, this)
    return BLOCKED


@on(Event.AFTER_SET_STATUS, Cond.BIDE)
def stop_biding(battle: Battle, holder: Mon, this: int, status: int) -> None:
    if status in (Cond.SLEEP, Cond.FREEZE):
        remove_volatile(battle, holder, this)


@stage
@inlined
def unleash_bide(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    move.ignored_immunities = 1 << move.type
    try_hit_field(battle, move, user, target.id)


@on(Event.BEFORE_MOVE, Cond.BIDE)
def wait_or_unleash(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    if state.duration != 1:
        log_activation(battle, holder)
        return None
    log(battle, Line.END, holder, titled(this))
    if not stored_damage(state):
        log(battle, Line.FAIL, holder)
        return FAILED
    target = last_attacker(battle, state)
    if not target.is_active:
        target = random_target(battle, holder, Target.NORMAL)
    unleash_bide(battle, begin_unleashing(battle, state), holder, target)
    remove_volatile(battle, holder, this)
    return FAILED


as_inherited(Event.END, Cond.FUTURE_MOVE, because="Life Orb costs nothing, as it no longer answers the event")
