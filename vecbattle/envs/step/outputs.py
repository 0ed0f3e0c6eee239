"""Writes one row's observations and rewards. A row's results go to one `place` in the outputs."""

from vecbattle.actions.numbering import action_count, write_mask
from vecbattle.engine.state.battle import MAX_SLOTS, Winner, is_over
from vecbattle.envs.step.choices import slot_options
from vecbattle.envs.step.state import CHOSEN, ObservationOutputs, RowContext, StepSettings
from vecbattle.jit import address_of, compiled, inlined, scratch
from vecbattle.observations.full import encode_full
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.vector import encode_vector
from vecbattle.tracking.standing import Standing, Standings, find_standings


@inlined
def _write_masks(at: RowContext, outputs: ObservationOutputs, index: int, player: int) -> None:
    seat, options = at.episode.seats[player], at.legal.players[player]
    count = action_count(at.batch.slots > 1)
    if at.batch.slots == 1:
        write_mask(options.slots[0] * int(seat.slot != CHOSEN), outputs.action_mask, index * count, False)
    elif seat.by_slot:
        write_mask(slot_options(seat, options), outputs.slot_mask, index * count, True)
        for action in range(count):
            outputs.first_action[index * count + action] = False
        if seat.slot == 1:
            outputs.first_action[index * count + seat.decision] = True
    else:
        for slot in range(MAX_SLOTS):
            write_mask(options.slots[slot], outputs.action_mask, (index * MAX_SLOTS + slot) * count, True)


@compiled
def write_observation(at: RowContext, outputs: ObservationOutputs, index: int, player: int) -> None:
    if address_of(outputs.vector):
        encode_vector(at.episode.views, at.battle, player, outputs.vector, index)
    if address_of(outputs.ids):
        encode_ids(at.episode.views, at.battle, player, outputs.ids, index)
    if address_of(outputs.full_state):
        encode_full(at.battle, player, outputs.full_state, index)
    if address_of(outputs.action_mask) or address_of(outputs.slot_mask):
        _write_masks(at, outputs, index, player)


@inlined
def write_learners(at: RowContext, outputs: ObservationOutputs) -> None:
    for player in range(at.settings.learners):
        index = at.place * at.settings.learners + player
        write_observation(at, outputs, index, player)
        at.outputs.to_act[index] = at.episode.seats[player].slot != CHOSEN


@inlined
def _losses(settings: StepSettings, standing: Standing) -> float:
    return (
        settings.hp_value * (standing.size - standing.hp)
        + settings.fainted_value * standing.fainted
        + settings.status_value * standing.statused
    )


@inlined
def _position_value(at: RowContext, player: int) -> float:
    """A reward is the change in this, as in poke-env."""
    settings, battle = at.settings, at.battle
    value = settings.victory_value * (int(battle.winner == player) - int(battle.winner == 1 - player))
    if settings.hp_value != 0.0 or settings.fainted_value != 0.0 or settings.status_value != 0.0:
        standings = scratch(Standings)
        find_standings(at.episode.views, battle, player, standings)
        value += _losses(settings, standings.sides[1]) - _losses(settings, standings.sides[0])
    return value


@inlined
def _report_ending(at: RowContext, winner: int, truncated: bool) -> None:
    out, place = at.outputs, at.place
    out.terminated[place], out.truncated[place] = winner != Winner.NOT_YET, truncated
    out.winner[place], out.opponent[place] = winner, at.episode.opponent


@inlined
def report_step(at: RowContext) -> bool:
    """Returns whether the episode has ended."""
    for player in range(at.settings.learners):
        seat, value = at.episode.seats[player], _position_value(at, player)
        at.outputs.reward[at.place * at.settings.learners + player], seat.value = value - seat.value, value
    truncated = not is_over(at.battle) and at.episode.steps >= at.settings.step_limit
    _report_ending(at, at.battle.winner, truncated)
    return is_over(at.battle) or truncated


@inlined
def report_start(at: RowContext) -> None:
    for index in range(at.place * at.settings.learners, (at.place + 1) * at.settings.learners):
        at.outputs.reward[index], at.outputs.illegal[index] = 0.0, False
    _report_ending(at, Winner.NOT_YET, False)
