"""One row's step, which numpy and JAX share. The row's battle has been lent a workspace and an empty log.

A step runs on until a learner has something to choose. Where it needs Python, it leaves the row in a `Stage` from
which `play_on` continues.
"""

from vecbattle.actions.numbering import PASS, action_in
from vecbattle.batch.history import is_full
from vecbattle.batch.play import Setup, has_stopped, hashed
from vecbattle.batch.rows import Batch, battle_at, history_at, legal_actions_at, start_row, step_row, update_row
from vecbattle.engine.state.records import Log
from vecbattle.envs.step.choices import accepts, open_choice, take
from vecbattle.envs.step.outputs import put_byte, report_start, report_step, write_learners, write_observation
from vecbattle.envs.step.prefetching import NextRow, before_encoding, before_playing, before_tracking
from vecbattle.envs.step.state import (
    CHOSEN,
    PYTHON_PLAYER,
    Autoreset,
    Episode,
    OnIllegal,
    Stage,
    StepOutputs,
    StepSettings,
)
from vecbattle.jit import I64, Array, Struct, compiled, copy, inlined, local, struct_at
from vecbattle.players.native import decide
from vecbattle.tracking.tracker import reset_views, track_log


class RowContext(Struct):
    """The row that is being stepped, and what the whole call shares."""

    batch: I64
    settings: I64
    setup: I64
    outputs: I64
    episode: I64
    row: I64  # in the batch
    place: I64  # in the actions and the outputs
    next_row: NextRow


@inlined
def _batch(at: RowContext) -> Batch:
    return struct_at(Batch, at.batch)


@inlined
def _settings(at: RowContext) -> StepSettings:
    return struct_at(StepSettings, at.settings)


@inlined
def _outputs(at: RowContext) -> StepOutputs:
    return struct_at(StepOutputs, at.outputs)


@inlined
def episode_of(at: RowContext) -> Episode:
    return struct_at(Episode, at.episode)


@inlined
def _noise(at: RowContext, player: int) -> int:
    return hashed(history_at(_batch(at), at.row).action_seed, player)


@inlined
def _catch_up(at: RowContext) -> None:
    """After the battle has played."""
    battle, episode = battle_at(_batch(at), at.row), episode_of(at)
    track_log(episode.views, battle, struct_at(Log, battle.log))
    for player in range(2):
        open_choice(episode.seats[player], legal_actions_at(_batch(at), at.row).players[player])


@inlined
def _draw_opponent(at: RowContext) -> None:
    settings, episode = _settings(at), episode_of(at)
    draw = (hashed(history_at(_batch(at), at.row).origin.seed, 0) & 0xFFFFFFFF) / (1 << 32)
    episode.opponent = 0
    while draw >= settings.opponents[episode.opponent].threshold:
        episode.opponent += 1
    for player in range(2):
        is_learner = player < settings.learners
        episode.seats[player].by_slot = settings.by_slot if is_learner else settings.opponents[episode.opponent].by_slot


@compiled
def begin_episode(at: RowContext, team_place: int = 0) -> None:
    setup, episode = local(Setup), episode_of(at)
    copy(setup, struct_at(Setup, at.setup))
    setup.seed, episode.steps = episode.seed, 0
    reset_views(episode.views, setup.rules)
    start_row(_batch(at), setup, at.row, team_place, episode.index)
    _draw_opponent(at)
    for seat in episode.seats:
        seat.value = 0.0
    _catch_up(at)


@inlined
def _play_to_learners(at: RowContext) -> int:
    batch, settings, episode = _batch(at), _settings(at), episode_of(at)
    battle, own, other = battle_at(batch, at.row), episode.seats[0], episode.seats[1]
    while not has_stopped(battle) and own.slot == CHOSEN and (settings.learners == 1 or other.slot == CHOSEN):
        if is_full(history_at(batch, at.row)):
            return Stage.NEEDS_ATTENTION
        if other.slot != CHOSEN:
            kind, options = settings.opponents[episode.opponent].kind, legal_actions_at(batch, at.row).players[1]
            if kind == PYTHON_PLAYER:
                return Stage.NEEDS_OPPONENT
            other.decision = decide(kind, episode.views.public, battle, 1, options, _noise(at, 1))
        step_row(batch, at.row, own.decision, other.decision)
        before_tracking(at.next_row)
        _catch_up(at)
    return Stage.NEEDS_ATTENTION if battle.fault else Stage.READY


