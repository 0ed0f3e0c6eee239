"""The turn limit, and Endless Battle Clause."""

from vecbattle.dex.ids import Ability, Move
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.pokemon.fainting import end_battle
from vecbattle.engine.pokemon.items import RESTORATIVE_BERRIES
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, Side, Staleness, Winner, is_over, win_for
from vecbattle.engine.state.groups import each_side, members, party, slot_count, slot_group
from vecbattle.engine.state.log import log
from vecbattle.engine.state.records import Line, Word
from vecbattle.jit import compiled, inlined, stage

TURN_LIMIT = 1000
_CLAUSE_TURN = 100


@inlined
def _staleness(mon: Mon) -> int:
    return mon.volatile_staleness or mon.staleness


@compiled
def _side_staleness(battle: Battle, side: Side) -> int:
    stalest = 0
    for mon in members(battle, slot_group(side)):
        if not mon.fainted:
            stalest = max(stalest, _staleness(mon))
    return stalest


@compiled
def _has_way_out(battle: Battle, side: Side) -> bool:
    free, fresh = False, False
    for mon in party(battle, side):
        if not mon.fainted:
            free = free or (mon.position < slot_count(battle) and not mon.trapped)
            fresh = fresh or not _staleness(mon)
    return free and fresh


@compiled
def _brought_berry_cycle(battle: Battle, side: Side) -> bool:
    """A restorative berry, and at or before that place in the party a way to get it back."""
    regrows = False
    for mon in party(battle, side):
        build = mon.build
        regrows = regrows or build.ability in (Ability.HARVEST, Ability.PICKUP)
        for index in range(len(build.moves)):
            regrows = regrows or build.moves[index] == Move.RECYCLE
        if regrows and build.item in RESTORATIVE_BERRIES:
            return True
    return False


@compiled
def _is_endless(battle: Battle) -> bool:
    forced, stuck = False, False
    for side in each_side(battle):
        staleness = _side_staleness(battle, side)
        if not staleness:
            return False
        forced = forced or staleness == Staleness.EXTERNAL
        stuck = stuck or not _has_way_out(battle, side)
    return forced and stuck


@compiled(cold=True)
def _apply_limits(battle: Battle) -> None:
    if battle.turn > TURN_LIMIT:
        log(battle, Line.MESSAGE, NOBODY, Word.TURN_LIMIT)
        end_battle(battle, Winner.TIE)
        return
    if SHAPE.is_free_for_all or not battle.rules.endless_battle_clause or not _is_endless(battle):
        return
    log(battle, Line.MESSAGE, NOBODY, Word.ENDLESS_BATTLE)
    blamed, winner = 0, 0
    for side in each_side(battle):
        if _brought_berry_cycle(battle, side):
            blamed, winner = blamed + 1, win_for(SHAPE.sides - 1 - side.index)
    end_battle(battle, winner if blamed == 1 else Winner.TIE)  # a tie even if the two to blame are partners


@stage
@inlined
def has_run_too_long(battle: Battle) -> bool:
    if battle.turn > _CLAUSE_TURN:
        _apply_limits(battle)
    return is_over(battle)
