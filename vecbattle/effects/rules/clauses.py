"""The clauses that act through events."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import always
from vecbattle.effects.registry import on
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.groups import is_ally, party, side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import source_of
from vecbattle.engine.state.records import Line, Word


@on(Event.SET_STATUS, Cond.SLEEP_CLAUSE_MOD)
def one_sleeper_only(battle: Battle, target: Mon, source: Mon, status: int) -> int | None:
    if status != Cond.SLEEP or is_ally(source, target):
        return None
    for mon in party(battle, side_of(battle, target)):
        if mon.hp and mon.status == Cond.SLEEP and not is_ally(source_of(battle, mon.status_state), mon):
            log(battle, Line.MESSAGE, NOBODY, Word.SLEEP_CLAUSE)
            return FAILED


@on(Event.SET_STATUS, Cond.FREEZE_CLAUSE_MOD)
def one_frozen_only(battle: Battle, target: Mon, source: Mon, status: int) -> int | None:
    if status != Cond.FREEZE or is_ally(source, target):
        return None
    for mon in party(battle, side_of(battle, target)):
        if mon.status == Cond.FREEZE:
            log(battle, Line.MESSAGE, NOBODY, Word.FREEZE_CLAUSE)
            return FAILED


always(Event.NEGATE_IMMUNITY, FAILED, Cond.INVERSE_MOD)


@on(Event.EFFECTIVENESS, Cond.INVERSE_MOD)
def invert_matchup(battle: Battle, move: MoveData, steps: int) -> int | None:
    if DEX.immune_types[move.type] >> battle.defending_type & 1:
        return 1
    is_kept = move.id == Move.FREEZE_DRY and battle.defending_type == Type.WATER
    return None if is_kept or not steps else -steps


@on(Event.MODIFY_MOVE, Cond.GUARANTEED_SECONDARY_MOD)
def make_secondaries_certain(move: MoveData) -> None:
    for i in range(move.secondary_count):
        move.secondaries[i].chance = 100
