"""Using a move, from the moment it is the Pokémon's turn."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Move
from vecbattle.dex.layout import MoveData
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.field.targets import find_target, random_target
from vecbattle.engine.moves.using import activate, begin_move, deactivate, locked_move, run_move, use_move
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import spend_pp
from vecbattle.engine.state.battle import NOBODY, Action, Battle, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, worked
from vecbattle.engine.state.records import Line, Word
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen2.memory import active_foe, memory_of
from vecbattle.mods.gen2.turns import continued_move
from vecbattle.mods.gen3.using import boost_after_move

# Mirror Move, Encore, Disable, Spite and Counter all find no last move after one of these.
_FORGOTTEN_MOVES = (Move.METRONOME, Move.MIMIC, Move.MIRROR_MOVE, Move.SKETCH, Move.SLEEP_TALK, Move.TRANSFORM)


@replaces(boost_after_move)
@inlined
def boost_aloud(battle: Battle, move: MoveData, user: Mon) -> None:
    """Even a change of 0 stages is reported."""
    boost(battle, user, move.stages_after, user, move.id)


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
