"""Using a move, from the moment it is the Pokémon's turn."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Stat
from vecbattle.dex.layout import PAYLOAD_BITS, Category, MoveData, Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.events.speed_sort import PAYLOAD, SortKeys, stable_sort
from vecbattle.engine.field.targets import all_targets, find_target, loc_of, random_target
from vecbattle.engine.gimmicks.powering import power_up, powers_move, unleash
from vecbattle.engine.gimmicks.z_moves import announce_z_move
from vecbattle.engine.moves.hit_checks import try_hit, try_hit_field
from vecbattle.engine.moves.hit_loop import is_sheer_forced
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile, spend_pp
from vecbattle.engine.pokemon.fainting import announce_faints, check_win
from vecbattle.engine.pokemon.health import knock_out, offer_emergency_exit
from vecbattle.engine.state.battle import MOVE_LIMIT, NOBODY, Action, Battle, Gimmick, Mon
from vecbattle.engine.state.gimmicks import is_powered
from vecbattle.engine.state.groups import (
    actives,
    foe_group,
    is_ally,
    member,
    members,
    mon_of,
    size_of,
)
from vecbattle.engine.state.log import log, tag_move
from vecbattle.engine.state.outcomes import FAILED, OK, UNSET, ok_if, worked
from vecbattle.engine.state.queries import (
    active_move,
    has_volatile,
    is_move,
    is_semi_invulnerable,
    move_at,
    move_behind,
)
from vecbattle.engine.state.records import Line, Word, because, titled, who
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled, copy, inlined, local, scratch, stage


@compiled
def begin_move(battle: Battle, move_id: int) -> MoveData:
    """A fresh copy, which becomes the innermost move in use."""
    if battle.moves_in_use == MOVE_LIMIT - 1:
        battle.fault = True
    else:
        battle.moves_in_use += 1
    move = move_at(battle, battle.moves_in_use)
    copy(move, DEX.moves[move_id])
    move.place = battle.moves_in_use
    battle.current_move = move.place
    return move


@inlined
def activate(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    battle.active_move, battle.active_user, battle.active_target = move.place, user.id, target.id or user.id


@inlined
def deactivate(battle: Battle, failed: bool = False) -> None:
    if battle.active_move:
        if not failed:
            battle.last_move, battle.last_base_move = active_move(battle).id, active_move(battle).base_move
        battle.active_move, battle.active_user, battle.active_target = 0, 0, 0


@inlined
def locked_move(battle: Battle, mon: Mon) -> int:
    return max(0, run_event(battle, Event.LOCK_MOVE, mon))


@inlined
def feel_pressure(battle: Battle, move: MoveData, user: Mon, targets: int, payer: int) -> None:
    """The PP comes from the move `payer`."""
    if move.must_pressure and targets:
        targets = foe_group(battle, user)
    elif move.target == Target.FOE_SIDE:
        return
    extra = 0
    for target in members(battle, targets):
        extra += max(0, run_event(battle, Event.DEDUCT_PP, target, user, move.id))
    if extra:
        spend_pp(user, payer, extra)


@inlined
def lack_target(battle: Battle, user: Mon) -> int:
    tag_move(battle, Word.NOTARGET)
    log(battle, Line.FAIL if MECHANICS.no_target_fails else Line.NOTARGET, user)
    return FAILED


@inlined
def _follow_through(battle: Battle, move: MoveData, user: Mon, target: Mon, succeeded: bool) -> None:
    if succeeded and move.stages_after and not user.fainted:
        boost(battle, user, move.stages_after, user, move.id, by_self=True)
    hp_before = user.hp
    if not succeeded:
        move_event(battle, move, Event.MOVE_FAIL, user, target)
    elif not is_sheer_forced(battle, move, user) and not move.future_move:
        move_event(battle, move, Event.AFTER_MOVE_SECONDARY_SELF, user, target)
        run_event(battle, Event.AFTER_MOVE_SECONDARY_SELF, user, target, move.id)
    if user != target and move.category != Category.STATUS:
        offer_emergency_exit(battle, user, hp_before)


@inlined
def _carry_out(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    if move.spends_z_power:
        announce_z_move(battle, move, user, target)
    else:
        log(battle, Line.MOVE, user, move.id, who(target) or Word.NULL, because(move.cause))
    if not target.id:
        return lack_target(battle, user)
    targets = all_targets(battle, move, user, target)
    if targets:
        target = member(battle, targets, size_of(targets) - 1)
    if not move.cause or is_move(move.cause):
        feel_pressure(battle, move, user, targets, move.cause or move.base_move or move.id)
    allowed = move_event(battle, move, Event.TRY_MOVE, user, target)
    if worked(allowed):
        allowed = run_event(battle, Event.TRY_MOVE, user, target, move.id)
    if not worked(allowed):
        return allowed
    move_event(battle, move, Event.USE_MOVE_MESSAGE, user, target)
    if move.faints_always and (MECHANICS.explodes_without_target or targets):
        knock_out(battle, user, user, move.id)
    if move.target >= Target.ALL:
        succeeded = try_hit_field(battle, move, user, targets)
    elif targets:
        succeeded = try_hit(battle, move, user, targets)
    else:
        return lack_target(battle, user)
    _follow_through(battle, move, user, target, succeeded)
    return ok_if(succeeded)


@inlined
def _shape_and_use(battle: Battle, move: MoveData, user: Mon, target: Mon, aimed: bool) -> int:
    usual_target = move.target
    redirected = move_event(battle, move, Event.MODIFY_TARGET, user, target, 0)
    if redirected:
        target = mon_of(battle, redirected)
    elif not aimed:
        target = random_target(battle, user, move.target)
    if move.target in (Target.SELF, Target.ALLIES):
        target = user
    activate(battle, move, user, target)
    move_event(battle, move, Event.MODIFY_TYPE, user, target)
    move_event(battle, move, Event.MODIFY_MOVE, user, target)
    if move.target != usual_target:
        target = random_target(battle, user, move.target)
    run_event(battle, Event.MODIFY_TYPE, user, target, move.id)
    usable = run_event(battle, Event.MODIFY_MOVE, user, target, move.id) != FAILED
    if move.base_move in (0, move.id):
        user.last_type_used = move.type
    # Showdown draws for the target once more, even if the move was just forbidden.
    if move.target != usual_target or not usable:
        target = random_target(battle, user, move.target if usable else Target.NONE)
    return _carry_out(battle, move, user, target) if usable and not user.fainted else FAILED


@stage
@compiled
def use_move(battle: Battle, move: MoveData, user: Mon, target: Mon, aimed: bool) -> bool:
    user.move_result = UNSET
    result = _shape_and_use(battle, move, user, target, aimed)
    if user.move_result == UNSET:
        user.move_result = result
    return result == OK


@compiled
def call_move(
    battle: Battle, move_id: int, user: Mon, target: Mon = NOBODY, bounced: bool = False, prankster: bool = False
) -> None:
    """Uses a move from inside another effect. A bounced move has Prankster's boost only if `prankster` says so."""
    outer, caller = battle.current_move, active_move(battle)
    ignore_ability, is_z = move_behind(battle, battle.effect).ignore_ability, move_behind(battle, battle.effect).is_z
    move = begin_move(battle, move_id)
    if is_z and move.category != Category.STATUS:
        user.last_type_used = move.type
        power_up(move, user, Gimmick.Z_MOVE)
    move.cause, move.ignore_ability, move.bounced = battle.effect, ignore_ability, bounced
    if caller.id:
        move.priority, move.prankster_boosted = caller.priority, prankster if bounced else caller.prankster_boosted
    use_move(battle, move, user, target, target.id != 0)
    battle.current_move = outer


