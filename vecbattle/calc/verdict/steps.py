"""Has the engine play one step for one amount of HP: a hit, and after the last hit the rest of the turn.

The defender does nothing, and everyone else gets back the HP that they lose or gain.
"""

from vecbattle.calc.before_hit import choose_move, play_until_hit
from vecbattle.calc.layout import TYPED_HIDDEN_POWER, HitRolls
from vecbattle.calc.positions import copy_position, same_position
from vecbattle.calc.rolls import roll_hit
from vecbattle.calc.setup import WORST_DRAW, fix_roll, keep_standing, start_mon
from vecbattle.calc.verdict.causes import forget_records, note_causes
from vecbattle.calc.verdict.layout import STEPS_PER_ATTACK, Attack, Fate, Moment, NextHit, Outcome, Playout
from vecbattle.calc.verdict.luck import accuracy_of, chance_drawn, watch_draws
from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.moves.protection import set_substitute_hp, substitute_hp
from vecbattle.engine.events.dispatch import TargetResults, answers, move_event, run_event, update_all
from vecbattle.engine.events.effect_states import recycle_states
from vecbattle.engine.field.field_events import residual_event
from vecbattle.engine.gimmicks.dynamax import end_spent_dynamax
from vecbattle.engine.moves.hit import hit_once
from vecbattle.engine.moves.hit_loop import aim, is_sheer_forced
from vecbattle.engine.moves.using import deactivate
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile
from vecbattle.engine.pokemon.fainting import announce_faints
from vecbattle.engine.pokemon.formes import restate_modified_stats
from vecbattle.engine.pokemon.health import at_half_or_less
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import actives, mon_of, slotted
from vecbattle.engine.state.listener_masks import in_mask, is_heard
from vecbattle.engine.state.outcomes import FAILED, OK, UNSET
from vecbattle.engine.state.queries import has_volatile, hits_substitute, is_berry, move_at, volatile
from vecbattle.engine.state.rng import DrawKind
from vecbattle.engine.turn.switching import switch_in
from vecbattle.jit import clear, compiled, copy, inlined, scratch

UNHURT = -1


@inlined
def hits_made(moment: Moment) -> int:
    return moment.step % STEPS_PER_ATTACK


