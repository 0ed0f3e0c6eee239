"""Whom a move is aimed at. A *loc* counts the far half's spots from 1, and the user's half's from -1. 0 is none."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.state.battle import MAX_SLOTS, NOBODY, Battle, Mon, side_at
from vecbattle.engine.state.groups import (
    adjacent_allies,
    adjacent_foes,
    draw_member,
    foe_group,
    foe_side,
    id_at,
    in_slot,
    includes,
    is_ally,
    is_doubles,
    joined,
    member,
    mon_of,
    side_of,
    size_of,
    slot_count,
    standing_group,
    together,
)
from vecbattle.engine.state.log import retarget_move
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.state.suppression import has_ability, has_item, in_rain, is_sun, weather_in_move
from vecbattle.jit import compiled, inlined

_OWN_LOCS, _FOE_LOCS, _NEAR_BENCH = 0b00011, 0b11000, 0b01001
_FALL_ON_USER = sum(
    1 << kind for kind in (Target.SELF, Target.ALL, Target.ALLY_SIDE, Target.ALLY_TEAM, Target.ADJACENT_ALLY_OR_SELF)
)


@inlined
def is_chosen_target(kind: int) -> bool:
    return Target.NORMAL <= kind <= Target.ADJACENT_ALLY_OR_SELF


@inlined
def loc_of(viewer: Mon, mon: Mon) -> int:
    distance = mon.position + 1 + (mon.side >> 1 if SHAPE.sides > 2 else 0)
    return distance if (viewer.side ^ mon.side) & 1 else -distance


@inlined
def id_at_loc(battle: Battle, viewer: Mon, loc: int) -> int:
    if not loc or abs(loc) > max(2, SHAPE.slots):
        return 0
    half, slot = (viewer.side ^ int(loc > 0)) & 1, abs(loc) - 1
    return side_at(battle, half + 2 * slot).active[0] if SHAPE.sides > 2 else battle.sides[half].active[slot]


@inlined
def at_loc(battle: Battle, viewer: Mon, loc: int) -> Mon:
    return mon_of(battle, id_at_loc(battle, viewer, loc))


def _locs_from(position: int, kind: int) -> int:
    near = 1 << position | _FOE_LOCS
    if position >= MAX_SLOTS:
        # Replaced with its move still queued. Showdown measures distance as if the bench continued the row.
        near = _OWN_LOCS | _FOE_LOCS if kind == Target.ANY else _NEAR_BENCH if position == MAX_SLOTS else 0
    elif kind == Target.ADJACENT_ALLY_OR_SELF:
        return _OWN_LOCS
    if kind in (Target.NORMAL, Target.ANY, Target.RANDOM_NORMAL, Target.SCRIPTED):
        return near
    if kind in (Target.ADJACENT_ALLY, Target.ADJACENT_ALLY_OR_SELF):
        return near & _OWN_LOCS
    return near & _FOE_LOCS if kind == Target.ADJACENT_FOE else 0


_VALID_LOCS = tuple(tuple(_locs_from(position, kind) for kind in Target) for position in range(MAX_SLOTS + 2))


@inlined
def valid_locs(user: Mon, kind: int) -> int:
    """Bit `loc + 2` for each slot that a move with this kind of target may be aimed at."""
    return _VALID_LOCS[min(user.position, MAX_SLOTS + 1)][kind]


@compiled
def _reaches(user: Mon, loc: int, kind: int) -> bool:
    """What `valid_locs` says for singles and doubles, worked out for a wider field."""
    width, own = max(2, SHAPE.slots), loc_of(user, user)
    adjacent = abs(loc - width - 1 - own) <= 1 if loc > 0 else abs(loc - own) == 1
    is_foe = loc != own if SHAPE.is_free_for_all else loc > 0
    if abs(loc) > width:
        return False
    if kind == Target.ADJACENT_ALLY:
        return adjacent and (SHAPE.is_free_for_all or not is_foe)
    if kind == Target.ADJACENT_ALLY_OR_SELF:
        return (adjacent and not is_foe) or loc == own
    if kind == Target.ANY:
        return loc != own
    return adjacent and (
        kind in (Target.NORMAL, Target.RANDOM_NORMAL, Target.SCRIPTED) or (kind == Target.ADJACENT_FOE and is_foe)
    )


@inlined
def is_valid_loc(battle: Battle, user: Mon, loc: int, kind: int) -> bool:
    if SHAPE.sides > 2 or SHAPE.slots > 2:
        return not loc or _reaches(user, loc, kind)
    return not loc or (abs(loc) <= slot_count(battle) and valid_locs(user, kind) >> loc + 2 & 1 != 0)


@compiled
def random_target(battle: Battle, user: Mon, kind: int) -> Mon:
    if _FALL_ON_USER >> kind & 1:
        return user
    if kind == Target.ADJACENT_ALLY:
        return draw_member(battle, adjacent_allies(battle, user))
    side = foe_side(battle, user)
    if SHAPE.slots > 2 and kind in (Target.NORMAL, Target.ADJACENT_FOE, Target.RANDOM_NORMAL):
        near = adjacent_foes(battle, user)
        return draw_member(battle, near) if near else at_loc(battle, user, max(0, SHAPE.slots - user.position))
    standing = foe_group(battle, user) if is_doubles(battle) else 0
    return draw_member(battle, standing) if standing else in_slot(battle, side, 0)


@inlined
def random_loc(battle: Battle, user: Mon, kind: int) -> int:
    """Where `random_target` stands."""
    if not is_doubles(battle) and user.is_active and kind != Target.ADJACENT_ALLY:
        return 1 - 2 * (_FALL_ON_USER >> kind & 1)
    target = random_target(battle, user, kind)
    return loc_of(user, target) if target.id else 0


@compiled
def find_target(battle: Battle, user: Mon, move: MoveData, loc: int, original: Mon = NOBODY) -> Mon:
    """Who is hit now by a move that was aimed at `loc`, where `original` stood then."""
    tracks = has_ability(battle, user, Ability.STALWART) or has_ability(battle, user, Ability.PROPELLER_TAIL)
    if (move.tracks_target or tracks) and original.is_active:
        return original
    if not is_doubles(battle) and user.is_active and (loc > 0) | (move.target == Target.SELF):
        return random_target(battle, user, move.target)  # there is only one
    target = at_loc(battle, user, loc)
    if move.smart_target:
        return target if target.id and not target.fainted else random_target(battle, user, move.target)
    if target == user and move.target in (Target.ADJACENT_ALLY, Target.ANY, Target.NORMAL):
        rolling = has_volatile(battle, user, Cond.ROLLOUT) or has_volatile(battle, user, Cond.ICE_BALL)
        if not rolling and not has_volatile(battle, user, Cond.TWO_TURN_MOVE):
            return user if move.future_move else NOBODY
    if target.id and move.target != Target.RANDOM_NORMAL and is_valid_loc(battle, user, loc, move.target):
        if not target.fainted or SHAPE.is_free_for_all:
            return target
        if is_ally(target, user):
            return user if move.target == Target.ADJACENT_ALLY_OR_SELF and MECHANICS.fainted_ally_means_self else target
    return random_target(battle, user, move.target)


@inlined
def is_plainly_aimed(battle: Battle, user: Mon, move: MoveData, loc: int) -> bool:
    """The commonest cases in which `find_target` draws nothing."""
    plain = _FALL_ON_USER
    if SHAPE.sides == SHAPE.slots == 2:
        all_stand = id_at(battle.on_field, 2 * MAX_SLOTS - 1) != 0
        if all_stand or at_loc(battle, user, loc).hp:
            at_other = (loc != 0) & (loc != -1 - user.position) & (abs(loc) <= MAX_SLOTS)
            plain |= int(at_other) * (1 << Target.NORMAL | 1 << Target.ANY)
    return user.is_active and plain >> move.target & 1 != 0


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
    other = member(battle, adjacent_allies(battle, target), 0)
    if other.id and other != user and target.hp:
        return joined(target.id, other)
    move.smart_target = False
    return other.id if other.id and other != user else target.id


@inlined
def _single_target(battle: Battle, move: MoveData, user: Mon, chosen: Mon) -> int:
    gone = chosen.fainted and not is_ally(chosen, user) and not SHAPE.is_free_for_all
    target = random_target(battle, user, move.target) if gone else chosen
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
    own = side_of(battle, user)
    if move.target == Target.ALLIES:
        return standing_group(battle, own)
    if move.target == Target.ALL_ADJACENT:
        group = together(adjacent_allies(battle, user), adjacent_foes(battle, user))
    elif move.target == Target.ALL_ADJACENT_FOES:
        group = adjacent_foes(battle, user)
    else:
        group = 0 if move.target == Target.FOE_SIDE else standing_group(battle, own)
        if move.target in (Target.ALL, Target.FOE_SIDE):
            group = together(group, foe_group(battle, user, True))
    if group and not includes(group, chosen):
        retarget_move(battle, member(battle, group, size_of(group) - 1))
    return group