@compiled(cold=True)
def _invite_dancers(battle: Battle, dance: int, user: Mon) -> None:
    """The slowest goes first, by the bare stat."""
    order = scratch(SortKeys)
    count = 0
    for mon in actives(battle):
        if mon != user and has_ability(battle, mon, Ability.DANCER) and not is_semi_invulnerable(battle, mon):
            order.keys[count] = (mon.stats[Stat.SPE] << 32) - (mon.ability_state.age << PAYLOAD_BITS) + mon.id
            count += 1
    stable_sort(order.keys, count)
    first_target = mon_of(battle, battle.active_target)
    for i in range(count):
        dancer = mon_of(battle, order.keys[i] & PAYLOAD)
        if announce_faints(battle):
            return
        if not dancer.fainted:
            log(battle, Line.ACTIVATE, dancer, titled(Ability.DANCER))
            joins_in = is_ally(user, dancer) and not is_ally(first_target, dancer)
            action = local(Action)
            action.move, action.move_priority, action.cause = dance, DEX.moves[dance].priority, Ability.DANCER
            action.target_loc = loc_of(dancer, first_target if joins_in else user)
            run_move(battle, action, dancer)


@inlined
def _abort(battle: Battle, user: Mon, result: int) -> bool:
    deactivate(battle, True)
    user.move_result = result
    return False


