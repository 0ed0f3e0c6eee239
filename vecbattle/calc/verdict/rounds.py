"""Plays a question's attacks round after round, and adds up the chance of a knock-out."""

from vecbattle.calc.kernels import move_of, prefetch_inputs, set_up_query
from vecbattle.calc.layout import DamageSummary, Query, QueryInputs
from vecbattle.calc.positions import copy_position, same_position
from vecbattle.calc.rolls import find_rolls
from vecbattle.calc.setup import fix_roll, init_workspace, place_mon, start_mon
from vecbattle.calc.verdict.branches import advance, branch_for, drop_branch, has_same_hit, row_of
from vecbattle.calc.verdict.causes import forget_records, note_causes
from vecbattle.calc.verdict.layout import STEPS_PER_ATTACK, Answer, Fate, Memory, Moment, Options, Playout
from vecbattle.calc.verdict.shortfalls import NEARLY_CERTAIN, init_shortfalls
from vecbattle.calc.verdict.steps import find_next_hit, hit_depends_on_hp, play_hit, whole_substitute_hp
from vecbattle.calc.verdict.timeline import find_soonest
from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import single_event
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import mon_of, side_of
from vecbattle.engine.state.listener_masks import refresh, remove_from_mask
from vecbattle.jit import Array, address_of, clear, compiled, copy, inlined, kernel, scratch


@compiled(cold=True)
def _add_second_attacker(playout: Playout, record: int) -> int:
    """In doubles it is the first one's ally, and in singles it waits on the bench. Gives its id."""
    battle, prepared = playout.work.battle, playout.inputs.attackers[record]
    side, size = battle.sides[0], battle.sides[0].size
    mon = place_mon(battle, side, 1, prepared.mon)
    side.size, mon.is_active = max(size, side.size), playout.setup.doubles
    refresh(battle, mon)
    if mon.is_active and prepared.needs_start:
        start_mon(battle, mon, prepared)
    return mon.id


@inlined
def _plan_attacks(playout: Playout, queries: Array[Query], first: int) -> None:
    """A turn ends after each attack, unless the next is by an ally that has yet to move in it."""
    second, shares_turn = 0, False
    for index in range(playout.options.attacks):
        attack, query = playout.attacks[index], queries[first + index]
        attack.move, attack.record, attack.user, attack.ends_turn = (
            query.move,
            query.attacker,
            playout.work.attacker,
            True,
        )
        if query.attacker != queries[first].attacker:
            second = second or _add_second_attacker(playout, query.attacker)
            attack.user = second
        shares_turn = index > 0 and playout.setup.doubles and not shares_turn
        if shares_turn := shares_turn and attack.user != playout.attacks[index - 1].user:
            playout.attacks[index - 1].ends_turn = False


@inlined
def _start_toxic_counter(battle: Battle, mon: Mon) -> None:
    """Gens 1 and 2 keep it in a volatile."""
    if MECHANICS.ivs_are_dvs and mon.status == Cond.TOXIC:
        single_event(battle, mon.status, Event.START, mon.status_state, mon)


@inlined
def _skip_countdowns(battle: Battle) -> None:
    """A described field lasts, and only weather does more than count down when the field's turn ends."""
    remove_from_mask(battle.field_hears, Event.SIDE_RESIDUAL)
    if not battle.weather:
        remove_from_mask(battle.field_hears, Event.FIELD_RESIDUAL)


@compiled(cold=True)
def _always_hits_substitute(playout: Playout, start: Moment, hp: int) -> bool:
    """Otherwise each amount that the Substitute has left needs a branch of its own, which is slower."""
    user = mon_of(start.battle, playout.work.attacker)
    if playout.options.attacks > 1 or playout.setup.z_move or is_dynamaxed(start.battle, user):
        return False
    find_next_hit(playout, start, hp, playout.hit)
    return playout.hit.is_shielded and not MECHANICS.hits_share_damage


