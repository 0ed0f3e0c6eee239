"""The passing of turns."""

from vecbattle.dex.variants import MECHANICS
from vecbattle.jit import inlined
from vecbattle.tracking.moves import forget_order
from vecbattle.tracking.places import each_place, place_of
from vecbattle.tracking.state import (
    Pending,
    Room,
    SideCondition,
    SlotFacts,
    View,
    Volatile,
    counted,
    has_volatiles,
    ticked,
)

_LAST_TURN = 1001


@inlined
def _age_spot(spot: SlotFacts) -> None:
    clocks = spot.volatiles
    if not clocks[Volatile.PROTECT] | clocks[Volatile.ENDURE]:
        spot.protects = 0
    if not has_volatiles(spot):
        return
    for volatile in range(len(clocks)):
        clocks[volatile] = ticked(clocks[volatile])
    for volatile in range(Volatile.PROTECT, Volatile.FOLLOW_ME + 1):
        clocks[volatile] = 0
    # These end without a line.
    if clocks[Volatile.LOCKED_MOVE] and (spot.move_failed or clocks[Volatile.LOCKED_MOVE] > 3):
        clocks[Volatile.LOCKED_MOVE] = 0
    if clocks[Volatile.LOCK_ON] > 2:
        clocks[Volatile.LOCK_ON] = 0
    if MECHANICS.binding_stops_moves and clocks[Volatile.PARTIALLY_TRAPPED] > 2:
        clocks[Volatile.PARTIALLY_TRAPPED], spot.binder, spot.binding_move = 0, 0, 0


@inlined
def _age_pending(pending: Pending) -> None:
    pending.wish_clock = 2 if pending.wish_clock == 1 else 0
    if pending.future_clock:
        pending.future_clock = (pending.future_clock + 1) % 4
        pending.future_move = pending.future_move if pending.future_clock else 0


@inlined
def end_turn(view: View) -> None:
    view.mid_turn, view.mover = False, 0
    view.weather_clock, view.terrain_clock = ticked(view.weather_clock), ticked(view.terrain_clock)
    for room in range(len(view.rooms)):
        view.rooms[room] = ticked(view.rooms[room])
    if view.rooms[Room.FAIRY_LOCK] > 2:
        view.rooms[Room.FAIRY_LOCK] = 0
    for side in range(len(view.teams)):
        team = view.teams[side]
        for condition in range(SideCondition.REFLECT, len(team.conditions)):
            team.conditions[condition] = ticked(team.conditions[condition])
        for slot in range(view.slots):
            _age_pending(team.pending[slot])
            _age_spot(view.spots[place_of(view, side, slot)])


@inlined
def begin_turn(view: View, turn: int) -> None:
    if MECHANICS.replaces_fainted_at_once:  # a knock-out can cut the last turn short of its end
        view.mid_turn, view.mover = False, 0
    if not view.acted:
        forget_order(view)
    view.turn, view.acted = max(0, min(turn, _LAST_TURN)), 0
    for place in each_place(view):
        view.spots[place].turns = counted(view.spots[place].turns, int(view.spots[place].standing))
