"""Whether a move lands. Stages come before the other modifiers, and nothing is rounded."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item
from vecbattle.dex.layout import ALWAYS_HITS, Category, MoveData
from vecbattle.effects.common import multiplies
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import multiply, run_event
from vecbattle.engine.moves.accuracy import hits_again, is_within_reach, passes_accuracy, unrounded_accuracy
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.log import log, tag_move
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import is_semi_invulnerable
from vecbattle.engine.state.records import Line, Word, who
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.engine.state.suppression import weather
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen4.unrounded import multiply_unrounded, run_unrounded_event

_SURE = float(ALWAYS_HITS)


@inlined
def log_miss_of(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    if not move.spread:
        tag_move(battle, Word.MISS)
    log(battle, Line.MISS, user, who(target))


@replaces(is_within_reach)
@inlined
def can_reach(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    hidden = run_event(battle, Event.INVULNERABILITY, target, user, move.id) == FAILED
    if hidden:
        log_miss_of(battle, move, user, target)
    return not hidden


@inlined
def staged_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> float:
    return _SURE if move.accuracy == ALWAYS_HITS else unrounded_accuracy(battle, move, user, target)


@inlined
def modified_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon, accuracy: float) -> float:
    if not is_heard(battle, target, Event.MODIFY_ACCURACY) and user.is_active:
        return accuracy
    result = run_unrounded_event(battle, Event.MODIFY_ACCURACY, target, user, move.id, max(0.0, accuracy))
    return _SURE if accuracy == _SURE else result


@inlined
def draws_a_hit(battle: Battle, move: MoveData, user: Mon, target: Mon, accuracy: float) -> bool:
    percent = int(accuracy) + int(float(int(accuracy)) < accuracy)
    percent = run_event(battle, Event.ACCURACY, target, user, move.id, percent)
    return percent == ALWAYS_HITS or chance(battle, percent, 100, DrawKind.ACCURACY)


@compiled(cold=True)
def knockout_accuracy(battle: Battle, user: Mon, target: Mon, usual: float) -> float:
    """0 if the target is immune."""
    if is_semi_invulnerable(battle, target):
        return usual
    if user.level < target.level:
        log(battle, Line.IMMUNE, target, Word.OHKO)
        return 0.0
    return float(30 + user.level - target.level)


@replaces(hits_again)
@inlined
def lands(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    accuracy = modified_accuracy(battle, move, user, target, staged_accuracy(battle, move, user, target))
    return draws_a_hit(battle, move, user, target, accuracy)


@replaces(passes_accuracy)
@inlined
def lands_or_misses(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    battle.active_target = target.id
    if not move.ohko:
        landed = lands(battle, move, user, target)
    elif (accuracy := knockout_accuracy(battle, user, target, float(move.accuracy))) > 0.0:
        landed = draws_a_hit(battle, move, user, target, accuracy)
    else:
        return False
    if not landed:
        log_miss_of(battle, move, user, target)
    return landed


multiplies(Event.MODIFY_ACCURACY, 1.3, Ability.COMPOUND_EYES, scope=Scope.SOURCE)


@on(Event.MODIFY_ACCURACY, Ability.HUSTLE, scope=Scope.SOURCE)
def swing_wildly(battle: Battle, move: MoveData) -> None:
    if move.category == Category.PHYSICAL:
        multiply(battle, 0.8)


@on(Event.MODIFY_ACCURACY, {Ability.SAND_VEIL: Cond.SANDSTORM, Ability.SNOW_CLOAK: Cond.HAIL})
def hide_in_weather(battle: Battle, cover: Setting) -> None:
    if weather(battle) == cover:
        multiply(battle, 0.8)


@on(Event.MODIFY_ACCURACY, Ability.WONDER_SKIN)
def shrug_off_status_moves(battle: Battle, move: MoveData) -> None:
    if move.category == Category.STATUS:
        battle.workspace.unrounded = 50.0


@on(Event.MODIFY_ACCURACY, {Item.BRIGHT_POWDER: 90, Item.LAX_INCENSE: 90})
@on(Event.MODIFY_ACCURACY, {Item.WIDE_LENS: 110}, scope=Scope.SOURCE)
@on(Event.MODIFY_DAMAGE_PHASE2, {Cond.ME_FIRST: 150})
def scale_unrounded(battle: Battle, percent: Setting) -> None:
    multiply_unrounded(battle, percent / 100)


@on(Event.MODIFY_ACCURACY, Item.ZOOM_LENS, scope=Scope.SOURCE)
def aim_when_second(battle: Battle, defender: Mon) -> None:
    if not will_move(battle, defender):
        multiply_unrounded(battle, 1.2)


@on(Event.MODIFY_ACCURACY, Cond.MICLE_BERRY, scope=Scope.SOURCE)
def aim_better_once(battle: Battle, holder: Mon, this: int) -> None:
    log(battle, Line.ENDITEM, holder, Item.MICLE_BERRY)
    remove_volatile(battle, holder, this)
    multiply_unrounded(battle, 1.2)
