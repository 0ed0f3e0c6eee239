"""Reads from the engine's log what changed the defender's HP, besides the attacks."""

from vecbattle.calc.verdict.layout import CAUSE_LIMIT, Answer
from vecbattle.dex.ids import Cond
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.state.records import TOKEN_SHIFT, Line, Log, Record, Token, Word
from vecbattle.jit import compiled, inlined, struct_at


@inlined
def forget_records(battle: Battle) -> None:
    if battle.log:
        records = struct_at(Log, battle.log)
        records.count, records.move_line = 0, 0


@inlined
def _is_about(record: Record, mon: Mon) -> bool:
    return record.tokens[0] & (1 << SHAPE.id_bits) - 1 in (mon.id, mon.illusion)


@inlined
def _cause_in(battle: Battle, record: Record, status: int) -> int:
    """The log gives no cause for Leech Seed's healing, and calls bad poison by the name of the other kind."""
    cause = 0
    for index in range(1, record.count):
        field = record.tokens[index]
        if field >> TOKEN_SHIFT == Token.FROM:
            cause = field & (1 << TOKEN_SHIFT) - 1
        elif field == Word.PARTIALLYTRAPPED:
            cause = Cond.PARTIALLY_TRAPPED
        elif field == Word.SILENT and has_volatile(battle, battle.mons[0], Cond.LEECH_SEED):
            cause = Cond.LEECH_SEED
    return Cond.TOXIC if cause == Cond.POISON and status == Cond.TOXIC else cause


@compiled(cold=True)
def _read_log(battle: Battle, target: Mon, answer: Answer) -> None:
    records = struct_at(Log, battle.log)
    for index in range(records.count):
        record = records.records[index]
        if record.line in (Line.DAMAGE, Line.HEAL) and _is_about(record, target):
            cause = _cause_in(battle, record, target.status) * (1 if record.line == Line.DAMAGE else -1)
            place = 0
            while place < CAUSE_LIMIT - 1 and answer.causes[place] not in (0, cause):
                place += 1
            answer.causes[place] = cause


@inlined
def note_causes(battle: Battle, target: Mon, answer: Answer) -> None:
    if battle.log:
        _read_log(battle, target, answer)
