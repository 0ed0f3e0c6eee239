"""Using a move, from the moment it is the Pokémon's turn."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Move
from vecbattle.dex.layout import MoveData, Target
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.field.targets import find_target, random_target
from vecbattle.engine.moves.using import activate, begin_move, deactivate, locked_move, run_move, use_move
from vecbattle.engine.pokemon.conditions import spend_pp
from vecbattle.engine.state.battle import NOBODY, Action, Battle, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, worked
from vecbattle.engine.state.records import Line, Token, Word, token, who
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen2.hit_checks import try_move_hit
from vecbattle.mods.gen2.memory import active_foe, memory_of
from vecbattle.mods.gen2.turns import continued_move

# Mirror Move, Encore, Disable, Spite and Counter all find no last move after one of these.
_FORGOTTEN_MOVES = (Move.METRONOME, Move.MIMIC, Move.MIRROR_MOVE, Move.SKETCH, Move.SLEEP_TALK, Move.TRANSFORM)


@inlined
def _gets_to_move(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if memory_of(battle, user).has_moved:
        return False
    if not worked(run_event(battle, Event.BEFORE_MOVE, user, target, move.id)):
        run_event(battle, Event.MOVE_ABORTED, user, target, move.id)
        deactivate(battle, True)
        run_event(battle, Event.AFTER_MOVE_SELF, user, target, move.id)
        return False
    if move_event(battle, move, Event.BEFORE_MOVE_CALLBACK, user, target) == FAILED:
        return False
    if locked_move(battle, user) or continued_move(battle, user, False):
        return True
    if spend_pp(user, move.id, 1) or move.id == Move.STRUGGLE:
        return True
    log(battle, Line.CANT, user, Word.NOPP, move.id)
    return False


@replaces(run_move)
@compiled
def run_move_and_suffer(battle: Battle, action: Action, user: Mon) -> None:
    """Poison, burns, Leech Seed, Nightmare and Curse act right after the move, unless it knocked the foe out."""
    move = begin_move(battle, action.move)
    target = find_target(battle, user, move, action.target_loc)
    if move.id != Move.STRUGGLE and not action.cause:
        forced = run_event(battle, Event.OVERRIDE_ACTION, user, target, move.id)
        if forced > 0:
            move, target = begin_move(battle, forced), NOBODY
    if not target.id:
        target = random_target(battle, user, move.target)
    activate(battle, move, user, target)
    if not _gets_to_move(battle, move, user, target):
        deactivate(battle, True)
        return
    memory = memory_of(battle, user)
    user.last_move = 0 if move.id in _FORGOTTEN_MOVES else move.id
    memory.encore_move, memory.has_moved, move.cause = user.last_move, True, action.cause
    use_move(battle, move, user, target, True)
    move_event(battle, move, Event.AFTER_MOVE, user, target)
    if not move.self_switch and active_foe(battle, user).hp:
        run_event(battle, Event.AFTER_MOVE_SELF, user, target, move.id)


@replaces(use_move)
@compiled
def use_on_one_target(battle: Battle, move: MoveData, user: Mon, target: Mon, aimed: bool) -> bool:
    usual_target = move.target
    if usual_target in (Target.SELF, Target.ALLIES):
        target = user
    elif not aimed:
        target = random_target(battle, user, usual_target)
    activate(battle, move, user, target)
    move_event(battle, move, Event.MODIFY_MOVE, user, target)
    if move.target != usual_target:
        target = random_target(battle, user, move.target)
    usable = run_event(battle, Event.MODIFY_MOVE, user, target, move.id) != FAILED
    user.last_type_used = move.type
    if not usable or user.fainted:
        return False
    log(
        battle,
        Line.MOVE,
        user,
        move.id,
        who(target) or Word.NULL,
        token(Token.FROM_NAME, move.cause) if move.cause else 0,
    )
    if not worked(move_event(battle, move, Event.TRY_MOVE, user, target)) or not worked(
        run_event(battle, Event.TRY_MOVE, user, target, move.id)
    ):
        return False
    move_event(battle, move, Event.USE_MOVE_MESSAGE, user, target)
    if not try_move_hit(battle, move, user, target):
        move_event(battle, move, Event.MOVE_FAIL, user, target)
        return False
    move_event(battle, move, Event.AFTER_MOVE_SECONDARY_SELF, user, target)
    run_event(battle, Event.AFTER_MOVE_SECONDARY_SELF, user, target, move.id)
    return True
