"""Writes one row's observations and rewards. A row's results go to one `place` in the outputs."""

from vecbattle.batch.play import LegalActions
from vecbattle.batch.rows import Masks
from vecbattle.engine.state import MAX_SLOTS, Battle, Winner, is_over
from vecbattle.envs.seats import slot_options
from vecbattle.envs.state import CHOSEN, Bytes, Episode, Floats, Outputs, Seat, Settings, Shorts, Sight
from vecbattle.jit import compiled, inlined, scratch, view
from vecbattle.view.actions import DOUBLES_ACTIONS, SINGLES_ACTIONS, Options, write_mask
from vecbattle.view.full import encode_full, full_size
from vecbattle.view.ids import encode_ids, ids_size
from vecbattle.view.standing import Standing, Standings, find_standings
from vecbattle.view.vector import encode_vector
from vecbattle.view.vector_layout import vector_size


@inlined
def put_byte(array: int, index: int, value: int) -> None:
    view(Bytes, array + index).values[0] = value


@inlined
def _show_choices(sight: Sight, index: int, seat: Seat, options: Options, slots: int) -> None:
    if slots == 1:
        mask = view(Masks, sight.action_mask + index * SINGLES_ACTIONS)
        write_mask(options.slots[0] * int(seat.slot != CHOSEN), mask.flags, 0, False)
    elif seat.by_slot:
        write_mask(slot_options(seat, options), view(Masks, sight.slot_mask + index * DOUBLES_ACTIONS).flags, 0, True)
        flags = view(Masks, sight.first_action + index * DOUBLES_ACTIONS).flags
        for action in range(DOUBLES_ACTIONS):
            flags[action] = False
        if seat.slot == 1:
            flags[seat.decision] = True
    else:
        mask = view(Masks, sight.action_mask + index * MAX_SLOTS * DOUBLES_ACTIONS)
        for slot in range(MAX_SLOTS):
            write_mask(options.slots[slot], mask.flags, slot * DOUBLES_ACTIONS, True)


@compiled
def show_seat(sight: Sight, index: int, battle: Battle, legal: LegalActions, episode: Episode, player: int) -> None:
    slots = battle.rules.slots
    if sight.vector:
        encode_vector(
            episode.views, battle, player, view(Floats, sight.vector + 4 * index * vector_size(slots)).values, 0
        )
    if sight.ids:
        encode_ids(episode.views, battle, player, view(Shorts, sight.ids + 2 * index * ids_size(slots)).values, 0)
    if sight.full_state:
        encode_full(battle, player, view(Shorts, sight.full_state + 2 * index * full_size(slots)).values, 0)
    if sight.action_mask or sight.slot_mask:
        _show_choices(sight, index, episode.seats[player], legal.players[player], slots)


@inlined
def show_learners(
    settings: Settings, battle: Battle, legal: LegalActions, episode: Episode, out: Outputs, place: int
) -> None:
    for player in range(settings.learners):
        index = place * settings.learners + player
        show_seat(out.now, index, battle, legal, episode, player)
        put_byte(out.to_act, index, episode.seats[player].slot != CHOSEN)


@inlined
def _losses(settings: Settings, standing: Standing) -> float:
    return (
        settings.hp_value * (standing.size - standing.hp)
        + settings.fainted_value * standing.fainted
        + settings.status_value * standing.statused
    )


@inlined
def _worth(settings: Settings, battle: Battle, episode: Episode, player: int) -> float:
    """A reward is the change in this, as in poke-env."""
    worth = settings.victory_value * (int(battle.winner == player) - int(battle.winner == 1 - player))
    if settings.hp_value != 0.0 or settings.fainted_value != 0.0 or settings.status_value != 0.0:
        standings = scratch(Standings)
        find_standings(episode.views, battle, player, standings)
        worth += _losses(settings, standings.sides[1]) - _losses(settings, standings.sides[0])
    return worth


@inlined
def _report_ending(out: Outputs, place: int, winner: int, truncated: bool, opponent: int) -> None:
    put_byte(out.terminated, place, winner != Winner.NOT_YET)
    put_byte(out.truncated, place, truncated)
    put_byte(out.winner, place, winner)
    view(Shorts, out.opponent + 2 * place).values[0] = opponent


@inlined
def report_step(settings: Settings, battle: Battle, episode: Episode, out: Outputs, place: int) -> bool:
    """Returns whether the episode has ended."""
    for player in range(settings.learners):
        seat, worth = episode.seats[player], _worth(settings, battle, episode, player)
        view(Floats, out.reward + 4 * (place * settings.learners + player)).values[0] = worth - seat.worth
        seat.worth = worth
    truncated = not is_over(battle) and episode.steps >= settings.step_limit
    _report_ending(out, place, battle.winner, truncated, episode.opponent)
    return is_over(battle) or truncated


@inlined
def report_start(settings: Settings, episode: Episode, out: Outputs, place: int) -> None:
    for index in range(place * settings.learners, (place + 1) * settings.learners):
        view(Floats, out.reward + 4 * index).values[0] = 0.0
        put_byte(out.illegal, index, False)
    _report_ending(out, place, Winner.NOT_YET, False, episode.opponent)
