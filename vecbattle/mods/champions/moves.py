"""The moves that work otherwise in Champions."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Item, Move
from vecbattle.effects.moves.afflictions import corrode
from vecbattle.effects.moves.restrictions import call_for_encore, restricted_move
from vecbattle.effects.registry import on
from vecbattle.engine.pokemon.conditions import disable_move, inflict_status
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.queue import Actions, cancel_actions, draw_place, enqueue, insert_at, new_action, queued_move
from vecbattle.engine.state.battle import Act, Action, Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import draw
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, copy, scratch

on(Event.RESIDUAL, {Cond.SALT_CURE: 16})(corrode)


@on(Event.DISABLE_MOVE, Move.FAKE_OUT, Move.FIRST_IMPRESSION)
def disable_after_first_turn(this: int, target: Mon) -> None:
    if target.move_actions:
        disable_move(target, this)


@on(Event.SECONDARY_HIT, Move.DIRE_CLAW)
def afflict_or_say_why_not(battle: Battle, attacker: Mon, defender: Mon) -> None:
    status = (Cond.POISON, Cond.PARALYSIS, Cond.SLEEP)[draw(battle, 3)]
    if defender.status:
        log(battle, Line.FAIL, defender, status if defender.status == status else 0)
    else:
        inflict_status(battle, defender, status, attacker)


@compiled
def _choose_anew(battle: Battle, mon: Mon, move: int) -> None:
    """Replaces its actions with those of the move, which may include a prelude such as Focus Punch's."""
    order = battle.queue[queued_move(battle, mon)].order
    cancel_actions(battle, mon)
    update_speeds(battle, mon.id)
    action, added, others = scratch(Action), scratch(Actions), battle.queue_length
    new_action(action, Act.MOVE, mon)
    action.move = move
    enqueue(battle, action)
    battle.queue[battle.queue_length - 1].order = order
    added.count, battle.queue_length = battle.queue_length - others, others
    for i in range(added.count):
        copy(added.items[i], battle.queue[others + i])
    place = draw_place(battle, added.items[0])
    for i in range(added.count):
        insert_at(battle, place + i, added.items[i])


@on(Event.START, Cond.ENCORE)
def call_for_encore_at_once(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    """The repeated move goes by its own priority, even on this turn."""
    if call_for_encore(battle, holder, state, this) == FAILED:
        return FAILED
    index, repeated = queued_move(battle, holder), restricted_move(state)
    if index >= 0 and battle.queue[index].move != repeated and not has_item(battle, holder, Item.MENTAL_HERB):
        _choose_anew(battle, holder, repeated)
