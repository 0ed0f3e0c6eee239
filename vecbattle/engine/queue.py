"""The actions still to come this turn."""

from typing import Annotated

from vecbattle.dex.events import Event
from vecbattle.dex.layout import PAYLOAD_BITS, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.events.speed_sort import PAYLOAD, SortKeys, speed_sort
from vecbattle.engine.field.targets import find_target, id_at_loc, is_plainly_aimed, random_loc
from vecbattle.engine.gimmicks.powering import powered_id, powers_move
from vecbattle.engine.pokemon.stats import action_speed, speed_of, update_speeds
from vecbattle.engine.state.battle import LARGER_QUEUE, NOBODY, QUEUE_LIMIT, Act, Action, Battle, Gimmick, Mon, mon_at
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import is_doubles, mon_of
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.queries import is_sky_dropped, move_behind
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import (
    I32,
    Array,
    Struct,
    address_of,
    clear,
    compiled,
    copy,
    inlined,
    local,
    prefetch,
    scratch,
    size_of,
)
from vecbattle.jit.structs import CACHE_LINE

# By `Act`. Lower orders go first.
_ORDERS = (0, 1, 2, 3, 4, 5, 6, 101, 103, 104, 105, 106, 107, 200, 200, 200, 99, 300)
FIRST_ORDER, QUASHED_ORDER = 3, 201


class Actions(Struct):
    count: I32
    items: Annotated[Array[Action], QUEUE_LIMIT, LARGER_QUEUE]


@inlined
def new_action(action: Action, kind: int, mon: Mon = NOBODY) -> None:
    clear(action)
    action.kind, action.mon = kind, mon.id


@inlined
def next_kind(battle: Battle) -> int:
    return battle.queue[0].kind if battle.queue_length else Act.PASS


@inlined
def _short_queue() -> int:
    """Up to this length, a fixed number of actions are moved along, which takes no branch."""
    return SHAPE.sides * SHAPE.slots + 2


@compiled
def insert_at(battle: Battle, index: int, action: Action) -> None:
    if battle.queue_length == len(battle.queue):
        battle.fault = True
        return
    if index or battle.queue_length >= _short_queue():
        for i in range(battle.queue_length, index, -1):
            copy(battle.queue[i], battle.queue[i - 1])
    else:
        for i in range(_short_queue() - 1, 0, -1):
            copy(battle.queue[i], battle.queue[i - 1])
    copy(battle.queue[index], action)
    battle.queue_length += 1


@inlined
def remove_at(battle: Battle, index: int) -> None:
    battle.queue_length -= 1
    for i in range(index, battle.queue_length):
        copy(battle.queue[i], battle.queue[i + 1])


@inlined
def take_next(battle: Battle, action: Action) -> None:
    copy(action, battle.queue[0])
    if battle.queue_length > _short_queue():
        remove_at(battle, 0)
    else:
        battle.queue_length -= 1
        for i in range(_short_queue() - 1):
            copy(battle.queue[i], battle.queue[i + 1])


@inlined
def append(battle: Battle, action: Action) -> None:
    if battle.queue_length == len(battle.queue):
        battle.fault = True
    else:
        copy(battle.queue[battle.queue_length], action)
        battle.queue_length += 1


@inlined
def append_residual(battle: Battle) -> None:
    action = local(Action)
    action.kind, action.order, action.speed = Act.RESIDUAL, _ORDERS[Act.RESIDUAL], 1
    append(battle, action)


@compiled
def queued_move(battle: Battle, mon: Mon) -> int:
    """The place in the queue of the move that the Pokémon has yet to make, or -1."""
    for i in range(0 if mon.fainted else battle.queue_length):
        if battle.queue[i].kind == Act.MOVE and battle.queue[i].mon == mon.id:
            return i
    return -1


@inlined
def will_move(battle: Battle, mon: Mon) -> bool:
    return queued_move(battle, mon) >= 0


@compiled
def will_switch(battle: Battle, mon: Mon) -> bool:
    for i in range(battle.queue_length):
        if battle.queue[i].kind in (Act.SWITCH, Act.INSTANT_SWITCH) and battle.queue[i].mon == mon.id:
            return True
    return False