@inlined
def _set_up(playout: Playout, queries: Array[Query], first: int) -> None:
    work, inputs = playout.work, playout.inputs
    battle = work.battle
    battle.log = address_of(playout.memory.log)
    forget_records(battle)
    copy(playout.setup, set_up_query(work, inputs, queries[first]))
    battle.log = address_of(playout.memory.log)
    user, target = mon_of(battle, work.attacker), mon_of(battle, work.defender)
    note_causes(battle, target, playout.answer)
    _plan_attacks(playout, queries, first)
    side_of(battle, user).left += 1  # so that the turn goes on if it faints
    if not address_of(inputs.battles):
        _start_toxic_counter(battle, user)
        _start_toxic_counter(battle, target)
        _skip_countdowns(battle)
    if playout.options.without_defenders_item:
        target.item = 0
        refresh(battle, target)


@inlined
def _start_branch(playout: Playout) -> None:
    battle, start = playout.work.battle, playout.outcome.moment
    target = mon_of(battle, playout.work.defender)
    copy_position(start.battle, battle)
    start.step, playout.branch_count, playout.first_rolls, playout.anything_landed = 0, 0, -1, False
    start.is_behind_substitute, hp = False, target.hp
    if (shield := whole_substitute_hp(battle, target)) and _always_hits_substitute(playout, start, hp):
        start.is_behind_substitute, hp = True, shield
    branch = playout.memory.branches[branch_for(playout, start)]
    branch.low, branch.high, playout.memory.odds[hp] = hp, hp, 1.0


@inlined
def _only_branch(playout: Playout) -> int:
    """Its place; or -1 if there is none, and -2 if there are several."""
    found = -1
    for place in range(playout.branch_count):
        if playout.memory.branches[place].in_use:
            found = place if found == -1 else -2
    return found


@compiled
def _repeats(playout: Playout, before: int, after: int) -> bool:
    """Whether the round just played, which had one run, goes the same way from any HP that later rounds can reach."""
    start, branch = playout.memory.branches[before].moment, playout.memory.branches[after]
    hit, outcome, weakest, change = playout.hit, playout.outcome, playout.rolls.damage[0], playout.change
    if change > weakest or start.is_behind_substitute or not same_position(start.battle, branch.moment.battle):
        return False
    if hit.lands and (hit.ordinary.endured or hit.is_remembered):
        return False
    if hit_depends_on_hp(playout, hit) and not has_same_hit(playout, start, 1):
        return False
    if outcome.holds_for_less:
        return True
    left = max(1, 1 - change)
    if left + weakest > branch.high:
        return False
    play_hit(playout, hit, left + weakest, 0, outcome)
    return (
        outcome.fate == Fate.STANDING
        and outcome.hp == left + change
        and same_position(outcome.moment.battle, start.battle)
    )


@compiled
def _repeat_round(playout: Playout, place: int) -> None:
    """By arithmetic alone, and in place: HP never rises, so each amount is read before a higher one adds to it."""
    branch, odds, row = playout.memory.branches[place], playout.memory.odds, row_of(playout, place)
    rolls, change, low, high = playout.rolls, playout.change, playout.memory.row_length, 0
    count, fell_to_attack, fell_later = rolls.count, 0.0, 0.0
    for hp in range(branch.low, branch.high + 1):
        if chance := odds[row + hp]:
            odds[row + hp], standing = 0.0, count
            while standing and (left := hp - rolls.damage[standing - 1]) <= max(0, -change):
                standing -= 1
                fell_to_attack += chance * rolls.chance[standing] if left <= 0 else 0.0
                fell_later += chance * rolls.chance[standing] if left > 0 else 0.0
            for index in range(standing):
                odds[row + hp + change - rolls.damage[index]] += chance * rolls.chance[index]
            if standing:
                low, high = min(low, hp + change - rolls.damage[standing - 1]), hp + change - rolls.damage[0]
    branch.low, branch.high, branch.in_use = low, high, high > 0
    playout.fell_to_attack, playout.fell_later = fell_to_attack, fell_later


@inlined
def _play_round(playout: Playout, number: int) -> None:
    branches, steps = playout.memory.branches, playout.options.attacks * STEPS_PER_ATTACK
    step, end = number * steps, (number + 1) * steps
    while step < end:
        for place in range(playout.branch_count):
            if branches[place].in_use and branches[place].moment.step == step:
                advance(playout, place)
        step = end
        for place in range(playout.branch_count):
            if branches[place].in_use:
                step = min(step, branches[place].moment.step)


@inlined
def _drop_branches_without_attacker(playout: Playout) -> bool:
    """Says whether there was one."""
    dropped = False
    for place in range(playout.branch_count):
        branch = playout.memory.branches[place]
        if branch.in_use and not mon_of(branch.moment.battle, playout.work.attacker).hp:
            drop_branch(playout, place)
            dropped = True
    return dropped


