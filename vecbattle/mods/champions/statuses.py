"""Champions' paralysis, sleep and freezing, all of which cost fewer turns."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.conditions.statuses import (
    begin_status,
    log_status,
    set_status_counter,
    status_counter,
    thaws_user,
)
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.pokemon.conditions import cure_status, end_nightmare
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import chance, draw

as_inherited(Event.BEFORE_MOVE, Cond.PARALYSIS, because="only the odds differ, and they are in `Mechanics`")


@on(Event.START, Cond.SLEEP)
def fall_asleep_briefly(battle: Battle, holder: Mon, state: EffectState, this: int, source: Mon, cause: int) -> None:
    log_status(battle, holder, this, source, cause)
    set_status_counter(state, (2, 3, 3)[draw(battle, 3)])
    end_nightmare(battle, holder)


@on(Event.START, Cond.FREEZE)
def freeze_briefly(battle: Battle, holder: Mon, state: EffectState, this: int, source: Mon, cause: int) -> None:
    begin_status(battle, holder, state, this, source, cause)
    set_status_counter(state, MECHANICS.frozen_turns)


@on(Event.BEFORE_MOVE, Cond.FREEZE)
def thaw_in_time(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    if thaws_user(battle, move, holder):
        return None
    set_status_counter(state, status_counter(state) - 1)
    if status_counter(state) > 0 and not chance(battle, 1, 4):
        log(battle, Line.CANT, holder, this)
        return FAILED
    cure_status(battle, holder)
