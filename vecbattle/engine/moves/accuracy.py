"""Whether a move lands."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, Category, MoveData, Target
from vecbattle.dex.stages import stages
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.items import use_item
from vecbattle.engine.pokemon.stats import counted_stage
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.log import log, tag_move
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import has_volatile, is_move, is_semi_invulnerable
from vecbattle.engine.state.records import Line, Word, who
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, inlined, stage


@inlined
def _never_misses(battle: Battle, move: MoveData, user: Mon) -> bool:
    return MECHANICS.toxic_never_misses and move.id == Move.TOXIC and has_type(battle, user, Type.POISON)


@inlined
def _miss(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    if move.smart_target:
        move.smart_target = False
        return
    if not move.spread:
        tag_move(battle, Word.MISS)
    log(battle, Line.MISS, user, who(target))


@stage
@inlined
def is_within_reach(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if move.id == Move.HELPING_HAND:
        return True
    if not has_volatile(battle, target, Cond.COMMANDING):
        if (
            _never_misses(battle, move, user)
            or run_event(battle, Event.INVULNERABILITY, target, user, move.id) != FAILED
        ):
            return True
    _miss(battle, move, user, target)
    return False


@compiled(cold=True)
def _knockout_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    if is_semi_invulnerable(battle, target):
        return move.accuracy
    freezing = MECHANICS.sheer_cold_favours_ice and move.id == Move.SHEER_COLD
    if user.level < target.level or is_dynamaxed(battle, target) or (freezing and has_type(battle, target, Type.ICE)):
        log(battle, Line.IMMUNE, target, Word.OHKO)
        return FAILED
    return (20 if freezing and not has_type(battle, user, Type.ICE) else 30) + user.level - target.level


@inlined
def _accuracy_stage(battle: Battle, user: Mon) -> int:
    return counted_stage(battle, user, Stat.ACCURACY, user.boosts[Stat.ACCURACY])


@inlined
def _evasion_stage(battle: Battle, move: MoveData, target: Mon) -> int:
    return 0 if move.ignore_evasion else counted_stage(battle, target, Stat.EVASION, target.boosts[Stat.EVASION])


@inlined
def _staged_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    accuracy = run_event(battle, Event.MODIFY_ACCURACY, target, user, move.id, move.accuracy)
    if accuracy == ALWAYS_HITS:
        return accuracy
    stage = _accuracy_stage(battle, user)
    stage = max(-6, min(6, stage - _evasion_stage(battle, move, target)))
    if not stage:
        return accuracy
    return accuracy * (3 + stage) // 3 if stage > 0 else accuracy * 3 // (3 - stage)


@stage
@inlined
def passes_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    battle.active_target = target.id
    accuracy = (
        _knockout_accuracy(battle, move, user, target) if move.ohko else _staged_accuracy(battle, move, user, target)
    )
    if accuracy == FAILED:
        return False
    on_self = move.target == Target.SELF and move.category == Category.STATUS
    if (on_self and not is_semi_invulnerable(battle, target)) or _never_misses(battle, move, user):
        return True
    accuracy = run_event(battle, Event.ACCURACY, target, user, move.id, accuracy)
    if accuracy == ALWAYS_HITS or chance(battle, accuracy, 100, DrawKind.ACCURACY):
        return True
    _miss(battle, move, user, target)
    if not move.ohko and has_item(battle, user, Item.BLUNDER_POLICY) and use_item(battle, user):
        # The change has a source only inside a calling move, which Flower Veil notices when Contrary makes it a drop.
        boost(battle, user, stages(Stat.SPE, 2), user if is_move(battle.effect) else NOBODY)
    return False


@inlined
def _times_stage(accuracy: float, stage: int) -> float:
    return accuracy * ((3 + stage) / 3) if stage > 0 else accuracy / ((3 - stage) / 3)


@inlined
def unrounded_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> float:
    """With each of the two stages applied in turn."""
    exact = _times_stage(float(move.accuracy), _accuracy_stage(battle, user))
    return _times_stage(exact, -_evasion_stage(battle, move, target))


@stage
@compiled(cold=True)
def hits_again(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    """For moves that check each hit. Showdown works this one in floats, and modifies only a whole number."""
    accuracy, whole = move.accuracy, True
    if accuracy != ALWAYS_HITS:
        exact = unrounded_accuracy(battle, move, user, target)
        whole = float(int(exact)) == exact
        accuracy = int(exact) if whole else int(exact) + 1
    result = run_event(battle, Event.MODIFY_ACCURACY, target, user, move.id, accuracy)
    result = run_event(battle, Event.ACCURACY, target, user, move.id, result)
    return result == ALWAYS_HITS or chance(battle, result if whole else accuracy, 100, DrawKind.ACCURACY)
