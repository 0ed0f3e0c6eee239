"""Writes one row's observations and rewards. A row's results go to one `place` in the outputs."""

from vecbattle.actions.numbering import DOUBLES_ACTIONS, SINGLES_ACTIONS, Options, write_mask
from vecbattle.batch.play import LegalActions
from vecbattle.batch.rows import Masks
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Winner, is_over
from vecbattle.envs.step.choices import slot_options
from vecbattle.envs.step.state import (
    CHOSEN,
    Bytes,
    Episode,
    EpisodePlayer,
    Floats,
    ObservationOutputs,
    Shorts,
    StepOutputs,
    StepSettings,
)
from vecbattle.jit import compiled, inlined, scratch, struct_at
from vecbattle.observations.full import encode_full, full_size
from vecbattle.observations.ids import encode_ids, ids_size
from vecbattle.observations.vector import encode_vector
from vecbattle.observations.vector_layout import vector_size
from vecbattle.tracking.standing import Standing, Standings, find_standings


@inlined
def put_byte(array: int, index: int, value: int) -> None:
    struct_at(Bytes, array + index).values[0] = value


@inlined
def _write_masks(outputs: ObservationOutputs, index: int, seat: EpisodePlayer, options: Options, slots: int) -> None:
    if slots == 1:
        mask = struct_at(Masks, outputs.action_mask + index * SINGLES_ACTIONS)
        write_mask(options.slots[0] * int(seat.slot != CHOSEN), mask.flags, 0, False)
    elif seat.by_slot:
        write_mask(
            slot_options(seat, options), struct_at(Masks, outputs.slot_mask + index * DOUBLES_ACTIONS).flags, 0, True
        )
        flags = struct_at(Masks, outputs.first_action + index * DOUBLES_ACTIONS).flags
        for action in range(DOUBLES_ACTIONS):
            flags[action] = False
        if seat.slot == 1:
            flags[seat.decision] = True
    else:
        mask = struct_at(Masks, outputs.action_mask + index * MAX_SLOTS * DOUBLES_ACTIONS)
        for slot in range(MAX_SLOTS):
            write_mask(options.slots[slot], mask.flags, slot * DOUBLES_ACTIONS, True)


@compiled
def write_observation(
    outputs: ObservationOutputs, index: int, battle: Battle, legal: LegalActions, episode: Episode, player: int
) -> None:
    slots = battle.rules.slots
    if outputs.vector:
        encode_vector(
            episode.views, battle, player, struct_at(Floats, outputs.vector + 4 * index * vector_size(slots)).values, 0
        )
    if outputs.ids:
        encode_ids(
            episode.views, battle, player, struct_at(Shorts, outputs.ids + 2 * index * ids_size(slots)).values, 0
        )
    if outputs.full_state:
        encode_full(battle, player, struct_at(Shorts, outputs.full_state + 2 * index * full_size(slots)).values, 0)
    if outputs.action_mask or outputs.slot_mask:
        _write_masks(outputs, index, episode.seats[player], legal.players[player], slots)


@inlined
def write_learners(
    settings: StepSettings, battle: Battle, legal: LegalActions, episode: Episode, out: StepOutputs, place: int
) -> None:
    for player in range(settings.learners):
        index = place * settings.learners + player
        write_observation(out.now, index, battle, legal, episode, player)
        put_byte(out.to_act, index, episode.seats[player].slot != CHOSEN)


@inlined
def _losses(settings: StepSettings, standing: Standing) -> float:
    return (
        settings.hp_value * (standing.size - standing.hp)
        + settings.fainted_value * standing.fainted
        + settings.status_value * standing.statused
    )


@inlined
def _position_value(settings: StepSettings, battle: Battle, episode: Episode, player: int) -> float:
    """A reward is the change in this, as in poke-env."""
    value = settings.victory_value * (int(battle.winner == player) - int(battle.winner == 1 - player))
    if settings.hp_value != 0.0 or settings.fainted_value != 0.0 or settings.status_value != 0.0:
        standings = scratch(Standings)
        find_standings(episode.views, battle, player, standings)
        value += _losses(settings, standings.sides[1]) - _losses(settings, standings.sides[0])
    return value


@inlined
def _report_ending(out: StepOutputs, place: int, winner: int, truncated: bool, opponent: int) -> None:
    put_byte(out.terminated, place, winner != Winner.NOT_YET)
    put_byte(out.truncated, place, truncated)
    put_byte(out.winner, place, winner)
    struct_at(Shorts, out.opponent + 2 * place).values[0] = opponent


@inlined
def report_step(settings: StepSettings, battle: Battle, episode: Episode, out: StepOutputs, place: int) -> bool:
    """Returns whether the episode has ended."""
    for player in range(settings.learners):
        seat, value = episode.seats[player], _position_value(settings, battle, episode, player)
        struct_at(Floats, out.reward + 4 * (place * settings.learners + player)).values[0] = value - seat.value
        seat.value = value
    truncated = not is_over(battle) and episode.steps >= settings.step_limit
    _report_ending(out, place, battle.winner, truncated, episode.opponent)
    return is_over(battle) or truncated


@inlined
def report_start(settings: StepSettings, episode: Episode, out: StepOutputs, place: int) -> None:
    for index in range(place * settings.learners, (place + 1) * settings.learners):
        struct_at(Floats, out.reward + 4 * index).values[0] = 0.0
        put_byte(out.illegal, index, False)
    _report_ending(out, place, Winner.NOT_YET, False, episode.opponent)
