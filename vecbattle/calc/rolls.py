"""Works out the rolls of each hit of a move."""

from vecbattle.calc.before_hit import choose_move, play_until_hit
from vecbattle.calc.layout import CalcWorkspace, DamageSummary, FieldSetup, HitList, HitRolls
from vecbattle.calc.positions import copy_position
from vecbattle.calc.setup import WORST_DRAW, fix_roll, keep_standing, roll_drawn
from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.abilities.formes import took_hit_on_face
from vecbattle.effects.moves.protection import substitute_hp
from vecbattle.engine.events import dispatch as events
from vecbattle.engine.events.dispatch import ONE, move_event, run_event, run_event_with_move, update_all
from vecbattle.engine.moves.damage import ROLLED, DamageTerms, damage_at_roll, settle_damage_terms
from vecbattle.engine.moves.hit import hit_once
from vecbattle.engine.moves.hit_loop import aim
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.outcomes import worked
from vecbattle.engine.state.queries import hits_substitute, volatile
from vecbattle.engine.state.rng import DrawKind
from vecbattle.jit import clear, compiled, copy, inlined, scratch

_REACTIONS = (Event.TRY_PRIMARY_HIT, Event.DAMAGE, Event.HIT, Event.DAMAGING_HIT, Event.UPDATE)
_SMALL_BASE, _SMALL_FACTOR, _FEW_STEPS = 2**12 - 1, 2**14 - 1, 2


@inlined
def same_rolls(one: HitRolls, other: HitRolls) -> bool:
    bits = 0
    for roll in range(MECHANICS.damage_rolls):
        bits |= one.rolls[roll] ^ other.rolls[roll]
    return not bits and one.endured == other.endured and one.absorbed == other.absorbed


@inlined
def weakest_roll(hit: HitRolls) -> int:
    """It is the first, unless the damage is so large that it wraps around."""
    least = hit.rolls[0]
    for roll in range(MECHANICS.damage_rolls):
        least = min(least, hit.rolls[roll])
    return least


@inlined
def strongest_roll(hit: HitRolls) -> int:
    most = hit.rolls[0]
    for roll in range(MECHANICS.damage_rolls):
        most = max(most, hit.rolls[roll])
    return most


@compiled(cold=True)
def _note_survival(battle: Battle, move: MoveData, defender: Mon, hit: HitRolls) -> None:
    """Something has softened a fatal hit. If that costs the defender its forme, it would have taken any hit."""
    species, hp = defender.species, defender.hp
    if took_hit_on_face(defender.ability_state):
        update_all(battle)
    hit.absorbed = defender.species != species
    hit.endured, hit.cost = not hit.absorbed, max(0, hp - defender.hp)
    if hit.absorbed and not hits_substitute(battle, move, defender):
        clear(hit.rolls)


@inlined
def _each_roll(battle: Battle, terms: DamageTerms, hit: HitRolls) -> None:
    for roll in range(MECHANICS.damage_rolls):
        hit.rolls[roll] = damage_at_roll(battle, terms, roll_drawn(roll))


@compiled
def fill_rolls(battle: Battle, given: DamageTerms, hit: HitRolls) -> None:
    """The compiler works on several rolls at once where it can see that the numbers are small and nothing branches.

    So the usual hit is rolled from a copy of its terms that is cut down to size, under rules that are constants.
    """
    terms, cartridge = scratch(DamageTerms), scratch(Battle)
    cartridge.rules.long_mask, cartridge.rules.short_mask = 2**32 - 1, 2**16 - 1
    terms.base, terms.steps = given.base & _SMALL_BASE, max(-_FEW_STEPS, min(_FEW_STEPS, given.steps))
    terms.stab, terms.modifier = given.stab & _SMALL_FACTOR, given.modifier & _SMALL_FACTOR
    terms.burned, terms.through_protection = False, False
    lost = terms.base ^ given.base | terms.steps ^ given.steps | terms.stab ^ given.stab
    lost |= terms.modifier ^ given.modifier | cartridge.rules.short_mask ^ battle.rules.short_mask
    if lost or given.burned or given.through_protection:
        _each_roll(battle, given, hit)
    elif terms.modifier == ONE:
        terms.modifier = ONE  # as a constant
        _each_roll(cartridge, terms, hit)
    else:
        _each_roll(cartridge, terms, hit)


@compiled
def roll_hit(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, hit: HitRolls) -> bool:
    """Says whether the hit lands. It deals no damage, but uses up what a real hit would, such as a berry."""
    hit.hp, hit.absorbed, hit.endured = defender.hp, False, False
    if not worked(move_event(battle, move, Event.TRY_HIT, defender, attacker)):
        return False
    bypasses, move.bypass_sub = move.bypass_sub, True  # or a Substitute would take the hit here and now
    if not MECHANICS.substitute_stops_draining:
        run_event(battle, Event.TRY_PRIMARY_HIT, defender, attacker, move.id)
    elif move.drain_percent and volatile(battle, defender, Cond.SUBSTITUTE).effect:
        return False
    move.bypass_sub, battle.active_target = bypasses, defender.id
    terms = scratch(DamageTerms)
    damage = settle_damage_terms(battle, move, attacker, defender, terms)
    if damage == ROLLED:
        fill_rolls(battle, terms, hit)
    elif damage >= 0:
        for roll in range(MECHANICS.damage_rolls):
            hit.rolls[roll] = damage
    else:
        return False
    fatal = defender.hp
    if run_event_with_move(battle, Event.DAMAGE, defender, attacker, move.id, fatal) != fatal:
        _note_survival(battle, move, defender, hit)
    return True