@compiled
def anyone_will_act(battle: Battle) -> bool:
    for i in range(battle.queue_length):
        if battle.queue[i].kind in (Act.MOVE, Act.SWITCH, Act.INSTANT_SWITCH, Act.SHIFT):
            return True
    return False


@compiled
def cancel_actions(battle: Battle, mon: Mon) -> None:
    queued = battle.queue_length > _short_queue()
    for i in range(_short_queue()):
        queued |= (i < battle.queue_length) & (battle.queue[i].mon == mon.id)
    for i in range(battle.queue_length - 1 if queued else -1, -1, -1):
        if battle.queue[i].mon == mon.id:
            remove_at(battle, i)


@compiled
def cancel_move(battle: Battle, mon: Mon) -> None:
    index = queued_move(battle, mon)
    if index >= 0:
        remove_at(battle, index)


@compiled
def put_first(battle: Battle, index: int, cause: int = 0) -> None:
    action = scratch(Action)
    copy(action, battle.queue[index])
    remove_at(battle, index)
    action.order, action.cause = FIRST_ORDER, cause
    action.ignore_ability = move_behind(battle, cause).ignore_ability
    insert_at(battle, 0, action)


@inlined
def _time(battle: Battle, action: Action, mon: Mon, settled: bool) -> None:
    """Works out the action's priority and speed as things stand now. If speeds are `settled`, the last ones stand."""
    if action.kind == Act.MOVE:
        move = DEX.moves[action.move]
        target = NOBODY
        if is_doubles(battle) and not is_plainly_aimed(battle, mon, move, action.target_loc):
            target = find_target(battle, mon, move, action.target_loc)  # no effect reads it, but finding it can draw
        if powers_move(action.gimmick):
            move = DEX.moves[powered_id(mon, move.id, action.gimmick)]
        mon.prankster_boosted = action.prankster_boosted
        priority = move_event(battle, move, Event.MODIFY_PRIORITY, mon, target, move.priority)
        priority = run_event(battle, Event.MODIFY_PRIORITY, mon, target, move.id, priority)
        action.move_priority = priority if MECHANICS.moves_keep_modified_priority else move.priority
        action.prankster_boosted = mon.prankster_boosted
        action.priority = 10 * priority + action.fraction
        if MECHANICS.lagging_reverses_speed and action.fraction < 0:
            action.speed = -speed_of(battle, mon)
            return
    action.speed = mon.speed if settled and mon.is_active else action_speed(battle, mon) if mon.id else 1


@inlined
def _evolves_first(action: Action) -> bool:
    return action.gimmick in (Gimmick.MEGA, Gimmick.ULTRA)


@inlined
def _resolve(battle: Battle, action: Action, mon: Mon, settled: bool) -> None:
    action.order = _ORDERS[action.kind]
    if action.move:
        action.target_loc = action.target_loc or random_loc(battle, mon, DEX.moves[action.move].target)
        action.target = id_at_loc(battle, mon, action.target_loc)
    if MECHANICS.mega_retimes_move and _evolves_first(action):
        action.move_priority = DEX.moves[action.move].priority
    else:
        _time(battle, action, mon, settled)


@compiled(cold=True)
def _add_prelude(battle: Battle, preludes: Actions, kind: int, mon: Mon, move: int, target_loc: int) -> None:
    action = preludes.items[preludes.count]
    preludes.count += 1
    new_action(action, kind, mon)
    action.move, action.target_loc = move, target_loc
    _resolve(battle, action, mon, False)


@inlined
def _gimmick_act(battle: Battle, action: Action, mon: Mon) -> int:
    """The action of its own that a move's gimmick takes, or `Act.PASS`."""
    if _evolves_first(action):
        return Act.PASS if is_sky_dropped(battle, mon) else Act.MEGA_EVOLVE
    if action.gimmick == Gimmick.DYNAMAX and not is_dynamaxed(battle, mon):
        return Act.DYNAMAX
    return Act.TERASTALLIZE if action.gimmick == Gimmick.TERA else Act.PASS


@inlined
def _prefetch_move(move: MoveData) -> None:
    """All of it is copied when it is used."""
    for offset in range(CACHE_LINE, size_of(MoveData), CACHE_LINE):
        prefetch(address_of(move) + offset)


