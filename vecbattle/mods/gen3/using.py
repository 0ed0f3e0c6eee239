"""Using a move. It goes to its targets one at a time, with every check made anew for each."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.layout import MoveData, Target
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.field.targets import all_targets, random_target
from vecbattle.engine.moves.hit_checks import log_spread
from vecbattle.engine.moves.hit_loop import is_sheer_forced
from vecbattle.engine.moves.using import activate, begin_move, feel_pressure, lack_target, use_move
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.health import knock_out
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.gimmicks import is_powered
from vecbattle.engine.state.groups import after_first, are_adjacent, joined, member, members
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, UNSET, ok_if, worked
from vecbattle.engine.state.records import Line, Token, Word, token, who
from vecbattle.jit import compiled, inlined, replaces, stage
from vecbattle.mods.gen3.hit_checks import try_move_hit


@inlined
def _is_lost(user: Mon, move: MoveData, target: Mon) -> bool:
    aimed_nearby = move.target in (Target.NORMAL, Target.RANDOM_NORMAL, Target.ADJACENT_FOE, Target.ADJACENT_ALLY)
    return not move.future_move and (not target.id or (aimed_nearby and not are_adjacent(target, user)))


@inlined
def _reach_each(battle: Battle, move: MoveData, user: Mon, targets: int) -> bool:
    move.spread, reached = after_first(targets) != 0, 0
    for target in members(battle, targets):
        if try_move_hit(battle, move, user, target):
            reached = joined(reached, target)
    if move.spread:
        log_spread(battle, reached)
    return reached != 0


@stage
@inlined
def boost_after_move(battle: Battle, move: MoveData, user: Mon) -> None:
    boost(battle, user, move.stages_after, user, move.id, by_self=True)


@inlined
def _carry_out(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    origin = token(Token.FROM_NAME, move.cause) if move.cause else 0
    log(battle, Line.MOVE, user, move.id, who(target) or Word.NULL, origin)
    if not target.id:
        return worked(lack_target(battle, user))
    targets = all_targets(battle, move, user, target)
    if move.cause in (0, Cond.PURSUIT):
        feel_pressure(battle, move, user, targets, move.id)
    if not worked(move_event(battle, move, Event.TRY_MOVE, user, target)):
        return False
    if not worked(run_event(battle, Event.TRY_MOVE, user, target, move.id)):
        return False
    move_event(battle, move, Event.USE_MOVE_MESSAGE, user, target)
    if move.faints_always:
        knock_out(battle, user, user, move.id)
    if move.target >= Target.ALL:
        targets = target.id
    elif move.target not in (Target.ALL_ADJACENT, Target.ALL_ADJACENT_FOES):
        target = member(battle, targets, 0)
        targets = 0 if _is_lost(user, move, target) else target.id
    if not targets:
        return worked(lack_target(battle, user))
    if not _reach_each(battle, move, user, targets):
        move_event(battle, move, Event.MOVE_FAIL, user, target)
        return False
    if move.stages_after and not user.fainted:
        boost_after_move(battle, move, user)
    if not is_sheer_forced(battle, move, user):
        move_event(battle, move, Event.AFTER_MOVE_SECONDARY_SELF, user, target)
        run_event(battle, Event.AFTER_MOVE_SECONDARY_SELF, user, target, move.id)
    return True


@inlined
def _shape_and_use(battle: Battle, move: MoveData, user: Mon, target: Mon, aimed: bool) -> bool:
    """Nothing is asked to change the move's type or its target, but as a part of changing the move."""
    usual_target = move.target
    if not aimed:
        target = random_target(battle, user, usual_target)
    if usual_target in (Target.SELF, Target.ALLIES):
        target = user
    move.cause = move.cause or battle.effect
    move.ignore_ability = move.ignore_ability and not move.cause
    activate(battle, move, user, target)
    move_event(battle, move, Event.MODIFY_MOVE, user, target)
    if move.target != usual_target:
        target = random_target(battle, user, move.target)
    usable = run_event(battle, Event.MODIFY_MOVE, user, target, move.id) != FAILED
    user.last_type_used = move.type
    if move.target != usual_target or not usable:
        target = random_target(battle, user, move.target if usable else Target.NONE)
    return usable and not user.fainted and _carry_out(battle, move, user, target)


@compiled(cold=True)
def _without_z_power(battle: Battle, powered: MoveData) -> MoveData:
    move = begin_move(battle, powered.base_move or powered.id)
    move.priority, move.cause = powered.priority, 0 if powered.cause == move.id else powered.cause
    return move


@replaces(use_move)
@compiled
def use_on_each_target(battle: Battle, move: MoveData, user: Mon, target: Mon, aimed: bool) -> bool:
    user.move_result = UNSET
    succeeded = _shape_and_use(
        battle, _without_z_power(battle, move) if is_powered(move) else move, user, target, aimed
    )
    if user.move_result == UNSET:
        user.move_result = ok_if(succeeded)
    return succeeded
