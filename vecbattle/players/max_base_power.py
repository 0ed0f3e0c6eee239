"""`max_base_power`, which behaves as poke-env's MaxBasePowerPlayer."""

from vecbattle.actions.numbering import PASS, Options, paired, random_action, random_decision, second_options
from vecbattle.dex.layout import Target
from vecbattle.dex.tables import DEX
from vecbattle.engine.state.battle import Battle, Phase, Side, SlotRequest
from vecbattle.engine.state.groups import is_doubles
from vecbattle.jit import compiled, inlined
from vecbattle.players.requests import NO_MOVE, aimed, foe_stands, must_pass, usable_moves
from vecbattle.players.scoring import listed_power
from vecbattle.tracking.state import View


@inlined
def strongest_move(side: Side, request: SlotRequest, faces_two: bool) -> int:
    best, best_power = NO_MOVE, -1
    for index in usable_moves(side, request):
        move = DEX.moves[request.moves[index]]
        # Any move that the player does not aim counts as hitting both foes, even Outrage.
        power = listed_power(move.id) * (3 if faces_two and move.target not in (Target.NORMAL, Target.ANY) else 2)
        if power > best_power:
            best, best_power = index, power
    return best


@compiled
def _strongest(view: View, battle: Battle, side: Side, slot: int, options: int, noise: int) -> int:
    if must_pass(battle, options):
        return PASS
    best = strongest_move(side, side.request.slots[slot], foe_stands(view, side, 0) and foe_stands(view, side, 1))
    if best == NO_MOVE:
        return random_action(options, noise)
    return aimed(battle, side, slot, options, best, noise & 1)


@compiled
def max_base_power_decision(view: View, battle: Battle, side: Side, options: Options, noise: int) -> int:
    """The first of the moves with the most base power. Replacements and targets are random."""
    if side.request.phase == Phase.SWITCH:
        return random_decision(options, noise)
    first = _strongest(view, battle, side, 0, options.slots[0], noise)
    if not is_doubles(battle):
        return paired(first)
    return paired(first, _strongest(view, battle, side, 1, second_options(options, first), noise >> 32))
