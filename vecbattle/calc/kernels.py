"""The calculator's compiled functions, as Python calls them. They trust their arguments."""

from collections.abc import Callable

from vecbattle.calc.chances import follow_uses
from vecbattle.calc.layout import (
    TYPED_HIDDEN_POWER,
    CalcWorkspace,
    DamageSummary,
    FieldSetup,
    HitRolls,
    MonSpec,
    PreparedMon,
    Query,
    QueryInputs,
)
from vecbattle.calc.rolls import find_rolls
from vecbattle.calc.setup import init_workspace, prepare, reset_battle, script_chance, set_up_battle
from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.gimmicks.dynamax import dynamax
from vecbattle.engine.gimmicks.mega import mega_evolve
from vecbattle.engine.gimmicks.terastal import terastallize
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.state.battle import Battle, Gimmick, Mon, Phase
from vecbattle.engine.state.groups import in_slot, mon_of, side_of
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
)
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.teams.builds import MOVE_SLOTS
from vecbattle.tracking.own_team import forced_slot, is_offered, move_in_slot


def run(function: Callable[..., None], *arguments: object) -> None:
    """Calls a kernel with numpy arrays, which a type checker does not take for `Array`s."""
    function(*arguments)


@kernel
def prepare_all(rules: Rules, specs: Array[MonSpec], prepared_mons: Array[PreparedMon], count: int) -> None:
    work = scratch(CalcWorkspace)
    init_workspace(work, rules)
    for index in range(count):
        prepare(work, rules, specs[index], prepared_mons[index])


@inlined
def move_of(query: Query) -> int:
    return Move.HIDDEN_POWER if query.move > TYPED_HIDDEN_POWER else query.move


@compiled(cold=True)
def _use_gimmicks(battle: Battle, mon: Mon, gimmicks: int) -> None:
    if gimmicks >> Gimmick.TERA & 1 and mon.can_tera:
        terastallize(battle, mon)
    if gimmicks >> Gimmick.MEGA & 1:
        mega_evolve(battle, mon)
    if (gimmicks & side_of(battle, mon).request.slots[mon.position].gimmicks) >> Gimmick.DYNAMAX & 1:
        dynamax(battle, mon)


@compiled
def set_up_query(work: CalcWorkspace, inputs: QueryInputs, query: Query) -> FieldSetup:
    if not address_of(inputs.battles):
        setup = inputs.setups[query.setup]
        set_up_battle(work, inputs.attackers[query.attacker], inputs.defenders[query.defender], query.move, setup)
        if query.move > TYPED_HIDDEN_POWER:
            mon_of(work.battle, work.attacker).build.hidden_power_type = query.move - TYPED_HIDDEN_POWER
        return setup
    battle = work.battle
    copy(battle, inputs.battles[query.setup])
    script_chance(work, battle)
    work.attacker, work.defender = query.attacker, query.defender
    if inputs.gimmicks:
        _use_gimmicks(battle, mon_of(battle, query.attacker), inputs.gimmicks)
    return inputs.setups[0]


@compiled
def _answer(work: CalcWorkspace, inputs: QueryInputs, query: Query, summary: DamageSummary) -> None:
    if query.attacker >= 0:
        find_rolls(work, move_of(query), set_up_query(work, inputs, query), summary)
    else:
        clear(summary)
        work.hits.count = 0


@inlined
def prefetch_inputs(inputs: QueryInputs, query: Query) -> None:
    move = DEX.moves[move_of(query)]
    for offset in range(0, size_of(move) + CACHE_LINE, CACHE_LINE):
        prefetch(address_of(move) + offset)
    if not address_of(inputs.battles):
        prefetch(address_of(inputs.setups[query.setup]))
        prefetch(address_of(inputs.setups[query.setup]) + size_of(FieldSetup) - 1)
        for offset in range(0, size_of(PreparedMon) + CACHE_LINE, CACHE_LINE):
            prefetch(address_of(inputs.attackers[query.attacker]) + offset)
            prefetch(address_of(inputs.defenders[query.defender]) + offset)