@compiled
def enqueue(battle: Battle, action: Action, settled: bool = False) -> None:
    """Adds an action at the end, after those that lead up to it."""
    mon, preludes = mon_of(battle, action.mon), scratch(Actions)
    preludes.count = 0
    if action.kind == Act.MOVE:
        move, plain = DEX.moves[action.move], not powers_move(action.gimmick)
        _prefetch_move(move)
        if in_mask(move.hears, Event.BEFORE_TURN_CALLBACK) and plain:
            _add_prelude(battle, preludes, Act.BEFORE_TURN_MOVE, mon, move.id, action.target_loc)
        if action.gimmick and (kind := _gimmick_act(battle, action, mon)):
            _add_prelude(battle, preludes, kind, mon, 0, 0)
        if in_mask(move.hears, Event.PRIORITY_CHARGE_CALLBACK) and plain:
            _add_prelude(battle, preludes, Act.PRIORITY_CHARGE, mon, move.id, 0)
        action.fraction = run_event(battle, Event.FRACTIONAL_PRIORITY, mon, NOBODY, move.id, 0)
    elif action.kind in (Act.SWITCH, Act.INSTANT_SWITCH):
        action.cause, mon.switch_flag = max(0, mon.switch_flag), 0
    _resolve(battle, action, mon, settled)
    for i in range(preludes.count - 1, -1, -1):
        append(battle, preludes.items[i])
    append(battle, action)


@inlined
def _key(action: Action) -> int:
    return (action.order << 44) - (action.priority << 32) - (action.speed << PAYLOAD_BITS)


@inlined
def draw_place(battle: Battle, action: Action) -> int:
    """Draws its place among the actions that it ties with."""
    key, first = _key(action), 0
    while first < battle.queue_length and _key(battle.queue[first]) < key:
        first += 1
    last = first
    while last < battle.queue_length and _key(battle.queue[last]) <= key:
        last += 1
    if last > first:
        first += draw(battle, last - first + 1, DrawKind.SPEED_TIE)
    return first


@compiled
def insert_in_order(battle: Battle, kind: int, mon: Mon, priority: int = 0) -> None:
    action = scratch(Action)
    new_action(action, kind, mon)
    action.order, action.priority = _ORDERS[kind], priority
    settled = update_speeds(battle, mon.id)
    action.speed = 1 if not mon.id else mon.speed if settled else action_speed(battle, mon)
    insert_at(battle, draw_place(battle, action), action)


@compiled(cold=True)
def retime_move(battle: Battle, mon: Mon) -> None:
    """Finds the place of a move that waited for its user's new forme."""
    index, action = queued_move(battle, mon), scratch(Action)
    if index >= 0:
        copy(action, battle.queue[index])
        remove_at(battle, index)
        action.gimmick = Gimmick.NONE
        update_speeds(battle, mon.id)
        _resolve(battle, action, mon, False)
        insert_at(battle, draw_place(battle, action), action)


@compiled
def sort_queue(battle: Battle) -> None:
    order, count = scratch(SortKeys), battle.queue_length
    in_order = True
    for i in range(count):
        order.keys[i] = _key(battle.queue[i]) + i
        if i and order.keys[i - 1] >> PAYLOAD_BITS >= order.keys[i] >> PAYLOAD_BITS:
            in_order = False
    if in_order:
        return
    if count == 2 and order.keys[0] >> PAYLOAD_BITS != order.keys[1] >> PAYLOAD_BITS:
        first = scratch(Action)
        copy(first, battle.queue[0])
        copy(battle.queue[0], battle.queue[1])
        copy(battle.queue[1], first)
        return
    unsorted = scratch(Actions)
    for i in range(count):
        copy(unsorted.items[i], battle.queue[i])
    speed_sort(battle, order.keys, count)
    for i in range(count):
        copy(battle.queue[i], unsorted.items[order.keys[i] & PAYLOAD])


@compiled
def resort_queue(battle: Battle) -> None:
    """Speed changes take effect within the turn."""
    settled = update_speeds(battle, battle.on_field)
    for i in range(battle.queue_length):
        if mon_id := battle.queue[i].mon:
            _time(battle, battle.queue[i], mon_at(battle, mon_id), settled)
    if battle.queue_length != 2 or battle.queue[0].order >= battle.queue[1].order:
        sort_queue(battle)
