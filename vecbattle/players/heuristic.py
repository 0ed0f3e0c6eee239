"""`heuristic`, which behaves as poke-env's SimpleHeuristicsPlayer.

That player means to use set-up moves, but its test for them never passes; so this one has none.
"""

from vecbattle.actions.numbering import (
    DEFAULT,
    PASS,
    Options,
    allows,
    paired,
    random_action,
    second_options,
    switch_action,
)
from vecbattle.dex.ids import Move, Stat
from vecbattle.dex.layout import Category
from vecbattle.dex.tables import DEX
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Gimmick, Mon, Side, SlotRequest
from vecbattle.engine.state.groups import in_slot, is_doubles, party
from vecbattle.jit import F64, I64, Struct, compiled, inlined, scratch
from vecbattle.players.requests import NO_MOVE, aimed, foe_stands, must_pass, switch_ins, usable_moves
from vecbattle.players.scoring import (
    ScoredMon,
    effectiveness,
    gains_by_tera,
    matchup,
    move_score,
    of_active,
    of_benched,
    of_foe,
)
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.own_team import StatValues, can_use, own_stats, powered_move
from vecbattle.tracking.state import UNKNOWN_TYPE, SideCondition, SlotFacts, View, member_at

_HAZARDS = (Move.STEALTH_ROCK, Move.SPIKES, Move.TOXIC_SPIKES, Move.STICKY_WEB)  # in SideCondition's order
_HOPELESS_MATCHUP = -2
_LOW_STAGE = -3
_FOES_WORTH_A_HAZARD = 3
_HP_WORTH_A_Z_MOVE = 0.5


class _Plan(Struct):
    """For one slot against one foe. Only attacks score above 0."""

    action: I64
    score: F64
    powered: I64  # the same move with a gimmick that it would rather use, or 0


@inlined
def _has_low_stages(battle: Battle, mon: Mon, spot: SlotFacts) -> bool:
    stats = own_stats(battle, mon, scratch(StatValues))
    leaning = stats[Stat.ATK] - stats[Stat.SPA]
    return (
        min(spot.boosts[Stat.DEF], spot.boosts[Stat.SPD]) <= _LOW_STAGE
        or (spot.boosts[Stat.ATK] <= _LOW_STAGE and leaning >= 0)
        or (spot.boosts[Stat.SPA] <= _LOW_STAGE and leaning <= 0)
    )


@compiled
def _plan_switch(plan: _Plan, battle: Battle, side: Side, options: int, foe: ScoredMon) -> bool:
    """To the best match for the foe, if anyone can come in. Returns whether that is a good match."""
    benched, best, found = scratch(ScoredMon), 0.0, False
    for mon in switch_ins(battle, side, options):
        value = matchup(of_benched(benched, mon), foe)
        if not found or value > best:
            plan.action, best, found = switch_action(battle, mon.id), value, True
    return best > 0


@compiled
def _wants_to_clear(view: View, battle: Battle, side: Side) -> bool:
    """Any condition on its own side prompts it, even its own Reflect. Pokémon left out at team preview count."""
    conditions, fainted = 0, 0
    for clock in view.teams[side.index].conditions:
        conditions |= clock
    for mon in party(battle, side):
        fainted += int(not mon.hp)
    return conditions != 0 and max(side.size, view.teams[side.index].count) - fainted > 1


@inlined
def _is_hazard_move(view: View, battle: Battle, side: Side, move: int) -> bool:
    """Laying a hazard's first layer, or clearing hazards."""
    foes = view.teams[1 - side.index]
    for hazard in range(len(_HAZARDS)):
        if move == _HAZARDS[hazard]:
            is_laid = foes.conditions[SideCondition.STEALTH_ROCK + hazard] != 0
            return not is_laid and TEAM_SIZE - foes.fainted >= _FOES_WORTH_A_HAZARD
    return move in (Move.RAPID_SPIN, Move.DEFOG) and _wants_to_clear(view, battle, side)


@inlined
def _wants_dynamax(battle: Battle, side: Side, own: ScoredMon, foe: ScoredMon) -> bool:
    """As the last Pokémon, as the last that is unhurt, or in a good match between two that are unhurt."""
    left, unhurt = 0, 0
    for mon in party(battle, side):
        left += int(mon.hp > 0)
        unhurt += int(mon.hp == mon.max_hp)
    return left == 1 or (own.hp == 1.0 and (unhurt == 1 or (foe.hp == 1.0 and matchup(own, foe) > 0)))