@inlined
def _hits_interact(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    """Whether one hit can change anything for the next but the defender's HP."""
    for event in _REACTIONS:
        if is_heard(battle, defender, event):
            return True
    return move.parental_bond or is_heard(battle, attacker, Event.UPDATE)


@compiled
def _play_hits(work: CalcWorkspace, move: MoveData, count: int, roll: int, hits: HitList) -> None:
    """Each hit is rolled on a copy of the battle, and then really dealt. No hit takes the defender's last HP."""
    battle, trial, aimed = work.played, work.trial, scratch(events.TargetResults)
    copy_position(battle, work.battle)
    copy(move, work.ready_move)
    attacker, defender = mon_of(battle, work.attacker), mon_of(battle, work.defender)
    fix_roll(work, roll)
    hits.count = 0
    # An explosion has cost its user's HP before the first hit, and a broken Disguise can cost the defender's last.
    while hits.count < count and (attacker.hp or not hits.count) and defender.hp:
        move.hit = hits.count + 1
        copy_position(trial, battle)
        copy(work.saved, move)
        if not roll_hit(trial, move, mon_of(trial, attacker.id), mon_of(trial, defender.id), hits.each[hits.count]):
            break
        hits.count += 1
        if hits.count < count:
            copy(move, work.saved)
            aim(aimed, defender.id)
            hit_once(battle, move, attacker, aimed)
            move.total_damage += max(0, aimed.results[0])
            keep_standing(battle, defender, max(1, defender.hp))
            update_all(battle)
    fix_roll(work, 0)


@inlined
def _are_alike(one: HitList, other: HitList) -> bool:
    for index in range(one.count):
        for roll in range(MECHANICS.damage_rolls):
            if one.each[index].rolls[roll] != other.each[index].rolls[roll]:
                return False
    return one.count == other.count


@compiled(cold=True)
def _roll_dependent_hits(work: CalcWorkspace, move: MoveData, count: int) -> None:
    """Where the weakest and the strongest rolls lead to the same later hits, so do those between."""
    hits, other = work.hits, work.other_hits
    copy(work.ready_move, move)
    _play_hits(work, move, count, 0, hits)
    _play_hits(work, move, count, MECHANICS.damage_rolls - 1, other)
    if _are_alike(hits, other):
        return
    for roll in range(1, MECHANICS.damage_rolls):
        _play_hits(work, move, count, roll, other)
        while hits.count < other.count:
            clear(hits.each[hits.count])
            hits.count += 1
        for index in range(hits.count):
            hits.each[index].rolls[roll] = other.each[index].rolls[roll] if index < other.count else 0


@compiled
def _repeat_first_hit(hits: HitList, substitute: int) -> None:
    """A roll that has broken the Substitute deals nothing more."""
    first = hits.each[0]
    while hits.count < hits.planned and (not substitute or hits.count * first.rolls[0] < substitute):
        copy(hits.each[hits.count], first)
        for roll in range(MECHANICS.damage_rolls):
            if substitute and hits.count * first.rolls[roll] >= substitute:
                hits.each[hits.count].rolls[roll] = 0
        hits.count += 1


@inlined
def find_rolls(work: CalcWorkspace, move_id: int, setup: FieldSetup, summary: DamageSummary) -> None:
    """Fills `work.hits`, and leaves `work.battle` in the middle of the move."""
    battle, hits = work.battle, work.hits
    attacker, defender = mon_of(battle, work.attacker), mon_of(battle, work.defender)
    work.workspace.script.fixed[DrawKind.CRITICAL_HIT] = 1 if setup.critical else WORST_DRAW
    summary.hp, summary.max_hp = defender.hp, defender.max_hp
    hits.count, summary.substitute = 0, 0
    move = choose_move(battle, move_id, attacker, defender, setup)
    count = play_until_hit(battle, move, attacker, defender, setup)
    hits.planned = count
    if is_shielded := count > 0 and hits_substitute(battle, move, defender):
        summary.substitute = int(substitute_hp(volatile(battle, defender, Cond.SUBSTITUTE)) + 0.5)
    if MECHANICS.hits_share_damage and count > 1:
        move.hit = 1
        if roll_hit(battle, move, attacker, defender, hits.each[0]):
            hits.count = 1
            _repeat_first_hit(hits, summary.substitute)
    elif count > 1 and _hits_interact(battle, move, attacker, defender):
        _roll_dependent_hits(work, move, count)
    else:
        for index in range(count):
            move.hit = index + 1
            if not roll_hit(battle, move, attacker, defender, hits.each[index]):
                break
            hits.count += 1
            defender.hp = max(1, defender.hp - hits.each[index].rolls[0])
    summary.hits, summary.endures, summary.knocks_out = hits.count, False, work.fell_on_entry
    if hits.count:
        first, summary.endures = hits.each[0], hits.each[hits.count - 1].endured
        summary.knocks_out |= (weakest_roll(first) >= summary.hp) & (not first.endured) & (not is_shielded)