@compiled
def play_on(at: RowContext) -> None:
    settings, episode, out = _settings(at), episode_of(at), _outputs(at)
    battle, legal = battle_at(_batch(at), at.row), legal_actions_at(_batch(at), at.row)
    while True:
        episode.stage = _play_to_learners(at)
        if episode.stage == Stage.NEEDS_OPPONENT:
            write_observation(out.asked, at.place, battle, legal, episode, 1)
        if episode.stage != Stage.READY:
            return
        if not episode.steps or not report_step(settings, battle, episode, out, at.place):
            break
        if settings.autoreset != Autoreset.SAME_STEP:
            episode.stage = Stage.OVER
            break
        for player in range(settings.learners):
            write_observation(out.final, at.place * settings.learners + player, battle, legal, episode, player)
        if settings.has_team_maker:
            episode.stage = Stage.NEEDS_TEAMS
            return
        begin_episode(at)
    before_encoding(at.next_row, settings.learners, _batch(at).slots)
    write_learners(settings, battle, legal, episode, out, at.place)


@compiled
def restart(at: RowContext, team_place: int = 0) -> None:
    """Starts an episode in place of a step."""
    begin_episode(at, team_place)
    report_start(_settings(at), episode_of(at), _outputs(at), at.place)
    play_on(at)


@compiled
def resume(at: RowContext) -> None:
    """Between steps: works out again all that follows from the battle and the settings, and writes the outputs.

    The slots that a learner has chosen are taken afresh, since those of a loaded episode are not to be trusted.
    """
    settings, episode = _settings(at), episode_of(at)
    update_row(_batch(at), at.row)
    _draw_opponent(at)
    for player in range(2):
        seat, options = episode.seats[player], legal_actions_at(_batch(at), at.row).players[player]
        decision, chosen_slots = seat.decision, seat.slot if seat.by_slot and player < settings.learners else 0
        open_choice(seat, options)
        for slot in range(chosen_slots):
            if seat.slot == slot:
                take(seat, options, action_in(decision, slot), PASS, OnIllegal.DEFAULT, 0)
    report_start(settings, episode, _outputs(at), at.place)
    play_on(at)


@inlined
def _second(at: RowContext, player: int, actions: Array[I64], start: int) -> int:
    return actions[start + 1] if _batch(at).slots > 1 and not episode_of(at).seats[player].by_slot else PASS


@inlined
def accepts_from(at: RowContext, player: int, actions: Array[I64], start: int) -> bool:
    seat, options = episode_of(at).seats[player], legal_actions_at(_batch(at), at.row).players[player]
    return episode_of(at).stage == Stage.OVER or accepts(
        seat, options, actions[start], _second(at, player, actions, start)
    )


@compiled
def take_from(at: RowContext, player: int, actions: Array[I64], start: int) -> bool:
    seat, options = episode_of(at).seats[player], legal_actions_at(_batch(at), at.row).players[player]
    second = _second(at, player, actions, start)
    return take(seat, options, actions[start], second, _settings(at).illegal, _noise(at, player))


@inlined
def action_width(settings: StepSettings, slots: int) -> int:
    return 1 if settings.by_slot else slots


@inlined
def refused_learner(at: RowContext, actions: Array[I64], start: int) -> int:
    """The first whose actions are illegal, or -1. The row's actions begin at `start`."""
    for player in range(_settings(at).learners):
        if not accepts_from(at, player, actions, start + player * action_width(_settings(at), _batch(at).slots)):
            return player
    return -1


@compiled
def step_episode(at: RowContext, actions: Array[I64], start: int) -> None:
    """With restarts disabled, an episode that is over stays so, and gives no more reward."""
    settings, episode = _settings(at), episode_of(at)
    is_ready, width = episode.stage == Stage.READY, action_width(settings, _batch(at).slots)
    before_playing(at.next_row, _outputs(at).now, at.place, settings.learners, _batch(at).slots)
    if not is_ready and settings.autoreset == Autoreset.NEXT_STEP:
        if settings.has_team_maker:
            episode.stage = Stage.NEEDS_TEAMS
        else:
            restart(at)
        return
    for player in range(settings.learners):
        replaced = is_ready and take_from(at, player, actions, start + player * width)
        put_byte(_outputs(at).illegal, at.place * settings.learners + player, replaced)
    episode.steps += 1
    play_on(at)