@compiled(cold=True)
def _gimmick_for(battle: Battle, side: Side, request: SlotRequest, index: int, own: ScoredMon, foe: ScoredMon) -> int:
    """What goes with its best move. poke-env's player knows only of Dynamax."""
    if can_use(request, Gimmick.MEGA):
        return Gimmick.MEGA
    if not powered_move(request, index):
        return Gimmick.NONE
    if can_use(request, Gimmick.DYNAMAX):
        return Gimmick.DYNAMAX if _wants_dynamax(battle, side, own, foe) else Gimmick.NONE
    kind = DEX.moves[request.powered_moves[index]].type
    lands = DEX.moves[request.moves[index]].category != Category.STATUS and effectiveness(kind, foe) >= 1
    return Gimmick.Z_MOVE if lands and foe.hp >= _HP_WORTH_A_Z_MOVE else Gimmick.NONE


@compiled
def _plan_against(plan: _Plan, view: View, battle: Battle, side: Side, slot: int, options: int, foe_slot: int) -> None:
    """`plan` comes in as a random action, which stands if there is nothing to weigh."""
    place, foe_place = side.index * MAX_SLOTS + slot, (1 - side.index) * MAX_SLOTS + foe_slot
    mon, spot, request = in_slot(battle, side, slot), view.spots[place], side.request.slots[slot]
    if not view.spots[foe_place].member or (is_doubles(battle) and not (mon.hp and foe_stands(view, side, foe_slot))):
        return
    own, foe = of_active(scratch(ScoredMon), mon, spot), of_foe(scratch(ScoredMon), view, foe_place)
    wants_out = request.must_switch or _has_low_stages(battle, mon, spot) or matchup(own, foe) < _HOPELESS_MATCHUP
    if wants_out and _plan_switch(plan, battle, side, options, foe):
        return
    best = NO_MOVE
    for index in usable_moves(side, request):
        if _is_hazard_move(view, battle, side, request.moves[index]):
            plan.action, plan.score = aimed(battle, side, slot, options, index, foe_slot), 0.0
            return
        score = move_score(mon, request.moves[index], own, spot, foe, view.spots[foe_place])
        if best == NO_MOVE or score > plan.score:
            best, plan.score = index, score
    if best != NO_MOVE:
        # poke-env learns its own Tera types only from open team sheets, and without them never Terastallizes.
        may_tera = request.can_tera and member_at(view, place).tera_type != UNKNOWN_TYPE
        tera = may_tera and gains_by_tera(request.moves[best], own, mon.tera_type, foe)
        plan.action = aimed(battle, side, slot, options, best, foe_slot, Gimmick.TERA if tera else Gimmick.NONE)
        if request.gimmicks and (gimmick := _gimmick_for(battle, side, request, best, own, foe)):
            plan.powered = aimed(battle, side, slot, options, best, foe_slot, gimmick)


@compiled
def _slot_action(view: View, battle: Battle, side: Side, slot: int, options: int, left: int, noise: int) -> int:
    """The plan that scores best, and the one against the first foe in a tie. Its gimmick must be among those `left`."""
    if must_pass(battle, options):
        return PASS
    plan, action, best = scratch(_Plan), PASS, -1.0
    for foe_slot in range(battle.rules.slots):
        plan.action, plan.score = random_action(options & ~int(is_doubles(battle)), noise), 0.0
        plan.powered = 0
        _plan_against(plan, view, battle, side, slot, options, foe_slot)
        if plan.score > best:
            action, best = plan.powered if plan.powered and allows(left, plan.powered) else plan.action, plan.score
    return action


@compiled
def heuristic_decision(view: View, battle: Battle, side: Side, options: Options, noise: int) -> int:
    """Each slot decides alone. Where the two clash, the second makes the default choice."""
    first = _slot_action(view, battle, side, 0, options.slots[0], options.slots[0], noise)
    if not is_doubles(battle):
        return paired(first)
    seconds = second_options(options, first)
    if must_pass(battle, seconds):
        return paired(first, PASS)
    second = _slot_action(view, battle, side, 1, options.slots[1], seconds, noise >> 32)
    return paired(first, second if allows(seconds, second) else DEFAULT)
