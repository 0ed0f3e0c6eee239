"""Whom a move is aimed at. A *loc* is 1 or 2 for a foe's slot, -1 or -2 for one on the user's side, 0 for none."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.state.battle import MAX_SLOTS, NOBODY, Battle, Mon
from vecbattle.engine.state.groups import (
    draw_member,
    foe_side,
    in_slot,
    includes,
    is_ally,
    is_doubles,
    joined,
    member,
    mon_of,
    partner_of,
    side_of,
    size_of,
    slot_group,
    standing_group,
    together,
)
from vecbattle.engine.state.log import retarget_move
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.state.suppression import has_ability, has_item, in_rain, is_sun, weather_in_move
from vecbattle.jit import compiled, inlined

_OWN_LOCS, _FOE_LOCS, _NEAR_BENCH = 0b00011, 0b11000, 0b01001


@inlined
def is_chosen_target(kind: int) -> bool:
    return Target.NORMAL <= kind <= Target.ADJACENT_ALLY_OR_SELF


@inlined
def loc_of(viewer: Mon, mon: Mon) -> int:
    return -mon.position - 1 if is_ally(viewer, mon) else mon.position + 1


@inlined
def at_loc(battle: Battle, viewer: Mon, loc: int) -> Mon:
    if not loc or abs(loc) > MAX_SLOTS:
        return NOBODY
    return in_slot(battle, side_of(battle, viewer) if loc < 0 else foe_side(battle, viewer), abs(loc) - 1)


@inlined
def valid_locs(user: Mon, kind: int) -> int:
    """Bit `loc + 2` for each slot that a move with this kind of target may be aimed at."""
    near = 1 << user.position | _FOE_LOCS
    if user.position >= MAX_SLOTS:
        # Replaced with its move still queued. Showdown measures distance as if the bench continued the row.
        near = _OWN_LOCS | _FOE_LOCS if kind == Target.ANY else _NEAR_BENCH if user.position == MAX_SLOTS else 0
    elif kind == Target.ADJACENT_ALLY_OR_SELF:
        return _OWN_LOCS
    if kind in (Target.NORMAL, Target.ANY, Target.RANDOM_NORMAL, Target.SCRIPTED):
        return near
    if kind in (Target.ADJACENT_ALLY, Target.ADJACENT_ALLY_OR_SELF):
        return near & _OWN_LOCS
    return near & _FOE_LOCS if kind == Target.ADJACENT_FOE else 0


@inlined
def is_valid_loc(battle: Battle, user: Mon, loc: int, kind: int) -> bool:
    return not loc or (abs(loc) <= battle.rules.slots and valid_locs(user, kind) >> loc + 2 & 1 != 0)


@compiled
def random_target(battle: Battle, user: Mon, kind: int) -> Mon:
    if kind in (Target.SELF, Target.ALL, Target.ALLY_SIDE, Target.ALLY_TEAM, Target.ADJACENT_ALLY_OR_SELF):
        return user
    if kind == Target.ADJACENT_ALLY:
        return draw_member(battle, 0 if user.fainted else partner_of(battle, user).id)
    side = foe_side(battle, user)
    standing = standing_group(battle, side) if is_doubles(battle) else 0
    return draw_member(battle, standing) if standing else in_slot(battle, side, 0)


@compiled
def find_target(battle: Battle, user: Mon, move: MoveData, loc: int, original: Mon = NOBODY) -> Mon:
    """Who is hit now by a move that was aimed at `loc`, where `original` stood then."""
    if original.is_active:
        if (
            move.tracks_target
            or has_ability(battle, user, Ability.STALWART)
            or has_ability(battle, user, Ability.PROPELLER_TAIL)
        ):
            return original
    target = at_loc(battle, user, loc)
    if move.smart_target:
        return target if target.id and not target.fainted else random_target(battle, user, move.target)
    if target == user and move.target in (Target.ADJACENT_ALLY, Target.ANY, Target.NORMAL):
        rolling = has_volatile(battle, user, Cond.ROLLOUT) or has_volatile(battle, user, Cond.ICE_BALL)
        if not rolling and not has_volatile(battle, user, Cond.TWO_TURN_MOVE):
            return user if move.future_move else NOBODY
    if target.id and move.target != Target.RANDOM_NORMAL and is_valid_loc(battle, user, loc, move.target):
        if not target.fainted:
            return target
        if is_ally(target, user):
            return user if move.target == Target.ADJACENT_ALLY_OR_SELF and MECHANICS.fainted_ally_means_self else target
    return random_target(battle, user, move.target)


@compiled
def skips_charging(battle: Battle, move: MoveData, user: Mon) -> bool:
    if move.id in (Move.SOLAR_BEAM, Move.SOLAR_BLADE):
        return is_sun(weather_in_move(battle, user))
    return move.id == Move.ELECTRO_SHOT and in_rain(battle, user)


@compiled
def _redirected(battle: Battle, move: MoveData, user: Mon, target: Mon) -> Mon:
    if move.charge and not has_volatile(battle, user, Cond.TWO_TURN_MOVE):
        hurried = has_item(battle, user, Item.POWER_HERB) and move.id != Move.SKY_DROP
        if not hurried and not skips_charging(battle, move, user):
            return target
    return mon_of(battle, run_event(battle, Event.REDIRECT_TARGET, user, user, move.id, target.id))


@compiled
def _split_darts(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    other = NOBODY if target.fainted else partner_of(battle, target)
    if other.id and other != user and target.hp:
        return joined(target.id, other)
    move.smart_target = False
    return other.id if other.id and other != user else target.id


@inlined
def _single_target(battle: Battle, move: MoveData, user: Mon, chosen: Mon) -> int:
    target = random_target(battle, user, move.target) if chosen.fainted and not is_ally(chosen, user) else chosen
    if not target.id:
        return 0
    if is_doubles(battle) and not move.tracks_target:
        target = _redirected(battle, move, user, target)
    group = _split_darts(battle, move, user, target) if move.smart_target else target.id
    target = member(battle, group, 0)
    if target.fainted and not move.future_move:
        return 0
    if target != chosen:
        retarget_move(battle, target)
    return group


@compiled
def all_targets(battle: Battle, move: MoveData, user: Mon, chosen: Mon) -> int:
    """The group that the move reaches."""
    if move.target < Target.ALLIES:
        return _single_target(battle, move, user, chosen)
    own, other = side_of(battle, user), foe_side(battle, user)
    if move.target == Target.ALLIES:
        return standing_group(battle, own)
    if move.target == Target.ALL_ADJACENT:
        group = together(partner_of(battle, user).id, standing_group(battle, other))
    elif move.target == Target.ALL_ADJACENT_FOES:
        group = standing_group(battle, other)
    else:
        group = 0 if move.target == Target.FOE_SIDE else standing_group(battle, own)
        if move.target in (Target.ALL, Target.FOE_SIDE):
            group = together(group, slot_group(other))
    if group and not includes(group, chosen):
        retarget_move(battle, member(battle, group, size_of(group) - 1))
    return group
