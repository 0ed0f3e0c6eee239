"""Takes a move through the engine's events up to its first hit, given that the attacker acts and does not miss."""

from vecbattle.calc.layout import FieldSetup, MoveOrder
from vecbattle.dex.events import Event
from vecbattle.dex.ids import RECHARGE, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.field.targets import all_targets
from vecbattle.engine.gimmicks.powering import power_up, unleash
from vecbattle.engine.gimmicks.z_moves import has_z_power, z_move_of
from vecbattle.engine.moves.accuracy import is_within_reach, passes_accuracy
from vecbattle.engine.moves.damage import DamageTerms, settle_damage_terms
from vecbattle.engine.moves.hit_checks import steal_boosts
from vecbattle.engine.moves.using import activate, begin_move
from vecbattle.engine.pokemon.health import knock_out
from vecbattle.engine.pokemon.stats import staged_stat, update_speeds
from vecbattle.engine.pokemon.types import is_affected_by
from vecbattle.engine.queue import new_action
from vecbattle.engine.state.battle import Act, Battle, Gimmick, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import includes, member, members, partner_of, size_of
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, worked
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, copy, inlined, scratch

# Their conditions are about choices, which a query does not know.
_TAKEN_TO_WORK = (Move.SUCKER_PUNCH, Move.THUNDERCLAP, Move.UPPER_HAND, Move.LAST_RESORT)
_USUAL_HITS, _LOADED_HITS = 3, 4


@compiled(cold=True)
def _powered(battle: Battle, planned: MoveData, user: Mon, target: Mon, gimmick: int) -> MoveData:
    power_up(planned, user, gimmick)
    if not planned.base_move:
        return planned
    move = begin_move(battle, planned.base_move)
    activate(battle, planned, user, target)
    unleash(battle, planned, move, user, target)
    return move


@inlined
def _gimmick_for(battle: Battle, move_id: int, user: Mon, setup: FieldSetup) -> int:
    if setup.z_move and has_z_power(battle, user) and z_move_of(user, move_id):
        return Gimmick.Z_MOVE
    return Gimmick.DYNAMAX if is_dynamaxed(battle, user) else Gimmick.NONE


@inlined
def choose_move(battle: Battle, move_id: int, user: Mon, target: Mon, setup: FieldSetup) -> MoveData:
    """Starts a turn in which the target picks a move of no priority."""
    battle.moves_in_use, battle.active_move = 0, 0
    move = begin_move(battle, move_id)
    if gimmick := _gimmick_for(battle, move_id, user, setup):
        move = _powered(battle, move, user, target, gimmick)
    update_speeds(battle, battle.on_field)
    priority = move_event(battle, move, Event.MODIFY_PRIORITY, user, target, move.priority)
    move.priority = run_event(battle, Event.MODIFY_PRIORITY, user, target, move.id, priority)
    leads = setup.order == MoveOrder.FIRST
    if setup.order == MoveOrder.BY_SPEED and not target.newly_switched:
        leads = move.priority > 0 or (move.priority == 0 and user.speed >= target.speed)
    new_action(battle.queue[0], Act.MOVE, target)
    battle.queue_length = int(leads)
    user.move_actions += 1
    activate(battle, move, user, target)
    return move


