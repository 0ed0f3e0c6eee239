"""The four terrains."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Item, Move, Type
from vecbattle.dex.layout import MoveData
from vecbattle.effects.common import credit, credit_holder, extended_by, is_plain_move, log_activation, says
from vecbattle.effects.registry import X1_3, Setting, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.types import is_grounded
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import aims_at_status, is_semi_invulnerable
from vecbattle.engine.state.records import Line, titled
from vecbattle.jit import compiled, inlined

_TERRAINS = (Cond.ELECTRIC_TERRAIN, Cond.GRASSY_TERRAIN, Cond.MISTY_TERRAIN, Cond.PSYCHIC_TERRAIN)

extended_by(Item.TERRAIN_EXTENDER, *_TERRAINS)
for _terrain in _TERRAINS:
    says(Event.FIELD_END, _terrain, Line.FIELDEND, _terrain if _terrain == Cond.MISTY_TERRAIN else titled(_terrain))


@compiled
def terrain_type(terrain: int) -> int:
    if terrain in (Cond.ELECTRIC_TERRAIN, Cond.GRASSY_TERRAIN):
        return Type.ELECTRIC if terrain == Cond.ELECTRIC_TERRAIN else Type.GRASS
    return Type.FAIRY if terrain == Cond.MISTY_TERRAIN else Type.PSYCHIC if terrain else 0


@compiled
def touches_ground(battle: Battle, mon: Mon) -> bool:
    return is_grounded(battle, mon) and not is_semi_invulnerable(battle, mon)


@on(Event.FIELD_START, *_TERRAINS)
def terrain_begins(battle: Battle, this: int, source: Mon, cause: int) -> None:
    log(battle, Line.FIELDSTART, NOBODY, titled(this), credit(cause), credit_holder(cause, source))


@on(Event.BASE_POWER, Cond.ELECTRIC_TERRAIN, Cond.PSYCHIC_TERRAIN)
def strengthen_own_type(battle: Battle, this: int, move: MoveData, attacker: Mon) -> None:
    if move.type == terrain_type(this) and touches_ground(battle, attacker):
        multiply(battle, X1_3)


@on(Event.SET_STATUS, Cond.ELECTRIC_TERRAIN)
def keep_awake(battle: Battle, move: MoveData, target: Mon, cause: int, status: int) -> int | None:
    if status == Cond.SLEEP and touches_ground(battle, target):
        if cause == Cond.YAWN or is_plain_move(move):
            log_activation(battle, target)
        return FAILED


@on(Event.TRY_ADD_VOLATILE, {Cond.ELECTRIC_TERRAIN: Cond.YAWN, Cond.MISTY_TERRAIN: Cond.CONFUSION})
def ward_off(battle: Battle, move: MoveData, target: Mon, condition: int, warded: Setting) -> int | None:
    if condition == warded and touches_ground(battle, target):
        if warded == Cond.YAWN or is_plain_move(move):
            log_activation(battle, target)
        return BLOCKED


@inlined
def is_cushioned(battle: Battle, move: MoveData, defender: Mon) -> bool:
    return move.id in (Move.EARTHQUAKE, Move.BULLDOZE, Move.MAGNITUDE) and touches_ground(battle, defender)


@on(Event.BASE_POWER, Cond.GRASSY_TERRAIN)
def cushion_and_nourish(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if is_cushioned(battle, move, defender):
        multiply(battle, 0.5)
    elif move.type == Type.GRASS and is_grounded(battle, attacker):
        multiply(battle, X1_3)


@on(Event.RESIDUAL, Cond.GRASSY_TERRAIN)
def graze(battle: Battle, holder: Mon) -> None:
    if touches_ground(battle, holder):
        heal(battle, holder, base_max_hp(battle, holder) // 16, holder)


@on(Event.SET_STATUS, Cond.MISTY_TERRAIN)
def keep_healthy(battle: Battle, target: Mon, cause: int) -> int | None:
    if touches_ground(battle, target):
        if cause == Cond.YAWN or aims_at_status(battle, cause):
            log_activation(battle, target)
        return FAILED


@on(Event.BASE_POWER, Cond.MISTY_TERRAIN)
def weaken_dragons(battle: Battle, move: MoveData, defender: Mon) -> None:
    if move.type == Type.DRAGON and touches_ground(battle, defender):
        multiply(battle, 0.5)


@on(Event.TRY_HIT, Cond.PSYCHIC_TERRAIN)
def stop_priority(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    if move.priority > 0 and not is_ally(attacker, defender) and touches_ground(battle, defender):
        log_activation(battle, defender)
        return BLOCKED