@compiled
def _play_rounds(playout: Playout) -> None:
    answer, options = playout.answer, playout.options
    may_repeat = options.attacks == 1 and not address_of(playout.memory.log)
    place, repeating, has_survivors = 0, False, False
    while answer.rounds < options.rounds and place != -1 and not (options.until_possible and answer.chance):
        playout.fell_to_attack, playout.fell_later, playout.runs, before = 0.0, 0.0, 0, place
        if repeating:
            _repeat_round(playout, place)
        else:
            _play_round(playout, answer.rounds)
            has_survivors = _drop_branches_without_attacker(playout) or has_survivors
        if not playout.anything_landed:
            return
        place = _only_branch(playout)
        answer.rounds += 1
        answer.chance_by_attacks = min(NEARLY_CERTAIN, answer.chance + playout.fell_to_attack)
        answer.chance = min(NEARLY_CERTAIN, answer.chance_by_attacks + playout.fell_later)
        goes_on = answer.rounds < options.rounds and not (options.until_possible and answer.chance)
        if may_repeat and goes_on and playout.runs == 1 and min(before, place) >= 0 and not playout.hit.critical_chance:
            repeating = playout.hit.moment.accuracy == 1.0 and _repeats(playout, before, place)
    if place == -1 and not has_survivors:
        answer.chance = 1.0
        answer.chance_by_attacks = answer.chance_by_attacks if playout.fell_later else 1.0
    if answer.rounds < options.rounds and not options.until_possible:
        answer.chance_by_attacks = answer.chance


@compiled
def _follow_branches(playout: Playout) -> None:
    _start_branch(playout)
    _play_rounds(playout)
    for place in range(playout.branch_count):
        if playout.memory.branches[place].in_use:
            drop_branch(playout, place)


@compiled(cold=True)
def _are_hits_overkill(playout: Playout, move: int) -> bool:
    """Whether the move has several hits, whose weakest rolls add up to all of the defender's HP."""
    work, summary, total = playout.work, scratch(DamageSummary), 0
    work.battle.log = 0
    fix_roll(work, 0)
    find_rolls(work, move, playout.setup, summary)
    for hit in range(work.hits.count):
        total += work.hits.each[hit].rolls[0]
    return work.hits.count > 1 and total >= summary.max_hp


@inlined
def _answer(playout: Playout, queries: Array[Query], index: int) -> None:
    answer, options, summaries = playout.answer, playout.options, playout.memory.summaries
    is_lucky = options.accuracy or options.critical_hits or options.varying_hits
    may_cut_short = options.only_chance and options.attacks == 1 and not is_lucky
    if may_cut_short and address_of(summaries) and (summaries[index].knocks_out or not summaries[index].hits):
        answer.rounds, answer.chance = 1, float(summaries[index].knocks_out)
        return
    _set_up(playout, queries, index * options.attacks)
    if playout.work.fell_on_entry:
        answer.rounds, answer.chance, answer.chance_by_attacks = 1, 1.0, 1.0
    elif not may_cut_short or MECHANICS.ivs_are_dvs:
        _follow_branches(playout)
        if address_of(playout.memory.log) and options.attacks == answer.rounds == 1 and not answer.is_overkill:
            answer.is_overkill = _are_hits_overkill(playout, move_of(queries[index]))
    elif not find_soonest(playout):
        answer.rounds = 0
        _follow_branches(playout)


@kernel
def find_answers(
    inputs: QueryInputs, queries: Array[Query], options: Options, memory: Memory, answers: Array[Answer], count: int
) -> None:
    """Each question is `options.attacks` queries in a row, which share a defender and a field."""
    playout = scratch(Playout)
    init_workspace(playout.work, inputs.rules)
    copy(playout.inputs, inputs)
    copy(playout.options, options)
    copy(playout.memory, memory)
    init_shortfalls(playout.timeline.shortfalls)
    playout.rows_cleared, answer = 0, playout.answer
    for index in range(count):
        clear(answer)
        prefetch_inputs(inputs, queries[min(index + 1, count - 1) * options.attacks])
        if queries[index * options.attacks].attacker >= 0:
            _answer(playout, queries, index)
        copy(answers[index], answer)
