"""Turns a decision into the engine's choice, or into Showdown's words."""

from vecbattle.actions.legal import picks_left
from vecbattle.actions.numbering import (
    DEFAULT,
    PASS,
    action_in,
    gimmick_of,
    incoming,
    is_move,
    move_slot_of,
    target_of,
)
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import GIMMICK_WORDS, Battle, Phase, Side, SlotRequest
from vecbattle.engine.state.groups import is_doubles, joined, members, slot_count
from vecbattle.engine.turn.choices import (
    Verdict,
    choose_default,
    choose_move,
    choose_pass,
    choose_switch,
    choose_team,
)
from vecbattle.engine.turn.requests import clear_choice
from vecbattle.jit import (
    compiled,
    inlined,
)


@inlined
def _offer_index(battle: Battle, offer: SlotRequest, action: int) -> int:
    return 0 if offer.locked else move_slot_of(battle, action)


@inlined
def choose_action(battle: Battle, side: Side, slot: int, action: int) -> int:
    if is_move(battle, action):
        offer = side.request.slots[slot]
        index, gimmick = _offer_index(battle, offer, action), gimmick_of(battle, offer, action)
        return choose_move(battle, side, index, target_of(battle, action), gimmick)
    if action == DEFAULT:
        choose_default(battle, side)
        return Verdict.ACCEPTED
    if action == PASS and is_doubles(battle):
        return choose_pass(battle, side)
    return choose_switch(battle, side, incoming(battle, side, action).position)


@compiled(cold=True)
def _picks_after(battle: Battle, side: Side, decision: int) -> int:
    picks = side.choice.chosen_mons
    for slot in range(slot_count(battle)):
        if action_in(decision, slot) != DEFAULT and picks_left(battle, side, picks):
            picks = joined(picks, incoming(battle, side, action_in(decision, slot)))
    return picks


@inlined
def _ends_preview(battle: Battle, side: Side, decision: int, picks: int) -> bool:
    return action_in(decision, slot_count(battle) - 1) == DEFAULT or not picks_left(battle, side, picks)


@inlined
def choose(battle: Battle, side: Side, decision: int) -> int:
    """Gives the engine a legal decision that is not a forfeit. After any verdict but 0, the player is asked again."""
    if side.request.phase == Phase.TEAM_PREVIEW:
        picks = _picks_after(battle, side, decision)
        if _ends_preview(battle, side, decision, picks):
            choose_team(battle, side, picks)
        else:
            side.choice.chosen_mons = picks
        return Verdict.ACCEPTED
    if not is_doubles(battle):
        return choose_action(battle, side, 0, action_in(decision, 0))
    clear_choice(battle, side)
    for slot in range(SHAPE.slots):
        if verdict := choose_action(battle, side, slot, action_in(decision, slot)):
            return verdict
    return Verdict.ACCEPTED


def _position(side: Side, mon_id: int) -> int:
    return list(side.party).index(mon_id) + 1


def action_text(battle: Battle, side: Side, slot: int, action: int) -> str:
    if is_move(battle, action):
        offer, loc = side.request.slots[slot], target_of(battle, action)
        move = f"move {_offer_index(battle, offer, action) + 1}" + (f" {loc}" if loc else "")
        return f"{move} {GIMMICK_WORDS[gimmick_of(battle, offer, action)]}".rstrip()
    if action == DEFAULT:
        return "default"
    if action == PASS and is_doubles(battle):
        return "pass"
    return f"switch {_position(side, incoming(battle, side, action).id)}"


def choice_text(battle: Battle, side: Side, decision: int) -> str | None:
    """Showdown's words for a decision that `choose` has yet to be given. None while team preview needs more picks."""
    if side.request.phase == Phase.TEAM_PREVIEW:
        picks = _picks_after(battle, side, decision)
        if not _ends_preview(battle, side, decision, picks):
            return None
        order = "".join(str(_position(side, mon.id)) for mon in members(battle, picks))
        return f"team {order}" if order else "default"
    slots = 1 if action_in(decision, 0) == DEFAULT else slot_count(battle)
    return ", ".join(action_text(battle, side, slot, action_in(decision, slot)) for slot in range(slots))
