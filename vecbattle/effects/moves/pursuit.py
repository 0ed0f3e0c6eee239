"""Pursuit."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import ALWAYS_HITS, MoveData
from vecbattle.effects.moves.restrictions import restricted_move
from vecbattle.effects.registry import on
from vecbattle.engine.field.targets import loc_of
from vecbattle.engine.gimmicks.mega import mega_evolve
from vecbattle.engine.gimmicks.terastal import terastallize
from vecbattle.engine.moves.using import run_move
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.queue import cancel_move, remove_at, will_move
from vecbattle.engine.state.battle import Act, Action, Battle, EffectState, Mon
from vecbattle.engine.state.groups import are_adjacent
from vecbattle.engine.state.queries import source_of, volatile
from vecbattle.jit import compiled, inlined, local


@inlined
def is_leaving(mon: Mon) -> bool:
    return mon.being_called_back or mon.switch_flag != 0


@on(Event.BASE_POWER_CALLBACK, Move.PURSUIT)
def double_on_leaver(defender: Mon, power: int) -> int:
    return 2 * power if is_leaving(defender) else power


@on(Event.MODIFY_MOVE, Move.PURSUIT)
def never_lose_leaver(move: MoveData, defender: Mon) -> None:
    if is_leaving(defender):
        move.accuracy, move.tracks_target = ALWAYS_HITS, True


@compiled
def transform_early(battle: Battle, mon: Mon) -> None:
    """A Pokémon that moves before its turn first takes the new form that its player chose."""
    for index in range(battle.queue_length):
        kind = battle.queue[index].kind
        if battle.queue[index].mon == mon.id and kind in (Act.MEGA_EVOLVE, Act.TERASTALLIZE):
            remove_at(battle, index)
            if kind == Act.MEGA_EVOLVE:
                mega_evolve(battle, mon)
            else:
                terastallize(battle, mon)
            return


@compiled
def strike_leaver(battle: Battle, pursuer: Mon, leaver: Mon, cause: int) -> None:
    action = local(Action)
    action.move, action.cause, action.target_loc = Move.PURSUIT, cause, loc_of(pursuer, leaver)
    run_move(battle, action, pursuer)


@compiled
def can_pursue(battle: Battle, pursuer: Mon, leaver: Mon) -> bool:
    free = restricted_move(volatile(battle, pursuer, Cond.ENCORE)) in (0, Move.PURSUIT)
    return free and are_adjacent(pursuer, leaver) and pursuer.hp > 0 and will_move(battle, pursuer)


@on(Event.BEFORE_SWITCH_OUT, Cond.PURSUIT, scope=Scope.FOE)
def pursue(battle: Battle, state: EffectState, target: Mon) -> None:
    pursuer = source_of(battle, state)
    if can_pursue(battle, pursuer, target):
        cancel_move(battle, pursuer)
        transform_early(battle, pursuer)
        remove_volatile(battle, target, Cond.DESTINY_BOND)
        strike_leaver(battle, pursuer, target, Move.PURSUIT)
