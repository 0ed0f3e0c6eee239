"""poke-env's orders to and from action numbers.

Both ways go by the battle's own request, since poke-env's idea of the order of a team and of its moves can be wrong.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from poke_env.battle import AbstractBattle, Move
from poke_env.player.battle_order import (
    BattleOrder,
    DefaultBattleOrder,
    DoubleBattleOrder,
    ForfeitBattleOrder,
    PassBattleOrder,
    SingleBattleOrder,
)

from vecbattle.actions import numbering as actions
from vecbattle.actions.numbering import DEFAULT, FORFEIT, PASS, Options
from vecbattle.compat.pokeenv.seat import Seat
from vecbattle.compat.pokeenv.views import seat_of
from vecbattle.dex.ids import SHOWDOWN_IDS, to_id
from vecbattle.dex.names import quoted
from vecbattle.engine.state.battle import GIMMICK_WORDS, Gimmick, Phase
from vecbattle.engine.state.groups import in_slot, party
from vecbattle.jit import using
from vecbattle.protocol.choices import MalformedChoiceError, move_parts
from vecbattle.protocol.reading_requests import POWER_SUFFIX
from vecbattle.teams.builds import TEAM_SIZE

Action = int | NDArray[np.int64]
_NO_ACTION = actions.DOUBLES_ACTIONS  # legal nowhere


def _seat_and_options(view: AbstractBattle) -> tuple[Seat, Options]:
    if (seat := seat_of(view)) is None:
        raise ValueError("orders are converted on a view that `Battles.view` gave")
    return seat, seat.options()


def as_action(seat: Seat, numbers: list[int]) -> Action:
    return numbers[0] if seat.battle.rules.slots == 1 else np.array(numbers, np.int64)


def order_to_action(order: BattleOrder, view: AbstractBattle) -> Action:
    """A number in singles and a pair in doubles. An order that the mask does not allow raises ValueError.

    At team preview, a switch order picks that Pokémon. A player who is not asked gets 0 for any order.
    """
    seat, options = _seat_and_options(view)
    slots, text = seat.battle.rules.slots, order.message.removeprefix("/choose ").removeprefix("/")
    if not options.slots[0]:
        return as_action(seat, [PASS] * slots)
    if text in ("forfeit", "default"):
        return as_action(seat, [FORFEIT if text == "forfeit" else DEFAULT] * slots)
    if isinstance(order, DoubleBattleOrder):  # a nickname may hold a comma
        parts = [each.message.removeprefix("/choose ") for each in (order.first_order, order.second_order)]
    else:
        parts = text.split(",") if slots > 1 else [text]
    # Showdown passes for a second slot that has nothing to choose.
    parts += ["pass"] * (slots - len(parts))
    with using(seat.battle):
        numbers = [_number(seat, options, slot, part.strip()) for slot, part in enumerate(parts[:slots])]
    if len(parts) > slots or not actions.is_legal(options, *numbers):
        raise ValueError(f"the order {quoted(order.message)} is not legal on turn {view.turn} of {view.battle_tag}")
    return as_action(seat, numbers)


def _number(seat: Seat, options: Options, slot: int, text: str) -> int:
    verb, _, rest = text.partition(" ")
    if verb == "move" and seat.side.request.phase == Phase.MOVE:
        return _move_number(seat, options.slots[slot], slot, rest)
    if verb == "switch":
        # From the back, since a Pokémon that is out may have transformed into the species that is meant.
        for mon in reversed(list(party(seat.battle, seat.side))):
            name = seat.names[(mon.id - 1) % TEAM_SIZE]
            if rest.lower() in (str(mon.position + 1), name.lower()) or to_id(rest) == SHOWDOWN_IDS[mon.species]:
                return actions.switch_action(seat.battle, mon.id)
    if verb == "pass" and seat.battle.rules.slots > 1:
        return PASS
    return DEFAULT if verb == "default" else _NO_ACTION


def _move_number(seat: Seat, options: int, slot: int, text: str) -> int:
    battle, offer = seat.battle, seat.side.request.slots[slot]
    try:
        name, target, gimmick = move_parts(text)
    except MalformedChoiceError:
        return _NO_ACTION
    key = POWER_SUFFIX.sub("", to_id(name))  # poke-env names Hidden Power with its type
    places = [i for i in range(offer.count) if key in (str(i + 1), SHOWDOWN_IDS[offer.moves[i]])]
    if not places or abs(target) > battle.rules.slots or gimmick not in GIMMICK_WORDS:
        return _NO_ACTION
    if offer.locked:  # it keeps its target, whatever the order says
        return max(actions.each_action(options))
    return actions.move_action(battle, places[0], target, GIMMICK_WORDS.index(gimmick))


def action_to_order(action: ArrayLike, view: AbstractBattle) -> BattleOrder:
    """The order for a number in singles or a pair in doubles. An illegal one raises ValueError."""
    seat, options = _seat_and_options(view)
    given, slots = np.asarray(action), seat.battle.rules.slots
    if given.dtype.kind not in "iu" or given.size != slots:
        raise ValueError(f"an action here is {'one integer' if slots == 1 else 'two integers'}, not {quoted(action)}")
    numbers: list[int] = given.reshape(-1).tolist()
    if not options.slots[0]:
        return DefaultBattleOrder()
    if not actions.is_legal(options, *numbers):
        raise ValueError(f"the action {given.tolist()} is not legal on turn {view.turn} of {view.battle_tag}")
    if FORFEIT in numbers:
        return ForfeitBattleOrder()
    if numbers[0] == DEFAULT:
        return DefaultBattleOrder()
    with using(seat.battle):
        orders = [_order(seat, view, slot, number) for slot, number in enumerate(numbers)]
    return orders[0] if slots == 1 else DoubleBattleOrder(*orders)


def _order(seat: Seat, view: AbstractBattle, slot: int, action: int) -> SingleBattleOrder:
    battle, side = seat.battle, seat.side
    if action == DEFAULT:
        return DefaultBattleOrder()
    if action == PASS and battle.rules.slots > 1:
        return PassBattleOrder()
    if not actions.is_move(battle, action):
        return SingleBattleOrder(view.team[_ident(seat, actions.incoming(battle, side, action).id)])
    offer = side.request.slots[slot]
    move_id = SHOWDOWN_IDS[offer.moves[0 if offer.locked else actions.move_slot_of(battle, action)]]
    known = view.team[_ident(seat, in_slot(battle, side, slot).id)].moves
    move = known[move_id] if move_id in known else Move(move_id, view.gen)
    gimmick = actions.gimmick_of(battle, offer, action)
    return SingleBattleOrder(
        move,
        mega=gimmick in (Gimmick.MEGA, Gimmick.ULTRA),
        z_move=gimmick == Gimmick.Z_MOVE,
        dynamax=gimmick == Gimmick.DYNAMAX,
        terastallize=gimmick == Gimmick.TERA,
        move_target=actions.target_of(battle, action),
    )


def _ident(seat: Seat, mon_id: int) -> str:
    return f"p{seat.player + 1}: {seat.names[(mon_id - 1) % TEAM_SIZE]}"