@inlined
def _add_rolls(rolls: Array[I32], row: int, hit: HitRolls) -> None:
    sums = scratch(HitRolls)  # reading them all before writing any lets the compiler add several at once
    for roll in range(MECHANICS.damage_rolls):
        sums.rolls[roll] = rolls[row * MECHANICS.damage_rolls + roll] + hit.rolls[roll]
    for roll in range(MECHANICS.damage_rolls):
        rolls[row * MECHANICS.damage_rolls + roll] = sums.rolls[roll]


@kernel
def total_rolls(
    inputs: QueryInputs, queries: Array[Query], rolls: Array[I32], summaries: Array[DamageSummary], count: int
) -> None:
    """`rolls` start at 0, and stay so for a query with no attacker, which is -1."""
    work = scratch(CalcWorkspace)
    init_workspace(work, inputs.rules)
    for index in range(count):
        prefetch_inputs(inputs, queries[min(index + 1, count - 1)])
        _answer(work, inputs, queries[index], summaries[index])
        for hit in range(work.hits.count):
            _add_rolls(rolls, index, work.hits.each[hit])


@kernel
def each_hits_rolls(inputs: QueryInputs, queries: Array[Query], rolls: Array[I32], most_hits: int, count: int) -> None:
    work = scratch(CalcWorkspace)
    init_workspace(work, inputs.rules)
    for index in range(count):
        _answer(work, inputs, queries[index], scratch(DamageSummary))
        for hit in range(min(most_hits, work.hits.count)):
            _add_rolls(rolls, index * most_hits + hit, work.hits.each[hit])


@kernel
def loss_chances(
    inputs: QueryInputs,
    queries: Array[Query],
    uses: int,
    bounds: Array[I64],
    odds: Array[F64],
    chances: Array[F64],
    count: int,
) -> None:
    """The chance that the HP lost lie within each query's pair of bounds. `odds` is room for `follow_uses`."""
    work = scratch(CalcWorkspace)
    init_workspace(work, inputs.rules)
    for index in range(count):
        query = queries[index]
        chances[index] = 0.0
        if query.attacker >= 0:
            reset_battle(work, inputs.rules)
            hp = follow_uses(work, move_of(query), set_up_query(work, inputs, query), uses, odds)
            for lost in range(max(0, bounds[2 * index]), min(hp, bounds[2 * index + 1]) + 1):
                chances[index] += odds[hp - lost]


@kernel
def speed_leads(inputs: QueryInputs, queries: Array[Query], leads: Array[I32], count: int) -> None:
    """Each is above 0 if the attacker moves first, and 0 for a tie."""
    work = scratch(CalcWorkspace)
    init_workspace(work, inputs.rules)
    for index in range(count):
        set_up_query(work, inputs, queries[index])
        update_speeds(work.battle, work.battle.on_field)
        leads[index] = mon_of(work.battle, work.attacker).speed - mon_of(work.battle, work.defender).speed


@kernel
def list_queries(inputs: QueryInputs, queries: Array[Query], count: int) -> None:
    """A query for each battle, player, slot, move and foe's slot."""
    index, slots = 0, inputs.rules.slots
    for row in range(count):
        battle = inputs.battles[row]
        for seat in range(2 * slots):
            side, foes = battle.sides[seat // slots], battle.sides[1 - seat // slots]
            mon, request = in_slot(battle, side, seat % slots), side.request.slots[seat % slots]
            asked = side.request.phase == Phase.MOVE and mon.hp > 0
            forced = forced_slot(mon, request)
            for option in range(MOVE_SLOTS * slots):
                query, foe = queries[index], in_slot(battle, foes, option % slots)
                query.attacker, query.defender, query.move, query.setup = -1, foe.id, 0, row
                if asked and foe.hp and is_offered(request, option // slots, forced):
                    query.attacker, query.move = mon.id, move_in_slot(mon, request, option // slots, forced)
                index += 1
