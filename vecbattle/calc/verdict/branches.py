"""Carries the chance of every amount of HP through the steps that the engine plays.

Effects look at HP only through thresholds. So the engine plays a step for both ends of a range of HP, and if they come
out alike, so does the *run* of amounts between them. If not, halving the range finds where the run ends.
"""

from vecbattle.calc.layout import HitRolls
from vecbattle.calc.rolls import same_rolls
from vecbattle.calc.verdict.layout import (
    BRANCH_LIMIT,
    STEPS_PER_ATTACK,
    Fate,
    Moment,
    NextHit,
    Outcome,
    Playout,
    Rolls,
)
from vecbattle.calc.verdict.luck import chance_of_last_hit
from vecbattle.calc.verdict.steps import (
    attack_in,
    copy_moment,
    find_next_hit,
    hit_depends_on_hp,
    hits_made,
    play_hit,
    same_moment,
)
from vecbattle.dex.events import Event
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.jit import compiled, inlined


@inlined
def row_of(playout: Playout, place: int) -> int:
    return place * playout.memory.row_length


@compiled
def branch_for(playout: Playout, moment: Moment) -> int:
    """The place of the branch that holds this moment, which may be a new one."""
    branches, free = playout.memory.branches, playout.branch_count
    for place in range(playout.branch_count):
        if not branches[place].in_use:
            free = min(free, place)
        elif same_moment(branches[place].moment, moment):
            return place
    if free == BRANCH_LIMIT:
        playout.answer.too_varied = True
        return free - 1
    if free == playout.rows_cleared:
        for index in range(row_of(playout, free), row_of(playout, free + 1)):
            playout.memory.odds[index] = 0.0
        playout.rows_cleared += 1
    playout.branch_count = max(playout.branch_count, free + 1)
    branch = branches[free]
    copy_moment(branch.moment, moment)
    branch.in_use, branch.low, branch.high = True, playout.memory.row_length, 0
    return free


@inlined
def drop_branch(playout: Playout, place: int) -> None:
    branch, odds, row = playout.memory.branches[place], playout.memory.odds, row_of(playout, place)
    for hp in range(branch.low, branch.high + 1):
        odds[row + hp] = 0.0
    branch.in_use = False


@compiled
def has_same_hit(playout: Playout, start: Moment, hp: int) -> bool:
    """Whether the next hit for this amount of HP is `playout.hit`."""
    one, other = playout.hit, playout.other_hit
    find_next_hit(playout, start, hp, other)
    if one.lands != other.lands or one.is_above_half != other.is_above_half:
        return False
    return not one.lands or (
        same_rolls(one.ordinary, other.ordinary)
        and (one.critical_chance == 0.0 or same_rolls(one.critical, other.critical))
    )


@inlined
def _same_outcome(playout: Playout, one: Outcome, other: Outcome, lead: int) -> bool:
    """The hit left `lead` more HP in the first. Healing that is cut off at full HP can even that out."""
    if one.fate != other.fate:
        return False
    if one.fate != Fate.STANDING:  # a berry could save those in between
        return mon_of(one.moment.battle, playout.work.defender).item == (
            mon_of(other.moment.battle, playout.work.defender).item
        )
    return one.hp - other.hp in (0, lead) and same_moment(one.moment, other.moment)


@inlined
def _next_to_try(tries: int, good: int, bad: int) -> int:
    """The far end, since most runs reach it; then the nearest, since many others hold one amount; then the middle."""
    return bad + 1 if tries == 0 else good - 1 if tries == 1 else (good + bad) // 2


@compiled
def _play_to(playout: Playout, left: int, outcome: Outcome) -> None:
    """Plays one of the pairs of HP and roll that leave so much."""
    deal, rolls = playout.deal, playout.rolls
    for index in range(deal.first, deal.last + 1):
        hp = left + rolls.damage[index] if left else deal.low
        if deal.low <= hp <= deal.high and (left or hp <= rolls.damage[index]):
            play_hit(playout, playout.hit, hp, rolls.index[index], outcome)
            return


@compiled
def _play_run(playout: Playout, top: int) -> int:
    """Plays the remainders from `top` down, as far as they come out alike. Gives the last of them."""
    remainders, outcome, other = playout.memory.remainders, playout.outcome, playout.other_outcome
    highest = remainders[top]
    _play_to(playout, highest.left, outcome)
    good, bad, tries, is_level = top, -1, 0, False
    if outcome.holds_for_less and top:
        good = int(remainders[0].left == 0)
        bad = good - 1
    while good - bad > 1:
        tried = _next_to_try(tries, good, bad)
        _play_to(playout, remainders[tried].left, other)
        if _same_outcome(playout, outcome, other, highest.left - remainders[tried].left):
            good, is_level = tried, outcome.hp == other.hp
        else:
            bad = tried
        tries += 1
    playout.runs, playout.change = playout.runs + 1 + int(is_level), outcome.hp - highest.left
    if outcome.fate != Fate.STANDING:
        total = 0.0
        for index in range(good, top + 1):
            total += remainders[index].chance
        if outcome.fate == Fate.FELL_LATER and outcome.moment.step % (playout.options.attacks * STEPS_PER_ATTACK) == 0:
            playout.fell_later += total
        else:
            playout.fell_to_attack += total
        return good
    place = branch_for(playout, outcome.moment)
    branch, odds, row, hp = playout.memory.branches[place], playout.memory.odds, row_of(playout, place), outcome.hp
    for index in range(top, good - 1, -1):
        hp = outcome.hp if is_level else remainders[index].left + playout.change
        odds[row + hp] += remainders[index].chance
    branch.low, branch.high = min(branch.low, hp), max(branch.high, outcome.hp)
    return good