@inlined
def _gets_to_move(battle: Battle, move: MoveData, user: Mon, target: Mon, target_loc: int) -> bool:
    able = run_event(battle, Event.BEFORE_MOVE, user, target, move.id)
    if not worked(able):
        run_event(battle, Event.MOVE_ABORTED, user, target, move.id)
        return _abort(battle, user, able)
    if move.cant_use_twice and user.last_move == move.id:
        add_volatile(battle, user, Cond.REPEATING)
    if move_event(battle, move, Event.BEFORE_MOVE_CALLBACK, user, target) == FAILED:
        return _abort(battle, user, FAILED)
    if move.is_external:
        return True
    if locked_move(battle, user):
        move.cause, move.ignore_ability = Cond.LOCKED_MOVE, False
    elif not spend_pp(user, move.base_move or move.id, 1) and move.id != Move.STRUGGLE:
        log(battle, Line.CANT, user, Word.NOPP, move.id)
        return _abort(battle, user, FAILED)
    user.last_move, user.last_base_move, user.last_target_loc = move.id, move.base_move, target_loc
    return True


@stage
@compiled
def run_move(battle: Battle, action: Action, user: Mon) -> None:
    user.move_actions += 1
    move = begin_move(battle, action.move)
    if powers_move(action.gimmick):
        power_up(move, user, action.gimmick)
    target = find_target(battle, user, move, action.target_loc, mon_of(battle, action.target))
    external = action.cause == Ability.DANCER
    if move.id != Move.STRUGGLE and not external and not is_powered(move):
        forced = run_event(battle, Event.OVERRIDE_ACTION, user, target, move.id)
        if forced > 0:
            move = begin_move(battle, forced)
            target = random_target(battle, user, move.target)
    move.priority, move.prankster_boosted, move.is_external = action.move_priority, action.prankster_boosted, external
    activate(battle, move, user, target)
    if not _gets_to_move(battle, move, user, target, action.target_loc):
        return
    if is_powered(move):
        planned, move = move, begin_move(battle, move.base_move)
        unleash(battle, planned, move, user, target)
    if action.cause and not move.cause:
        move.cause, move.ignore_ability = action.cause, action.ignore_ability
    free_to_choose = external and not has_volatile(battle, user, Cond.LOCKED_MOVE)
    succeeded = use_move(battle, move, user, target, True)
    if not external:
        user.last_move_target = move.target

    # From here on Showdown goes by the latest move begun, even one that was called or bounced.
    chosen = move
    move, battle.current_move = active_move(battle), battle.active_move
    battle.last_successful_move = move.id if succeeded else 0
    move_event(battle, move, Event.AFTER_MOVE, user, target)
    run_event(battle, Event.AFTER_MOVE, user, target, move.id)
    if move.cant_use_twice:
        remove_volatile(battle, user, Cond.REPEATING)
    if move.dance and succeeded and not move.is_external:
        _invite_dancers(battle, move.id, user)
    if free_to_choose:
        drop_volatile(battle, user, Cond.LOCKED_MOVE)
    announce_faints(battle)
    check_win(battle)
    if not MECHANICS.called_move_is_last_move:
        battle.active_move = chosen.place