@inlined
def _modify_move(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    move_event(battle, move, Event.MODIFY_TYPE, user, target)
    move_event(battle, move, Event.MODIFY_MOVE, user, target)
    run_event(battle, Event.MODIFY_TYPE, user, target, move.id)
    usable = run_event(battle, Event.MODIFY_MOVE, user, target, move.id) != FAILED
    if move.future_move:  # it lands as a fresh move, without most of what its user made of it
        move.ignored_immunities, move.ignore_ability, move.type_changed = 0, False, False
    return usable


@inlined
def _try_move(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """The group that the move goes for, after a turn of charging if it needs one."""
    for _ in range(2):
        targets = all_targets(battle, move, user, target) if battle.rules.slots > 1 else target.id
        allowed = move_event(battle, move, Event.TRY_MOVE, user, target)
        if worked(allowed):
            return targets if worked(run_event(battle, Event.TRY_MOVE, user, target, move.id)) else 0
        if allowed != BLOCKED or not move.charge:
            break
    return 0


@inlined
def _is_ready(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if not move.future_move and move.id not in _TAKEN_TO_WORK:
        if not worked(move_event(battle, move, Event.TRY, user, target)):
            return False
    if not MECHANICS.prepares_hits:
        return True
    return worked(move_event(battle, move, Event.PREPARE_HIT, user, target)) and worked(
        run_event(battle, Event.PREPARE_HIT, user, target, move.id)
    )


@inlined
def _can_knock_out(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if MECHANICS.knockouts_need_speed:
        return staged_stat(battle, user, Stat.SPE) >= staged_stat(battle, target, Stat.SPE)
    return passes_accuracy(battle, move, user, target)


@compiled
def _reaches(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    return (
        is_within_reach(battle, move, user, target)
        and (MECHANICS.substitute_acts_on_try_hit or run_event(battle, Event.TRY_HIT, target, user, move.id) == OK)
        and is_affected_by(battle, target, move)
        and worked(move_event(battle, move, Event.TRY_IMMUNITY, target, user))
        and (not move.ohko or _can_knock_out(battle, move, user, target))
    )


@inlined
def _hit_count(battle: Battle, move: MoveData, user: Mon, target: Mon, setup: FieldSetup) -> int:
    if MECHANICS.sleep_talk_hits_once and user.status == Cond.SLEEP:
        move.min_hits = move.max_hits = 1
    if move.smart_target and battle.rules.slots > 1 and not setup.single_target:
        other = partner_of(battle, target)
        return 1 if other.id and _reaches(battle, move, user, other) else move.max_hits
    if setup.hit_count:
        fewest = 1 if DEX.moves[move.id].multi_accuracy else move.min_hits
        return max(fewest, min(setup.hit_count, move.max_hits))
    if move.min_hits == move.max_hits:
        return move.max_hits
    return _LOADED_HITS if MECHANICS.loaded_dice_adds_hits and has_item(battle, user, Item.LOADED_DICE) else _USUAL_HITS


@compiled(cold=True)
def _spend_stellar_boost(battle: Battle, move: MoveData, user: Mon, target: Mon, targets: int) -> None:
    """Only the first target of a spread move gets the floor that Tera puts under its power."""
    for other in members(battle, targets):
        if other == target:
            return
        if _reaches(battle, move, user, other):
            settle_damage_terms(battle, move, user, other, scratch(DamageTerms))


@inlined
def _make_typeless(move: MoveData) -> None:
    """The hit is that of a move with no data and no handlers."""
    power, category, place = move.power, move.category, move.place
    copy(move, DEX.moves[RECHARGE])
    move.power, move.category, move.place, move.type, move.future_move = power, category, place, Type.UNKNOWN, True


@compiled
def play_until_hit(battle: Battle, move: MoveData, user: Mon, target: Mon, setup: FieldSetup) -> int:
    """The number of hits that the target is about to take."""
    if move.category not in (Category.PHYSICAL, Category.SPECIAL) or not _modify_move(battle, move, user, target):
        return 0
    targets = _try_move(battle, move, user, target)
    if not includes(targets, target):
        return 0
    if MECHANICS.future_damage_comes_first and move.future_move:
        _make_typeless(move)
        return 1
    if move.faints_always:
        knock_out(battle, user, user, move.id)
    move.spread = size_of(targets) > 1 and not move.smart_target and not setup.single_target
    if not _is_ready(battle, move, user, member(battle, targets, 0)) or not _reaches(battle, move, user, target):
        return 0
    if move.steals_boosts:
        steal_boosts(battle, move, user, target)
    if move.spread and user.terastallized == Type.STELLAR:
        _spend_stellar_boost(battle, move, user, target, targets)
    return _hit_count(battle, move, user, target, setup) if move.min_hits else 1
