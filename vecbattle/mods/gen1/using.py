"""Using a move, from the moment it is the Pokémon's turn."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Type
from vecbattle.dex.layout import Category, MoveData, Target
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.field.targets import find_target, random_target
from vecbattle.engine.moves.using import activate, begin_move, deactivate, locked_move, run_move, use_move
from vecbattle.engine.state.battle import Action, Battle, Mon
from vecbattle.engine.state.log import log, tag_move
from vecbattle.engine.state.outcomes import FAILED, worked
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.state.records import Line, Token, Word, token, who
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen1.hit_checks import try_to_hit
from vecbattle.mods.gen1.selection import CANNOT_MOVE, spend_selected_pp
from vecbattle.mods.gen1.sequences import build_rage
from vecbattle.mods.gen1.substitute import forget_broken_substitute
from vecbattle.mods.gen2.formula import self_destructs
from vecbattle.mods.gen2.memory import active_foe, memory_of
from vecbattle.mods.gen2.turns import continued_move

TWO_TURN_MOVES = (Move.DIG, Move.FLY, Move.RAZOR_WIND, Move.SKULL_BASH, Move.SKY_ATTACK, Move.SOLAR_BEAM)
# Every other move sets the last damage dealt back to 0.
_KEEP_LAST_DAMAGE = (
    Move.CONFUSE_RAY, Move.CONVERSION, Move.COUNTER, Move.FOCUS_ENERGY, Move.GLARE, Move.HAZE, Move.LEECH_SEED,
    Move.LIGHT_SCREEN, Move.MIMIC, Move.MIST, Move.POISON_GAS, Move.POISON_POWDER, Move.RECOVER, Move.REFLECT,
    Move.REST, Move.SOFT_BOILED, Move.SPLASH, Move.STUN_SPORE, Move.SUBSTITUTE, Move.SUPERSONIC, Move.TELEPORT,
    Move.THUNDER_WAVE, Move.TOXIC, Move.TRANSFORM,
)  # fmt: skip


@inlined
def can_be_mirrored(mon: Mon) -> bool:
    return mon.last_move not in (0, Move.MIRROR_MOVE)


@inlined
def _starts_charging(battle: Battle, move: MoveData, user: Mon) -> bool:
    return move.id in TWO_TURN_MOVES and not has_volatile(battle, user, Cond.TWO_TURN_MOVE)


@inlined
def _carry_out(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    log(
        battle,
        Line.MOVE,
        user,
        move.id,
        who(target) or Word.NULL,
        token(Token.FROM_NAME, move.cause) if move.cause else 0,
    )
    if not (
        worked(move_event(battle, move, Event.TRY, user, target))
        and worked(move_event(battle, move, Event.TRY_MOVE, user, target))
        and worked(run_event(battle, Event.TRY_MOVE, user, target, move.id))
    ):
        return
    if not target.id or target.fainted:
        tag_move(battle, Word.NOTARGET)
        log(battle, Line.NOTARGET)
        return
    if move.id not in _KEEP_LAST_DAMAGE:
        battle.early.last_damage = 0
    succeeded = try_to_hit(battle, move, user, target)
    if (self_destructs(move) or move.id == Move.DISABLE) and has_volatile(battle, target, Cond.RAGE):
        build_rage(battle, target, user)
    if succeeded:
        move_event(battle, move, Event.AFTER_MOVE_SECONDARY_SELF, user, target)
        run_event(battle, Event.AFTER_MOVE_SECONDARY_SELF, user, target, move.id)
    else:
        move_event(battle, move, Event.MOVE_FAIL, user, target)


@inlined
def _modify(battle: Battle, move: MoveData, user: Mon, target: Mon, called: bool) -> Mon:
    """Gives the target, which only a called move seeks again."""
    usual_target = move.target
    target = user if usual_target == Target.SELF else target
    move_event(battle, move, Event.MODIFY_MOVE, user, target)
    run_event(battle, Event.MODIFY_MOVE, user, target, move.id)
    return random_target(battle, user, move.target) if called and move.target != usual_target else target


@compiled(cold=True)
def _refund_pp(battle: Battle, move: MoveData, user: Mon) -> None:
    """For a move that Metronome or Mirror Move calls. After Transform, the PP goes to the user's own move."""
    if move.id in TWO_TURN_MOVES:
        spend_selected_pp(battle, user, -1)
    own = user.own_moves[memory_of(battle, user).selected_slot]
    if user.transformed and own.move:
        own.pp = (own.pp + 1) % 64


