"""All the hits of one move, and what follows them."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import TargetResults, as_targets, run_spread_event, target_count, update_all
from vecbattle.engine.moves.accuracy import hits_again
from vecbattle.engine.moves.hit import hit_once
from vecbattle.engine.pokemon.fainting import announce_faints
from vecbattle.engine.pokemon.health import offer_emergency_exit, take_recoil
from vecbattle.engine.state.attackers import note_attack, note_attacker
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import after_first, first_id, includes, is_ally, member, members, mon_of, size_of
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.log import log, retarget_move
from vecbattle.engine.state.outcomes import FAILED, OK
from vecbattle.engine.state.queries import move_behind
from vecbattle.engine.state.records import Line, number, who
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.engine.state.suppression import has_ability, has_item
from vecbattle.jit import compiled, inlined, scratch


@inlined
def aim(hits: TargetResults, group: int) -> None:
    hits.count = 0
    while group:
        hits.mons[hits.count] = first_id(group)
        hits.count += 1
        group = after_first(group)


@compiled
def _hit_count(battle: Battle, move: MoveData, user: Mon) -> int:
    count = move.min_hits
    loaded = has_item(battle, user, Item.LOADED_DICE)
    if count < move.max_hits:
        count = MECHANICS.hit_counts[draw(battle, len(MECHANICS.hit_counts), DrawKind.HIT_COUNT)]
        if count < 4 and loaded and MECHANICS.loaded_dice_adds_hits:
            count = 5 - draw(battle, 2)
    return count - draw(battle, 7) if count == 10 and loaded else count


@inlined
def _can_go_on(battle: Battle, move: MoveData, user: Mon, targets: int, landed: int) -> bool:
    if landed and user.status == Cond.SLEEP:
        if MECHANICS.sleep_talk_hits_once or not (move.sleep_usable or move_behind(battle, move.cause).sleep_usable):
            return False
    for target in members(battle, targets):
        if target.hp:
            return True
    return False


@compiled(cold=True)
def _throw_dart(battle: Battle, move: MoveData, user: Mon, targets: int, hits: TargetResults) -> None:
    """Dragon Darts shows each hit's target, and with two targets it hits each once."""
    split = move.smart_target and size_of(targets) > 1
    target = member(battle, targets, move.hit - 1 if split else 0)
    if move.hit > 1:
        log(battle, Line.ANIM, user, move.id, who(target))
    else:
        retarget_move(battle, target)
    if not split:
        hit_once(battle, move, user, hits)
        return
    dart = scratch(TargetResults)
    aim(dart, target.id)
    hit_once(battle, move, user, dart)
    if move.hit == 1:
        hits.results[1] = FAILED
    hits.results[move.hit - 1] = dart.results[0]


@inlined
def remember_attack(target: Mon, user: Mon, result: int, times: int) -> None:
    target.attackers |= 1 << user.id
    target.last_hit_damage = max(0, result)
    if result < 0:
        return
    target.times_attacked += times
    if result:
        target.hurt_by_this_turn |= 1 << user.id
    if not is_ally(target, user):
        note_attacker(target, user)
        target.attacked_this_turn, target.last_foe_damage = True, result


@inlined
def is_sheer_forced(battle: Battle, move: MoveData, user: Mon) -> bool:
    return move.sheer_forced and has_ability(battle, user, Ability.SHEER_FORCE)


@inlined
def _aftermath(battle: Battle, move: MoveData, user: Mon, targets: int, hits: TargetResults, credited: int) -> None:
    touched = scratch(TargetResults)
    touched.count = 0
    for i in range(target_count(hits)):
        if hits.mons[i]:
            touched.mons[touched.count], touched.results[touched.count] = hits.mons[i], OK
            touched.count += 1
    run_spread_event(battle, Event.AFTER_MOVE_SECONDARY, touched, user, move.id)
    for i in range(target_count(hits)):
        target = member(battle, targets, i)
        if is_heard(battle, target, Event.EMERGENCY_EXIT) and target.hp and includes(credited, target):
            damage = move.total_damage if hits.count == 1 else max(0, hits.results[i])
            offer_emergency_exit(battle, target, target.hp_after_hurt + damage)


@inlined
def _strike_repeatedly(battle: Battle, move: MoveData, user: Mon, targets: int, hits: TargetResults) -> int:
    """Gives the number of hits that landed."""
    planned = _hit_count(battle, move, user) if move.min_hits else 1
    landed = 0
    while landed < planned and _can_go_on(battle, move, user, targets, landed):
        move.hit = landed + 1
        aim(hits, targets)
        if landed and move.multi_accuracy and not hits_again(battle, move, user, member(battle, targets, 0)):
            break
        if move.id == Move.DRAGON_DARTS:
            _throw_dart(battle, move, user, targets, hits)
        else:
            hit_once(battle, move, user, hits)
        failures = 0
        for i in range(target_count(hits)):
            failures += int(hits.results[i] == FAILED)
            if not move.smart_target or i == landed:
                move.total_damage += max(0, hits.results[i])
        if failures == hits.count:
            break
        landed += 1
        update_all(battle)
        if not user.hp and hits.count == 1:
            break
    return landed


@compiled
def hit_loop(battle: Battle, move: MoveData, user: Mon, targets: int) -> int:
    """Gives the group that counts as hit."""
    hits, targets = scratch(TargetResults), as_targets(targets)
    move.total_damage = 0
    landed = _strike_repeatedly(battle, move, user, targets, hits)
    if not landed:
        return 0
    announce_faints(battle, not user.hp)
    first = member(battle, targets, 0)
    uncounted = not MECHANICS.counts_lone_bonded_hit and move.parental_bond and move.hit == 1
    if move.min_hits and move.id != Move.DRAGON_DARTS and not uncounted:
        log(battle, Line.HITCOUNT, first, number(landed))
    if move.total_damage and (
        move.recoil_parts or move.mind_blown_recoil or move.id in (Move.STRUGGLE, Move.CHLOROBLAST)
    ):
        take_recoil(battle, move, user, move.total_damage)
    for i in range(target_count(hits)):
        if hits.mons[i] and hits.mons[i] != user.id:
            remember_attack(mon_of(battle, hits.mons[i]), user, hits.results[i], 1 if move.smart_target else landed)
            if MECHANICS.recalls_attacks:
                note_attack(mon_of(battle, hits.mons[i]), user, move.id)
    if move.ohko and not first.hp:
        log(battle, Line.OHKO)
    update_all(battle)
    # Of two darts' targets, Showdown keeps only the later.
    credited = member(battle, targets, landed - 1).id if move.smart_target and hits.count > 1 else targets
    if not is_sheer_forced(battle, move, user):
        _aftermath(battle, move, user, targets, hits, credited)
    return credited