@inlined
def attack_in(playout: Playout, moment: Moment) -> Attack:
    count = playout.options.attacks
    return playout.attacks[moment.step // STEPS_PER_ATTACK % count if count > 1 else 0]


@inlined
def copy_moment(moment: Moment, source: Moment) -> None:
    copy_position(moment.battle, source.battle)
    moment.step, moment.planned, moment.accuracy = source.step, source.planned, source.accuracy
    moment.is_behind_substitute = source.is_behind_substitute
    if hits_made(source):
        copy(moment.move, source.move)


@inlined
def same_moment(one: Moment, other: Moment) -> bool:
    if one.step != other.step or one.is_behind_substitute != other.is_behind_substitute:
        return False
    if not same_position(one.battle, other.battle):
        return False
    return not hits_made(one) or (
        one.planned == other.planned
        and one.move.total_damage == other.move.total_damage
        and one.move.fixed_damage == other.move.fixed_damage
    )


@inlined
def put_hp(battle: Battle, target: Mon, hp: int, is_behind_substitute: bool) -> None:
    if is_behind_substitute:
        set_substitute_hp(volatile(battle, target, Cond.SUBSTITUTE), hp)
    else:
        target.hp = hp


@inlined
def whole_substitute_hp(battle: Battle, target: Mon) -> int:
    """0 if it has no Substitute, or one with part of a point."""
    state = volatile(battle, target, Cond.SUBSTITUTE)
    return int(substitute_hp(state)) if state.effect and float(int(substitute_hp(state))) == substitute_hp(state) else 0


@inlined
def _take_hp(moment: Moment, target: Mon) -> int:
    shield = whole_substitute_hp(moment.battle, target) if moment.is_behind_substitute else 0
    hp, moment.is_behind_substitute = shield or target.hp, shield > 0
    put_hp(moment.battle, target, 1, moment.is_behind_substitute)
    return hp


@compiled(cold=True)
def _send_in(playout: Playout, battle: Battle, attack: Attack) -> None:
    """In singles, the other attacker takes over with no turn spent on it."""
    user, prepared = mon_of(battle, attack.user), playout.inputs.attackers[attack.record]
    switch_in(battle, user, 0)
    battle.sides[0].total_fainted, user.active_turns = prepared.extras.fallen, prepared.mon.active_turns
    restate_modified_stats(battle, user)
    if prepared.needs_start:
        start_mon(battle, user, prepared)


@inlined
def choose_attack(playout: Playout, battle: Battle, attack: Attack, user: Mon, target: Mon) -> MoveData:
    setup, move_id = playout.setup, attack.move
    if not user.is_active and user.hp:
        _send_in(playout, battle, attack)
    if move_id > TYPED_HIDDEN_POWER:
        move_id, user.build.hidden_power_type = Move.HIDDEN_POWER, move_id - TYPED_HIDDEN_POWER
    if setup.helping_hand and user.hp:
        if not has_volatile(battle, user, Cond.HELPING_HAND):
            add_volatile(battle, user, Cond.HELPING_HAND)
        volatile(battle, user, Cond.HELPING_HAND).duration = 0
    return choose_move(battle, move_id, user, target, setup)


@inlined
def _begin_attack(playout: Playout, moment: Moment, attack: Attack, user: Mon, target: Mon) -> MoveData:
    battle = moment.battle
    move = choose_attack(playout, battle, attack, user, target)
    moment.planned = play_until_hit(battle, move, user, target, playout.setup) if user.hp else 0
    if playout.options.without_secondaries:
        move.secondary_count = 0
    moment.accuracy = accuracy_of(playout, battle, move, user) if playout.options.accuracy and moment.planned else 1.0
    return move


@inlined
def _roll_on_a_copy(playout: Playout, moment: Moment, user: int, rolls: HitRolls) -> bool:
    trial, move = playout.work.trial, move_at(moment.battle, moment.move.place)
    copy_position(trial, moment.battle)
    copy(move, moment.move)
    return roll_hit(trial, move, mon_of(trial, user), mon_of(trial, playout.work.defender), rolls)


@inlined
def force_critical(playout: Playout, critical: bool) -> None:
    playout.work.workspace.script.fixed[DrawKind.CRITICAL_HIT] = 1 if critical or playout.setup.critical else WORST_DRAW


@inlined
def reacts_at_half(mon: Mon) -> bool:
    """Whether it may matter that a move takes its HP from above half to half or less, as it does for Berserk."""
    return answers(mon.ability, Event.AFTER_MOVE_SECONDARY)


@compiled
def find_next_hit(playout: Playout, start: Moment, hp: int, hit: NextHit) -> None:
    moment, attack = hit.moment, attack_in(playout, start)
    copy_moment(moment, start)
    battle = moment.battle
    user, target = mon_of(battle, attack.user), mon_of(battle, playout.work.defender)
    put_hp(battle, target, hp, moment.is_behind_substitute)
    force_critical(playout, False)
    if not hits_made(start):
        copy(moment.move, _begin_attack(playout, moment, attack, user, target))
    move = moment.move
    move.hit, hit.critical_chance = hits_made(start) + 1, 0.0
    hit.lands = moment.planned > 0 and _roll_on_a_copy(playout, moment, user.id, hit.ordinary)
    if hit.lands and playout.options.critical_hits and not playout.setup.critical:
        watch_draws(battle, DrawKind.CRITICAL_HIT)
        _roll_on_a_copy(playout, moment, user.id, hit.critical)
        hit.critical_chance = chance_drawn(battle, 0.0)
    reacts = reacts_at_half(target)
    hit.is_above_half = reacts and not at_half_or_less(target)
    hit.is_shielded = not moment.is_behind_substitute and hits_substitute(battle, move, target)
    hit.is_remembered = hit.is_shielded or (moment.planned > 1 and (reacts or MECHANICS.hits_share_damage))


@inlined
def rolls_depend_on_hp(move: MoveData, target: Mon) -> bool:
    """Whether they could be others for another amount of HP. Only the move and its target can ask."""
    for event in (Event.BASE_POWER_CALLBACK, Event.DAMAGE_CALLBACK, Event.BASE_POWER, Event.DAMAGE):
        if in_mask(move.hears, event):
            return True
    for event in (Event.EFFECTIVENESS, Event.DAMAGE):
        if in_mask(target.hears, event):
            return True
    is_shelled = target.ability == Ability.TERA_SHELL
    return move.ohko or is_shelled or reacts_at_half(target) or in_mask(target.overhears, Event.MODIFY_DAMAGE)


@inlined
def hit_depends_on_hp(playout: Playout, hit: NextHit) -> bool:
    """Its rolls, or whether it lands at all."""
    move, target = hit.moment.move, mon_of(hit.moment.battle, playout.work.defender)
    may_fail = in_mask(move.hears, Event.TRY_IMMUNITY) or in_mask(target.hears, Event.TRY_HIT)
    return not hit.moment.is_behind_substitute and (may_fail or rolls_depend_on_hp(move, target))


@inlined
def is_food(item: int) -> bool:
    return is_berry(item) or item == Item.BERRY_JUICE


@inlined
def watches_its_hp(mon: Mon) -> bool:
    if in_mask(mon.hears, Event.UPDATE) or in_mask(mon.hears, Event.DAMAGE) or reacts_at_half(mon):
        return True
    return answers(mon.ability, Event.RESIDUAL) or (is_food(mon.item) and answers(mon.item, Event.RESIDUAL))


@inlined
def _give_back_hp(battle: Battle, before: Battle, target: Mon) -> None:
    for mon in slotted(battle):
        if mon != target and not mon.fainted and not mon.faint_queued:
            mon.hp = mon_of(before, mon.id).hp


@compiled
def deal(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    """Says whether more hits can follow."""
    aimed, hp = scratch(TargetResults), user.hp
    shielded = hits_substitute(battle, move, target)
    if not MECHANICS.substitute_acts_on_try_hit or run_event(battle, Event.TRY_HIT, target, user, move.id):
        aim(aimed, target.id)
        hit_once(battle, move, user, aimed)
        target.last_hit_damage = max(0, aimed.results[0])
        move.total_damage += target.last_hit_damage
    if not move.faints_always and not move.faints_if_hit:
        keep_standing(battle, user, hp)
    if target.hp:
        update_all(battle)
    if MECHANICS.hits_share_damage:
        move.fixed_damage = battle.early.last_damage
        return shielded == hits_substitute(battle, move, target)
    return user.hp > 0


@inlined
def _finish_attack(battle: Battle, move: MoveData, user: Mon, target: Mon, landed: bool) -> None:
    hp = user.hp
    if landed:
        update_all(battle)
        if not is_sheer_forced(battle, move, user):
            run_event(battle, Event.AFTER_MOVE_SECONDARY, target, user, move.id)
        if move.stages_after and user.hp:
            boost(battle, user, move.stages_after, user, move.id, by_self=True)
        if not is_sheer_forced(battle, move, user):
            move_event(battle, move, Event.AFTER_MOVE_SECONDARY_SELF, user, target)
            run_event(battle, Event.AFTER_MOVE_SECONDARY_SELF, user, target, move.id)
    user.move_result, user.move_actions, battle.last_successful_move = OK if landed else FAILED, 1, move.id * landed
    move_event(battle, move, Event.AFTER_MOVE, user, target)
    run_event(battle, Event.AFTER_MOVE, user, target, move.id)
    for passing in (Cond.TWO_TURN_MOVE, Cond.PARTIAL_TRAPPING_LOCK):
        if has_volatile(battle, user, passing):
            drop_volatile(battle, user, passing)
    if hp:
        keep_standing(battle, user, hp)
    deactivate(battle, True)
    battle.queue_length, battle.current_move, battle.moves_in_use = 0, 0, 0
    announce_faints(battle)
    update_all(battle)


@inlined
def _anything_ends_turn(battle: Battle) -> bool:
    by_field = in_mask(battle.field_hears, Event.FIELD_RESIDUAL) or in_mask(battle.field_hears, Event.SIDE_RESIDUAL)
    return by_field or in_mask(battle.heard, Event.RESIDUAL) or in_mask(battle.heard, Event.UPDATE)


@inlined
def _end_turn(battle: Battle, before: Battle, user: Mon, target: Mon) -> None:
    if has_volatile(battle, target, Cond.GLAIVE_RUSH):
        drop_volatile(battle, target, Cond.GLAIVE_RUSH)
    if MECHANICS.ivs_are_dvs and user.hp:  # poison, burns and Leech Seed act after each Pokémon's move
        run_event(battle, Event.AFTER_MOVE_SELF, user, target)
        run_event(battle, Event.AFTER_MOVE_SELF, target, user)
        announce_faints(battle)
    if target.hp and _anything_ends_turn(battle):
        update_speeds(battle, battle.on_field)
        residual_event(battle)
    if target.hp:
        update_all(battle)
        _give_back_hp(battle, before, target)
        if MECHANICS.dynamax:
            end_spent_dynamax(battle)
    battle.last_successful_move = 0
    for mon in actives(battle):
        mon.newly_switched, mon.active_turns = False, 1
        mon.last_move_result, mon.move_result = mon.move_result, UNSET
        mon.used_item_this_turn, mon.stats_raised_this_turn, mon.stats_lowered_this_turn = False, False, False


@compiled
def finish_turn(
    battle: Battle, before: Battle, move: MoveData, user: Mon, target: Mon, landed: bool, ends_turn: bool
) -> int:
    """Plays all that follows the last hit. Gives the HP that the defender was last hurt to by that, or UNHURT."""
    by_hits, target.hp_after_hurt = target.hp_after_hurt, UNHURT
    _finish_attack(battle, move, user, target, landed)
    if ends_turn and target.hp:
        _end_turn(battle, before, user, target)
    hurt_to = target.hp_after_hurt
    target.hp_after_hurt = by_hits if hurt_to == UNHURT else hurt_to
    return hurt_to


@inlined
def forget_amounts(battle: Battle, move: MoveData, target: Mon, is_remembered: bool, turn_is_over: bool) -> None:
    """So that moments which differ only in the defender's HP are equal."""
    for mon in actives(battle):
        mon.hp_after_hurt = 0 if turn_is_over else min(1, mon.hp_after_hurt)
    target.last_hit_damage, battle.defending_type = 0, 0
    if not is_remembered:
        move.total_damage = min(1, move.total_damage)
    if MECHANICS.hits_share_damage:
        battle.early.last_damage = move.fixed_damage if battle.current_move else 0
    clear(move.critical)
    recycle_states(battle)


@compiled
def play_hit(playout: Playout, hit: NextHit, hp: int, roll: int, outcome: Outcome) -> None:
    """With `playout.luck`. The HP is any for which `hit` is the next."""
    moment, luck, attack = outcome.moment, playout.luck, attack_in(playout, hit.moment)
    copy_moment(moment, hit.moment)
    battle = moment.battle
    user, target, move = (
        mon_of(battle, attack.user),
        mon_of(battle, playout.work.defender),
        move_at(battle, hit.moment.move.place),
    )
    copy(move, hit.moment.move)
    put_hp(battle, target, hp, moment.is_behind_substitute)
    fix_roll(playout.work, roll)
    force_critical(playout, luck.critical)
    forget_records(battle)
    watches = hit.moment.is_behind_substitute or watches_its_hp(target) or is_heard(battle, target, Event.WEATHER)
    goes_on = luck.lands and deal(battle, move, user, target) and not luck.is_last
    outcome.fate = Fate.STANDING if target.hp else Fate.FELL_TO_ATTACK
    left, max_hp, hurt_to = target.hp, target.max_hp, UNHURT
    if goes_on:
        moment.step += 1
    elif target.hp:
        landed = luck.lands or hits_made(moment) > 0
        hurt_to = finish_turn(battle, hit.moment.battle, move, user, target, landed, attack.ends_turn)
        moment.step += STEPS_PER_ATTACK - hits_made(moment)
        outcome.fate = Fate.STANDING if target.hp else Fate.FELL_LATER
    note_causes(battle, target, playout.answer)
    # A later loss could finish it off, and healing can be cut off at full HP.
    is_plain = not watches and hurt_to == UNHURT and left <= target.hp < max_hp and max_hp == target.max_hp
    outcome.hp = _take_hp(moment, target)
    outcome.holds_for_less = outcome.fate == Fate.STANDING and (moment.is_behind_substitute or is_plain)
    forget_amounts(battle, move, target, hit.is_remembered, attack.ends_turn and not goes_on)
    if goes_on:
        copy(moment.move, move)
