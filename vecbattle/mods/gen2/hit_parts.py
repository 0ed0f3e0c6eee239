"""The parts of a hit that Gens 1 and 2 share."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.moves.hit import healing_share
from vecbattle.engine.pokemon.health import heal, restore_hp
from vecbattle.engine.pokemon.types import is_affected_by
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.log import log, tag_move
from vecbattle.engine.state.outcomes import FAILED, worked
from vecbattle.engine.state.records import Line, Word, health
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import compiled, inlined


@inlined
def log_miss(battle: Battle, user: Mon) -> None:
    tag_move(battle, Word.MISS)
    log(battle, Line.MISS, user)


@inlined
def is_allowed(battle: Battle, target: Mon, answer: int) -> bool:
    """Here it is the target, and not the user, that a failure names."""
    if answer == FAILED:
        log(battle, Line.FAIL, target)
    return worked(answer)


@inlined
def can_reach(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    """Whether the target is neither out of reach nor immune by type."""
    if run_event(battle, Event.INVULNERABILITY, target, user, move.id) == FAILED:
        log_miss(battle, user)
        return False
    return is_affected_by(battle, target, move, True)


@inlined
def is_susceptible(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    immune = move_event(battle, move, Event.TRY_IMMUNITY, target, user) == FAILED
    if immune:
        log(battle, Line.IMMUNE, target)
    return not immune


@compiled
def planned_hits(battle: Battle, move: MoveData) -> int:
    if move.min_hits == move.max_hits:
        return move.min_hits
    if move.max_hits == 5:
        return MECHANICS.hit_counts[draw(battle, len(MECHANICS.hit_counts), DrawKind.HIT_COUNT)]
    return move.min_hits + draw(battle, move.max_hits - move.min_hits + 1, DrawKind.HIT_COUNT)


@inlined
def drain(battle: Battle, move: MoveData, user: Mon, target: Mon, dealt: int) -> int:
    """Gives the HP that the move drains, whether or not the user has room for it."""
    amount = max(1, healing_share(dealt, move.drain_percent))
    heal(battle, user, amount, target, Cond.DRAIN)
    return amount


@inlined
def has_recoil(move: MoveData) -> bool:
    return move.recoil_parts != 0 or move.mind_blown_recoil or move.id == Move.CHLOROBLAST


@compiled
def restore_target(battle: Battle, target: Mon, amount: int) -> bool:
    """For a move whose data says that it heals. No effect has a say."""
    healed = restore_hp(target, amount) > 0
    if healed:
        log(battle, Line.HEAL, target, health(target))
    else:
        log(battle, Line.FAIL, target)
    return healed
