"""The calculator's compiled functions, as Python calls them. They trust their arguments."""

from collections.abc import Callable
from typing import Annotated

from vecbattle.batch.rows import BATTLE_STRIDE
from vecbattle.calc.appraisal import appraise
from vecbattle.calc.chances import follow_uses
from vecbattle.calc.layout import Fighter, Job, Lab, Query, Recipe, Scene, Summary
from vecbattle.calc.staging import adopt, clear_bench, open_lab, prepare, stage
from vecbattle.dex.formats import Rules
from vecbattle.dex.tables import DEX
from vecbattle.engine.gimmicks.terastal import terastallize
from vecbattle.engine.moves.damage import ROLLS
from vecbattle.engine.state.battle import Battle, Phase
from vecbattle.engine.state.groups import in_slot, mon_of
from vecbattle.jit import (
    F64,
    I32,
    I64,
    Array,
    address_of,
    clear,
    compiled,
    copy,
    inlined,
    kernel,
    prefetch,
    scratch,
    size_of,
    struct_at,
)
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.teams.builds import MOVE_SLOTS
from vecbattle.tracking.own_team import forced_slot, is_offered, move_in_slot

Rolls = Annotated[Array[I32], ROLLS]


def run(work: Callable[..., None], *arguments: object) -> None:
    """Calls a kernel with numpy arrays, which a type checker does not take for `Array`s."""
    work(*arguments)


@kernel
def prepare_all(rules: Rules, recipes: Array[Recipe], fighters: Array[Fighter], count: int) -> None:
    lab = scratch(Lab)
    open_lab(lab, rules)
    for index in range(count):
        prepare(lab, rules, recipes[index], fighters[index])


@inlined
def _fighter(address: int, index: int) -> Fighter:
    return struct_at(Fighter, address + index * size_of(Fighter))


@compiled
def _set_up(lab: Lab, job: Job, query: Query) -> Scene:
    if not job.battles:
        scene = struct_at(Scene, job.scenes + query.scene * size_of(Scene))
        stage(lab, _fighter(job.attackers, query.attacker), _fighter(job.defenders, query.defender), query.move, scene)
        return scene
    battle = lab.battle
    copy(battle, struct_at(Battle, job.battles + query.scene * BATTLE_STRIDE))
    adopt(lab, battle)
    lab.attacker, lab.defender = query.attacker, query.defender
    if job.terastallize and mon_of(battle, query.attacker).can_tera:
        terastallize(battle, mon_of(battle, query.attacker))
    return struct_at(Scene, job.scenes)


@compiled
def _answer(lab: Lab, job: Job, query: Query, summary: Summary) -> None:
    if query.attacker >= 0:
        appraise(lab, query.move, _set_up(lab, job, query), summary)
    else:
        clear(summary)
        lab.hits.count = 0


@inlined
def _prefetch_inputs(job: Job, query: Query) -> None:
    move = DEX.moves[query.move]
    for offset in range(0, size_of(move) + CACHE_LINE, CACHE_LINE):
        prefetch(address_of(move) + offset)
    if not job.battles:
        for offset in range(0, size_of(Fighter) + CACHE_LINE, CACHE_LINE):
            prefetch(address_of(_fighter(job.attackers, query.attacker)) + offset)
            prefetch(address_of(_fighter(job.defenders, query.defender)) + offset)


@kernel
def total_rolls(job: Job, queries: Array[Query], rolls: Array[Rolls], summaries: Array[Summary], count: int) -> None:
    """A query with no attacker, which is -1, gets zeros."""
    lab = scratch(Lab)
    open_lab(lab, job.rules)
    for index in range(count):
        _prefetch_inputs(job, queries[min(index + 1, count - 1)])
        _answer(lab, job, queries[index], summaries[index])
        totals = rolls[index]
        clear(totals)
        for hit in range(lab.hits.count):
            for roll in range(ROLLS):
                totals[roll] += lab.hits.each[hit].rolls[roll]


@kernel
def each_hits_rolls(job: Job, queries: Array[Query], rolls: Array[Rolls], most_hits: int, count: int) -> None:
    lab = scratch(Lab)
    open_lab(lab, job.rules)
    for index in range(count):
        _answer(lab, job, queries[index], scratch(Summary))
        for hit in range(min(most_hits, lab.hits.count)):
            copy(rolls[index * most_hits + hit], lab.hits.each[hit].rolls)


@kernel
def loss_chances(
    job: Job, queries: Array[Query], uses: int, bounds: Array[I64], odds: Array[F64], chances: Array[F64], count: int
) -> None:
    """The chance that the HP lost lie within each query's pair of bounds. `odds` is room for `follow_uses`."""
    lab = scratch(Lab)
    open_lab(lab, job.rules)
    for index in range(count):
        query = queries[index]
        chances[index] = 0.0
        if query.attacker >= 0:
            clear_bench(lab, job.rules)
            hp = follow_uses(lab, query.move, _set_up(lab, job, query), uses, odds)
            for lost in range(max(0, bounds[2 * index]), min(hp, bounds[2 * index + 1]) + 1):
                chances[index] += odds[hp - lost]


@kernel
def list_offers(job: Job, queries: Array[Query], count: int) -> None:
    """A query for each battle, player, slot, move and foe's slot."""
    index, slots = 0, job.rules.slots
    for row in range(count):
        battle = struct_at(Battle, job.battles + row * BATTLE_STRIDE)
        for seat in range(2 * slots):
            side, foes = battle.sides[seat // slots], battle.sides[1 - seat // slots]
            mon, offer = in_slot(battle, side, seat % slots), side.request.slots[seat % slots]
            asked = side.request.phase == Phase.MOVE and mon.hp > 0
            forced = forced_slot(mon, offer)
            for option in range(MOVE_SLOTS * slots):
                query, foe = queries[index], in_slot(battle, foes, option % slots)
                query.attacker, query.defender, query.move, query.scene = -1, foe.id, 0, row
                if asked and foe.hp and is_offered(offer, option // slots, forced):
                    query.attacker, query.move = mon.id, move_in_slot(mon, offer, option // slots, forced)
                index += 1
