"""Writing records. When nobody reads them, each call costs one test."""

from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.records import RECORD_LIMIT, TOKEN_LIMIT, Line, Log, Record, Word, who
from vecbattle.jit import compiled, inlined, struct_at


@inlined
def _append(battle: Battle, record: Record, field: int) -> None:
    if record.count == TOKEN_LIMIT:
        battle.fault = True
    elif field:
        record.tokens[record.count] = field
        record.count += 1


@compiled(cold=True)
def _write(battle: Battle, line: int, mon: Mon, a: int, b: int, c: int, d: int) -> None:
    records = struct_at(Log, battle.log)
    if records.count == RECORD_LIMIT:
        battle.fault = True
        return
    record = records.records[records.count]
    records.count += 1
    record.line, record.count = line, 0
    _append(battle, record, who(mon))
    _append(battle, record, a)
    _append(battle, record, b)
    _append(battle, record, c)
    _append(battle, record, d)
    if line in (Line.MOVE, Line.ANIM):
        records.move_line = records.count


@inlined
def log(battle: Battle, line: int, mon: Mon = NOBODY, a: int = 0, b: int = 0, c: int = 0, d: int = 0) -> None:
    """Records a line about `mon`. Nobody, and tokens that are 0, are left out."""
    if battle.log:
        _write(battle, line, mon, a, b, c, d)


@compiled(cold=True)
def _amend(battle: Battle, tag: int, target: int) -> None:
    records = struct_at(Log, battle.log)
    if not records.move_line:
        return
    record = records.records[records.move_line - 1]
    if tag == Word.STILL and record.line == Line.ANIM:
        record.line, records.move_line = 0, 0
        return
    if target:
        record.tokens[2] = target
    _append(battle, record, tag)


@inlined
def tag_move(battle: Battle, tag: int) -> None:
    """Adds a tag to the latest move's line."""
    if battle.log:
        _amend(battle, tag, 0)


@inlined
def retarget_move(battle: Battle, target: Mon) -> None:
    if battle.log:
        _amend(battle, 0, who(target))


@inlined
def still_move(battle: Battle) -> None:
    """Marks the latest move as having no animation, and so no target."""
    if battle.log:
        _amend(battle, Word.STILL, Word.EMPTY)


@inlined
def log_failure(battle: Battle, user: Mon, a: int = 0, b: int = 0) -> None:
    log(battle, Line.FAIL, user, a, b)
    still_move(battle)