@replaces(use_move)
@compiled
def use_and_suffer(battle: Battle, move: MoveData, user: Mon, target: Mon, aimed: bool) -> bool:
    """Poison, burns and Leech Seed act right after the move, unless it knocked its target out."""
    cause, memory = move.cause or battle.effect, memory_of(battle, user)
    called = move.cause not in (0, move.id)
    if cause in (Move.METRONOME, Move.MIRROR_MOVE):
        _refund_pp(battle, move, user)
    target = _modify(battle, move, user, target if aimed else random_target(battle, user, move.target), called)
    memory.counterable = move.type in (Type.NORMAL, Type.FIGHTING) and move.power > 0
    if not _starts_charging(battle, move, user):
        user.last_move, user.last_type_used, memory.has_moved = move.id, move.type, True
    # Showdown modifies every move twice, and for a called move it starts again from a fresh copy.
    if called:
        move = begin_move(battle, move.id)
    move.cause = cause
    activate(battle, move, user, target)
    aim = _modify(battle, move, user, target, called)
    if not user.fainted:
        _carry_out(battle, move, user, aim)
    # A move that called another has been through this with it.
    if move.id != Move.METRONOME and not (move.id == Move.MIRROR_MOVE and can_be_mirrored(active_foe(battle, user))):
        run_event(battle, Event.AFTER_MOVE, user, target, move.id)
        if target.hp or not target.id:
            run_event(battle, Event.AFTER_MOVE_SELF, user, target, move.id)
    return True


@compiled(cold=True)
def _begin_blank_move(battle: Battle) -> MoveData:
    """What a side uses if it is thawed before it has ever selected a move. It looks like Fissure."""
    move = begin_move(battle, Move.FISSURE)
    move.power, move.type, move.category, move.ohko, move.protect = 102, Type.UNKNOWN, Category.SPECIAL, False, False
    return move


@inlined
def _gets_to_move(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if move.id == CANNOT_MOVE:
        return False
    forget_broken_substitute(battle, target)
    activate(battle, move, user, target)
    return (
        not memory_of(battle, user).has_moved
        and worked(run_event(battle, Event.BEFORE_MOVE, user, target, move.id))
        and move_event(battle, move, Event.BEFORE_MOVE_CALLBACK, user, target) != FAILED
    )


@replaces(run_move)
@compiled
def run_selected_move(battle: Battle, action: Action, user: Mon) -> None:
    move = begin_move(battle, action.move)
    target = find_target(battle, user, move, action.target_loc)
    if move.id != Move.STRUGGLE:
        forced = run_event(battle, Event.OVERRIDE_ACTION, user, target, move.id)
        if forced > 0:
            move = begin_move(battle, forced)
    if not _gets_to_move(battle, move, user, target):
        deactivate(battle, True)
        run_event(battle, Event.AFTER_MOVE_SELF, user, target, move.id)
        return
    move.cause = action.cause
    if move.id != Move.STRUGGLE:
        locked = locked_move(battle, user) or continued_move(battle, user, False)
        if locked:
            move.cause = move.id
        # A move that takes two turns is paid for on the second.
        if has_volatile(battle, user, Cond.TWO_TURN_MOVE) or not (locked or move.id in TWO_TURN_MOVES):
            spend_selected_pp(battle, user, 1)
    use_move(battle, move if move.id else _begin_blank_move(battle), user, target, True)
