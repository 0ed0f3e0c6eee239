"""Plays one hit of the timeline, and finds whether it treats every amount of HP and every roll alike."""

from enum import IntEnum

from vecbattle.calc.positions import copy_position, same_position
from vecbattle.calc.rolls import roll_hit, same_rolls, strongest_roll, weakest_roll
from vecbattle.calc.setup import fix_roll
from vecbattle.calc.verdict.layout import Playout, Timeline
from vecbattle.calc.verdict.shortfalls import note_shortfalls
from vecbattle.calc.verdict.steps import (
    UNHURT,
    deal,
    finish_turn,
    forget_amounts,
    is_food,
    put_hp,
    reacts_at_half,
    rolls_depend_on_hp,
    watches_its_hp,
)
from vecbattle.dex.events import Event
from vecbattle.dex.ids import Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.listener_masks import in_mask, is_heard
from vecbattle.engine.state.queries import hits_substitute
from vecbattle.jit import clear, compiled, copy, inlined, scratch

_BY_FORMULA = 0  # in place of a damage: the engine works it out, with the roll that is fixed
_NO_LIMIT = 2**30


class Finding(IntEnum):
    """What a hit, and the rest of the turn after the last hit, do to the amounts of HP that the defender can have."""

    VARIED = 0  # they lead to different battles
    ALL_FALL = 1
    ALIKE = 2
    ALIKE_FOR_LESS = 3  # and any lower amount would fare the same


@inlined
def start_from(line: Timeline, hp: int) -> None:
    """All the rolls so far leave this amount."""
    line.low, line.high, line.shortfalls.count, line.margin = hp, hp, 0, -1


@inlined
def apply_hit(line: Timeline) -> None:
    """Moves the range of HP on, by what the engine was seen to do."""
    line.margin = line.fatal - (line.low - line.strongest)
    line.low = min(line.cap, line.low - line.strongest + line.change)
    line.high = min(line.cap, line.high - line.weakest + line.change)
    note_shortfalls(line.shortfalls, line.hit, line.strongest, line.high - line.low)


@compiled
def _strike(playout: Playout, battle: Battle, move: MoveData, hp: int, damage: int) -> int:
    """Deals the hit, and after the last one ends the turn. Gives the HP after any later hurt, or else UNHURT."""
    line, own_damage, hurt_to = playout.timeline, move.fixed_damage, UNHURT
    user, target = mon_of(battle, playout.work.attacker), mon_of(battle, playout.work.defender)
    put_hp(battle, target, hp, line.is_behind_substitute)
    move.fixed_damage = damage or own_damage
    line.goes_on = line.lands and deal(battle, move, user, target) and move.hit < line.planned
    move.fixed_damage = own_damage
    if target.hp and not line.goes_on:
        hurt_to = finish_turn(battle, line.before, move, user, target, line.lands or move.hit > 1, True)
    forget_amounts(battle, move, target, False, not line.goes_on)
    return hurt_to


@inlined
def _note_change(line: Timeline, left: int, hurt_to: int, hp: int) -> None:
    """From what became of the HP that one hit left."""
    line.change = hp - left
    line.fatal = max(0, left - hp, 0 if hurt_to == UNHURT or line.has_food else left - hurt_to)


@inlined
def _go_back(playout: Playout, battle: Battle, move: MoveData) -> None:
    """To just before the hit."""
    copy_position(battle, playout.timeline.before)
    copy(move, playout.work.ready_move)


@compiled
def _rolls_alike(playout: Playout, move: MoveData, hp: int) -> bool:
    """Rolls the hit again for another amount of HP, in `work.trial`."""
    line, trial = playout.timeline, playout.work.trial
    _go_back(playout, trial, move)
    user, target = mon_of(trial, playout.work.attacker), mon_of(trial, playout.work.defender)
    if reacts_at_half(target) and 2 * hp <= target.max_hp < 2 * line.high:
        return False
    target.hp = hp
    lands = line.planned > 0 and roll_hit(trial, move, user, target, line.other_hit)
    return lands == line.lands and (not lands or same_rolls(line.hit, line.other_hit))


@inlined
def _hp_if_alike(playout: Playout) -> int:
    """What the defender has left in `work.trial`, or 0 if anything else differs from the timeline."""
    work = playout.work
    target = mon_of(work.trial, work.defender)
    hp, target.hp = target.hp, mon_of(work.played, work.defender).hp
    return hp if hp and same_position(work.trial, work.played) else 0


@compiled
def _is_alike_down_to(playout: Playout, move: MoveData, low: int, rolls_again: bool) -> bool:
    """Plays the least HP that should be left standing, of the amounts from `low` up.

    If it gains more than the timeline did, and not from a berry, then the timeline's healing was cut off at full HP.
    """
    line, trial, most = playout.timeline, playout.work.trial, mon_of(playout.work.played, playout.work.defender).hp
    if not rolls_again:
        copy_position(trial, line.before)
        copy(move, playout.work.saved)
    elif not _rolls_alike(playout, move, low):
        return False
    if line.is_plain:
        return True
    left = max(low - line.strongest, line.fatal + 1)
    hp = max(low, left + line.weakest)
    hurt_to = _strike(playout, trial, move, hp, hp - left)
    least = _hp_if_alike(playout)
    if least == left + line.change:
        return True
    if line.has_food or not left + line.change < least <= most:
        return False
    line.cap = most
    _note_change(line, left, hurt_to, least)
    return left == max(low - line.strongest, line.fatal + 1) or _is_alike_down_to(playout, move, low, rolls_again)


