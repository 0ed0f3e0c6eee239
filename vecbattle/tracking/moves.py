"""What lines tell of moves: who knows which, the PP spent, and who acted first."""

from vecbattle.dex.ids import FIRST_ABILITY, Ability, Cond, Move
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.gimmicks import is_gimmick_move
from vecbattle.engine.state.records import Token, Word
from vecbattle.jit import compiled, inlined
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.fields import Fields, cause_in, name_in, place_in, word_in
from vecbattle.tracking.places import (
    NOWHERE,
    are_in_reach,
    each_foe,
    each_place,
    is_singles,
    pending_at,
    side_at,
)
from vecbattle.tracking.roster import learn_move, note_move
from vecbattle.tracking.state import SlotFacts, Status, View, Volatile, counted, member_at

# These name a cause and are still the user's own choice.
_JOINING_IN = (Move.ROUND, Move.FIRE_PLEDGE, Move.GRASS_PLEDGE, Move.WATER_PLEDGE, Move.PURSUIT)
_UNANNOUNCED = (Move.WISH, Move.HEALING_WISH, Move.LUNAR_DANCE, Move.MINIMIZE, Move.DEFENSE_CURL)

_SPREAD = (Target.ALL_ADJACENT, Target.ALL_ADJACENT_FOES)


@inlined
def is_listed_move(effect: int) -> bool:
    return 0 < effect < FIRST_ABILITY


@compiled
def reveal_move(view: View, place: int, move: int, pp: int) -> None:
    if not is_listed_move(move) or move == Move.STRUGGLE or is_gimmick_move(move, 0):
        return
    spot = view.spots[place]
    note_move(spot.moves, spot.pp_spent, move, pp, 0)
    if not spot.transformed and move != spot.mimicked_move:
        learn_move(member_at(view, place), move, pp)


@inlined
def forget_order(view: View) -> None:
    view.first_side = 0
    for place in each_place(view):
        view.spots[place].order = 0


@inlined
def _act(view: View, place: int) -> None:
    spot = view.spots[place]
    if not view.acted:
        forget_order(view)
        view.first_side = side_at(view, place) + 1
    if not spot.order:
        spot.order = view.acted = counted(view.acted)
    view.mid_turn, spot.actions = True, counted(spot.actions)
    for volatile in range(Volatile.DESTINY_BOND, Volatile.PROTECT):
        spot.volatiles[volatile] = 0
    spot.volatiles[Volatile.RAGE], spot.volatiles[Volatile.GRUDGE] = 0, 0


@inlined
def _pressure(view: View, place: int, move: MoveData, target: int) -> int:
    extra = 0
    for foe in each_foe(view, place):
        spot = view.spots[foe]
        if spot.ability == Ability.PRESSURE and spot.standing and not spot.volatiles[Volatile.GASTRO_ACID]:
            spread = move.must_pressure or move.target == Target.ALL
            spread = spread or (move.target in _SPREAD and are_in_reach(view, place, foe))
            aimed = move.target <= Target.ADJACENT_FOE or move.target in (Target.RANDOM_NORMAL, Target.SCRIPTED)
            extra += int(spread or (aimed and (target == foe or (is_singles(view) and target != place))))
    return extra


@compiled(cold=True)
def _start_unannounced(view: View, place: int, move: int) -> None:
    spot, pending = view.spots[place], pending_at(view, place)
    if move in (Move.HEALING_WISH, Move.LUNAR_DANCE):
        pending.healing_move = move
    elif move != Move.WISH:
        spot.volatiles[MEANINGS.of[move].volatile] = spot.volatiles[MEANINGS.of[move].volatile] or 1
    elif not pending.wish_clock:
        pending.wish_clock, pending.wisher = 1, spot.member


@inlined
def on_move(view: View, place: int, fields: Fields) -> None:
    move, cause, spot = name_in(fields) or fields.first[Token.Z_NAME], cause_in(fields), view.spots[place]
    if cause == move and cause not in _JOINING_IN:  # how older generations say that a move goes on
        cause = Cond.LOCKED_MOVE
    refused, spot.dancing = spot.dancing and not cause, False
    if not is_listed_move(move) or refused:
        return
    target, data = place_in(view, fields.first[Token.MON]), DEX.moves[move]
    extra = 0 if word_in(fields) == Word.NOTARGET else _pressure(view, place, data, target)
    view.mover, view.last_move, spot.last_target, spot.move_failed = place + 1, move, target + 1, False
    if not cause or cause == Cond.LOCKED_MOVE or cause in _JOINING_IN:
        _act(view, place)
        spot.streak, spot.last_move = counted(spot.streak) if move == spot.last_move else 1, move
        if cause != Cond.LOCKED_MOVE:
            spot.volatiles[Volatile.LOCKED_MOVE] = int(data.self_effect.condition == Cond.LOCKED_MOVE)
            reveal_move(view, place, move, 1 + extra)
    elif cause == Move.SLEEP_TALK:  # it can only call one of the user's own
        reveal_move(view, place, move, 0)
        reveal_move(view, place, cause, extra)
    if move in _UNANNOUNCED and target != NOWHERE:  # a move that fails at once shows no target
        _start_unannounced(view, place, move)


@inlined
def fail_move(spot: SlotFacts) -> None:
    spot.move_failed, spot.streak = True, 0


@compiled
def on_cant(view: View, place: int, reason: int, move: int) -> None:
    spot, seen = view.spots[place], member_at(view, place)
    _act(view, place)
    fail_move(spot)
    spot.volatiles[Volatile.LOCKED_MOVE], spot.dancing = 0, False
    is_thawing = MECHANICS.frozen_turns > 0 and reason == Cond.FREEZE
    if is_thawing or (reason == Cond.SLEEP and seen.status == Status.SLEEP):
        seen.sleep_turns = counted(seen.sleep_turns)
    reveal_move(view, place, move, 0)
