"""Writes one row's observations and rewards. A row's results go to one `place` in the outputs."""

from vecbattle.actions.any_shape import mask_length, write_mask
from vecbattle.actions.numbering import action_in
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Winner, is_over, win_for
from vecbattle.engine.state.groups import team_of
from vecbattle.envs.step.choices import has_chosen, slot_options
from vecbattle.envs.step.state import ObservationOutputs, RowContext, StepSettings
from vecbattle.jit import address_of, compiled, inlined, scratch
from vecbattle.observations.encoders import encode_full, encode_ids, encode_vector
from vecbattle.observations.events.encoding import encode_events
from vecbattle.observations.half_vector import encode_half_vector
from vecbattle.tracking.standing import Standing, find_standing


@inlined
def _write_masks(at: RowContext, outputs: ObservationOutputs, index: int, player: int) -> None:
    seat, options = at.episode.seats[player], at.legal.players[player]
    slots = at.batch.slots
    count = mask_length(slots)
    if slots == 1:
        write_mask(options.slots[0] * int(not has_chosen(seat)), outputs.action_mask, index * count, 1)
    elif seat.by_slot:
        write_mask(slot_options(seat, options), outputs.slot_mask, index * count, SHAPE.slots)
        for slot in range(SHAPE.slots - 1):
            start = (index * (SHAPE.slots - 1) + slot) * count
            for action in range(count):
                outputs.first_action[start + action] = False
            if slot < seat.slot and not has_chosen(seat):
                outputs.first_action[start + action_in(seat.decision, slot)] = True
    else:
        for slot in range(SHAPE.slots):
            write_mask(options.slots[slot], outputs.action_mask, (index * SHAPE.slots + slot) * count, SHAPE.slots)


@compiled
def write_observation(at: RowContext, outputs: ObservationOutputs, index: int, player: int) -> None:
    if address_of(outputs.vector):
        encode_vector(at.episode.views, at.battle, player, outputs.vector, index)
    if address_of(outputs.half_vector):
        encode_half_vector(
            at.episode.views, at.battle, player, outputs.half_vector, index, at.settings.observation_size
        )
    if address_of(outputs.ids):
        encode_ids(at.episode.views, at.battle, player, outputs.ids, index)
    if address_of(outputs.full_state):
        encode_full(at.battle, player, outputs.full_state, index)
    if address_of(outputs.events):
        encode_events(at.battle.rules, at.outputs.event_histories[at.place], player, outputs.events, index)
    if address_of(outputs.action_mask) or address_of(outputs.slot_mask):
        _write_masks(at, outputs, index, player)


@inlined
def write_learners(at: RowContext, outputs: ObservationOutputs) -> None:
    for player in range(at.settings.learners):
        index = at.place * at.settings.learners + player
        write_observation(at, outputs, index, player)
        at.outputs.to_act[index] = not has_chosen(at.episode.seats[player])


@inlined
def _losses(settings: StepSettings, standing: Standing) -> float:
    return (
        settings.hp_value * (standing.size - standing.hp)
        + settings.fainted_value * standing.fainted
        + settings.status_value * standing.statused
    )


@inlined
def _position_value(at: RowContext, player: int) -> float:
    """A reward is the change in this, as in poke-env. Several allies or foes count as their mean."""
    settings, battle = at.settings, at.battle
    is_decided = battle.winner not in (Winner.NOT_YET, Winner.TIE)
    value = settings.victory_value * (2 * int(battle.winner == win_for(team_of(player))) - int(is_decided))
    if settings.hp_value != 0.0 or settings.fainted_value != 0.0 or settings.status_value != 0.0:
        standing, own, foes, allies = scratch(Standing), 0.0, 0.0, 2 if SHAPE.is_multi else 1
        for side in range(SHAPE.sides):
            find_standing(at.episode.views, battle, player, side, standing)
            if team_of(side) == team_of(player):
                own += _losses(settings, standing)
            else:
                foes += _losses(settings, standing)
        value += foes / (SHAPE.sides - allies) - own / allies
    return value


@inlined
def _report_ending(at: RowContext, winner: int, truncated: bool) -> None:
    out, place = at.outputs, at.place
    out.terminated[place], out.truncated[place] = winner != Winner.NOT_YET, truncated
    out.winner[place], out.opponent[place] = winner, at.episode.opponent
    for player in range(SHAPE.sides if address_of(out.teams) else 0):
        is_listed = at.setup.pools[player].size > 0
        out.teams[place * SHAPE.sides + player] = at.history.origin.teams[player] if is_listed else -1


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