@compiled(cold=True)
def _take_softened_hit(playout: Playout, move: MoveData) -> int:
    """One that meets Sturdy, Disguise or the like."""
    line, work = playout.timeline, playout.work
    if line.low < line.high:
        return Finding.VARIED
    _go_back(playout, work.trial, move)
    fix_roll(work, MECHANICS.damage_rolls - 1)
    _strike(playout, work.trial, move, line.high, _BY_FORMULA)
    fix_roll(work, 0)
    _go_back(playout, work.played, move)
    _strike(playout, work.played, move, line.high, _BY_FORMULA)
    least, most = _hp_if_alike(playout), mon_of(work.played, work.defender).hp
    is_shifted = most - least == line.strongest - line.weakest and line.strongest < line.high
    if not least or (least != most and not is_shifted):
        return Finding.VARIED
    if least == most:
        start_from(line, most)
    else:
        line.change, line.fatal = most - (line.high - line.weakest), 0
        apply_hit(line)
    return Finding.ALIKE


@inlined
def _take_shielded_hit(playout: Playout, move: MoveData, target: Mon) -> int:
    line, battle = playout.timeline, playout.work.played
    if move.rounded_off or (line.weakest < line.high and line.strongest >= line.low):
        return Finding.VARIED
    is_touched = is_heard(line.before, mon_of(line.before, target.id), Event.DAMAGE)
    if is_touched:  # rolling may have used up a Focus Sash or the like, which the hit does not reach
        _go_back(playout, battle, move)
    _strike(playout, battle, move, line.high, _BY_FORMULA if is_touched else line.weakest)
    if not target.hp:
        return Finding.ALL_FALL
    if line.weakest >= line.high:
        line.is_behind_substitute = False
        start_from(line, target.hp)
        return Finding.ALIKE
    line.change, line.fatal = 0, 0
    apply_hit(line)
    return Finding.ALIKE_FOR_LESS


@inlined
def _take_ordinary_hit(playout: Playout, move: MoveData, user: Mon, target: Mon) -> int:
    line, battle = playout.timeline, playout.work.played
    earlier, low = mon_of(line.before, target.id), max(1, line.low)
    depends, left = rolls_depend_on_hp(move, earlier), line.high - line.weakest
    copy(playout.work.saved, move)
    hurt_to = _strike(playout, battle, move, line.high, line.weakest) if left > 0 else UNHURT
    line.has_food = is_food(earlier.item) or is_food(target.item) or is_food(target.last_item)
    if left <= 0 or not target.hp:
        if left > 0 and line.has_food:  # it could save one with less HP
            return Finding.VARIED
        is_certain = low == line.high or not depends or _rolls_alike(playout, move, low)
        return Finding.ALL_FALL if is_certain else Finding.VARIED
    has_shrunk = is_dynamaxed(line.before, earlier) and not is_dynamaxed(battle, target)
    if has_shrunk or target.max_hp != earlier.max_hp:  # its HP may have been scaled, not shifted
        return Finding.VARIED
    _note_change(line, left, hurt_to, target.hp)
    only_heals = hurt_to == UNHURT and line.change >= 0
    is_watched = watches_its_hp(earlier) or watches_its_hp(target)
    line.is_plain = only_heals and not is_watched and target.hp < target.max_hp
    line.cap, finding = target.max_hp, Finding.ALIKE_FOR_LESS
    if depends or not line.is_plain:
        after, goes_on = scratch(MoveData), line.goes_on
        copy(after, move)
        rolls_again = depends or user.terastallized == Type.STELLAR  # rolling spends the Stellar boost
        has_eaten = target.last_item != 0 or target.item_state.age != earlier.item_state.age
        could_repeat = line.planned <= 1 and not (line.has_food and has_eaten) and low - line.strongest > line.fatal
        if not could_repeat or not _is_alike_down_to(playout, move, 1, rolls_again):
            if not _is_alike_down_to(playout, move, low, rolls_again):
                return Finding.VARIED
            finding = Finding.ALIKE
        copy(move, after)
        line.goes_on = goes_on
    line.highest_alike = target.max_hp if only_heals and not is_watched and not depends else line.high
    apply_hit(line)
    return finding


@compiled
def take_hit(playout: Playout, move: MoveData) -> int:
    """Gives a `Finding`. The hit is rolled in the timeline itself, and then dealt as a fixed damage."""
    line, battle, hit = playout.timeline, playout.work.played, playout.timeline.hit
    user, target = mon_of(battle, playout.work.attacker), mon_of(battle, playout.work.defender)
    copy_position(line.before, battle)
    copy(playout.work.ready_move, move)
    line.lands = line.planned > 0 and roll_hit(battle, move, user, target, hit)
    line.cap = line.highest_alike = _NO_LIMIT
    if not line.lands:
        if not playout.anything_landed or in_mask(target.hears, Event.TRY_HIT):  # it may have healed the target
            return Finding.VARIED
        _go_back(playout, battle, move)
        clear(hit)
    playout.anything_landed = True
    line.weakest, line.strongest = weakest_roll(hit), strongest_roll(hit)
    is_in_order = line.weakest == hit.rolls[0] and line.strongest == hit.rolls[MECHANICS.damage_rolls - 1]
    if not is_in_order or (line.lands and not line.weakest and not hit.absorbed):
        return Finding.VARIED
    if line.is_behind_substitute != hits_substitute(battle, move, target) or (line.margin >= 0 and line.change > 0):
        return Finding.VARIED
    if line.is_behind_substitute:
        return _take_shielded_hit(playout, move, target)
    if hit.endured or hit.absorbed:
        return _take_softened_hit(playout, move)
    return _take_ordinary_hit(playout, move, user, target)