@inlined
def _list_rolls(rolls: Rolls, hit: HitRolls) -> None:
    count = 0
    for roll in range(MECHANICS.damage_rolls):
        if not count or hit.rolls[roll] != rolls.damage[count - 1]:
            rolls.damage[count], rolls.index[count], rolls.chance[count] = hit.rolls[roll], roll, 0.0
            count += 1
        rolls.chance[count - 1] += 1 / MECHANICS.damage_rolls
    rolls.count = count


@compiled
def _deal_rolls(playout: Playout, first: int, last: int, weight: float) -> None:
    odds, remainders, rolls, hit = playout.memory.odds, playout.memory.remainders, playout.rolls, playout.hit
    row, low, high = playout.deal.row, playout.deal.low, playout.deal.high
    playout.deal.first, playout.deal.last = first, last
    least, most, fatal = high, 0, 0.0
    for index in range(first, last + 1):
        least, most = min(least, max(1, low - rolls.damage[index])), max(most, high - rolls.damage[index])
    for left in range(least, most + 1):
        remainders[left].chance = 0.0
    for index in range(first, last + 1):
        damage, share = rolls.damage[index], weight * rolls.chance[index]
        for hp in range(low, min(high, damage) + 1):
            fatal += share * odds[row + hp]
        for hp in range(max(low, damage + 1), high + 1):
            remainders[hp - damage].chance += share * odds[row + hp]
    endures = playout.luck.lands and (hit.critical if playout.luck.critical else hit.ordinary).endured
    count = int(fatal > 0.0 and (endures or hit.moment.is_behind_substitute))
    remainders[0].chance, remainders[0].left = fatal, 0
    playout.fell_to_attack += 0.0 if count else fatal
    for left in range(least, most + 1):
        if chance := remainders[left].chance:
            remainders[count].chance, remainders[count].left = chance, left
            count += 1
    while count:
        count = _play_run(playout, count - 1)


@inlined
def _take_rolls(playout: Playout, weight: float) -> None:
    hit, rolls = playout.hit, playout.rolls
    _list_rolls(rolls, hit.critical if playout.luck.critical else hit.ordinary)
    if not hit.is_remembered:
        _deal_rolls(playout, 0, rolls.count - 1, weight)
        return
    for index in range(rolls.count):
        if hit.is_shielded:
            rolls.damage[index] = 0
        _deal_rolls(playout, index, index, weight)


@inlined
def _note_first_hit(playout: Playout, hit: NextHit) -> None:
    weakest, target = hit.ordinary.rolls[0] * hit.lands, mon_of(hit.moment.battle, playout.work.defender)
    ends = weakest + hit.ordinary.rolls[MECHANICS.damage_rolls - 1] * hit.lands
    if playout.first_rolls < 0:
        may_endure = in_mask(target.hears, Event.DAMAGE)
        playout.first_rolls, playout.answer.is_overkill = ends, weakest >= target.max_hp and not may_endure
    elif ends != playout.first_rolls:
        playout.answer.rolls_change = True


@compiled
def _take_hit(playout: Playout) -> None:
    """Takes the amounts of HP in `playout.deal` through every way in which `playout.hit` can turn out."""
    hit, luck, rolls = playout.hit, playout.luck, playout.rolls
    moment, accuracy = hit.moment, 0.0
    if not hits_made(moment):
        _note_first_hit(playout, hit)
    if hit.lands:
        playout.anything_landed = True
        accuracy = moment.accuracy if not hits_made(moment) or moment.move.multi_accuracy else 1.0
    if accuracy < 1.0:
        luck.lands, luck.critical, luck.is_last = False, False, True
        rolls.count, rolls.damage[0], rolls.index[0], rolls.chance[0] = 1, 0, 0, 1.0
        _deal_rolls(playout, 0, 0, 1.0 - accuracy)
    if not accuracy:
        return
    last = chance_of_last_hit(playout, moment, mon_of(moment.battle, attack_in(playout, moment).user))
    for way in range(4):
        critical, is_last = way & 1 != 0, way & 2 != 0
        weight = (hit.critical_chance if critical else 1.0 - hit.critical_chance) * (last if is_last else 1.0 - last)
        if weight:
            luck.lands, luck.critical, luck.is_last = True, critical, is_last
            _take_rolls(playout, accuracy * weight)


@compiled
def advance(playout: Playout, place: int) -> None:
    """Moves all of a branch's chances on by one step. The branch's moment stays readable until another is made."""
    branch, odds, row = playout.memory.branches[place], playout.memory.odds, row_of(playout, place)
    top = branch.high
    while top >= branch.low:
        find_next_hit(playout, branch.moment, top, playout.hit)
        good, bad, tries = top if hit_depends_on_hp(playout, playout.hit) else branch.low, branch.low - 1, 0
        while good - bad > 1:
            tried = _next_to_try(tries, good, bad)
            if has_same_hit(playout, branch.moment, tried):
                good = tried
            else:
                bad = tried
            tries += 1
        playout.deal.row, playout.deal.low, playout.deal.high = row, good, top
        _take_hit(playout)
        top, playout.runs = good - 1, playout.runs + int(good > branch.low)
        while top >= branch.low and not odds[row + top]:
            top -= 1
    drop_branch(playout, place)
