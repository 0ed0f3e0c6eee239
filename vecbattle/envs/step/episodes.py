"""One row's step, which numpy and JAX share. `operate` is the way in, and `show` must follow it.

A step runs on until a learner has something to choose. Where it needs Python, it leaves the row in a `Stage`, from
which a later operation continues.
"""

from vecbattle.actions.numbering import PASS, action_in, allows
from vecbattle.batch.history import is_full
from vecbattle.batch.play import Setup, has_stopped, hashed
from vecbattle.batch.rows import play_row, start_row, update_row
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import attach_workspace, detach_workspace
from vecbattle.envs.step.choices import accepts, has_chosen, open_choice, take, take_whole
from vecbattle.envs.step.outputs import report_start, report_step, write_learners, write_observation
from vecbattle.envs.step.prefetching import after_playing, before_playing
from vecbattle.envs.step.state import BASELINE_REPLY, PYTHON_PLAYER, Autoreset, OnIllegal, Operation, RowContext, Stage
from vecbattle.jit import I64, Array, address_of, clear, compiled, copy, inlined, local
from vecbattle.observations.events.history import note_events
from vecbattle.players.baselines import decide
from vecbattle.players.lineups import Baseline
from vecbattle.tracking.sheets import show_sheets
from vecbattle.tracking.tracker import reset_views, track_log

# A kernel operates on so many rows, and then shows them all. The engine's code and the encoder's then take turns in the
# processor's first cache far less often, and the rows still fit in its second.
BLOCK = 16


@inlined
def _track(at: RowContext) -> None:
    """After the battle has played, tells the players what happened and opens their next choices."""
    if address_of(at.outputs.event_histories):
        note_events(at.battle.rules, at.outputs.event_histories[at.place], at.log)
    track_log(at.episode.views, at.battle, at.log, address_of(at.next_episode.views))
    for player in range(SHAPE.sides):
        open_choice(at.episode.seats[player], at.legal.players[player])


@inlined
def _draw_opponent(at: RowContext) -> None:
    settings, episode = at.settings, at.episode
    draw, episode.opponent = (hashed(at.history.origin.seed, 0) & 0xFFFFFFFF) / (1 << 32), 0
    while draw >= settings.opponents[episode.opponent].threshold:
        episode.opponent += 1
    for player in range(SHAPE.sides):
        by_slot = settings.by_slot if player < settings.learners else settings.opponents[episode.opponent].by_slot
        episode.seats[player].by_slot = by_slot


@compiled
def _begin_episode(at: RowContext, team_place: int) -> None:
    setup, episode = local(Setup), at.episode
    copy(setup, at.setup)
    setup.seed, episode.steps = episode.seed, 0
    for seat in episode.seats:
        seat.value = 0.0
    reset_views(episode.views, setup.rules)
    if address_of(at.outputs.event_histories):
        clear(at.outputs.event_histories[at.place])
    start_row(at.batch, setup, at.row, team_place, episode.index)
    if setup.shows_sheets:
        show_sheets(episode.views.public, at.battle, at.log)
    _draw_opponent(at)
    _track(at)


@inlined
def _learners_have_chosen(at: RowContext) -> bool:
    for player in range(SHAPE.sides):
        if player < at.settings.learners and not has_chosen(at.episode.seats[player]):
            return False
    return True


@inlined
def _decision(at: RowContext, player: int) -> int:
    return at.episode.seats[player].decision if player < SHAPE.sides else 0


@inlined
def _play_to_learners(at: RowContext) -> int:
    settings, episode, battle = at.settings, at.episode, at.battle
    while not has_stopped(battle) and _learners_have_chosen(at):
        if is_full(at.history):
            return Stage.NEEDS_ATTENTION
        for player in range(1, SHAPE.sides):
            if not has_chosen(seat := episode.seats[player]):
                kind, noise = settings.opponents[episode.opponent].kind, hashed(at.history.action_seed, player)
                if kind == PYTHON_PLAYER:
                    episode.asked = player
                    return Stage.NEEDS_OPPONENT
                seat.decision = decide(kind, episode.views.public, battle, player, at.legal.players[player], noise)
        before_playing(at)
        play_row(at.batch, at.row, _decision(at, 0), _decision(at, 1), _decision(at, 2), _decision(at, 3))
        after_playing(at)
        update_row(at.batch, at.row)
        _track(at)
    return Stage.NEEDS_ATTENTION if battle.fault else Stage.READY


@inlined
def _play_on(at: RowContext) -> None:
    episode = at.episode
    while True:
        episode.stage = _play_to_learners(at)
        if episode.stage == Stage.NEEDS_OPPONENT:
            write_observation(at, at.outputs.asked, at.place, episode.asked)
        if episode.stage != Stage.READY:
            return
        if not episode.steps or not report_step(at):
            return
        if at.settings.autoreset != Autoreset.SAME_STEP:
            episode.stage = Stage.OVER
            return
        write_learners(at, at.outputs.final)
        if at.settings.has_team_maker:
            episode.stage = Stage.NEEDS_TEAMS
            return
        _begin_episode(at, 0)


@inlined
def _resume(at: RowContext) -> None:
    """Between steps: works out again all that follows from the battle and the settings.

    The slots that a learner has chosen are taken afresh, since those of a loaded episode are not to be trusted.
    """
    update_row(at.batch, at.row)
    _draw_opponent(at)
    for player in range(SHAPE.sides):
        seat, options = at.episode.seats[player], at.legal.players[player]
        decision, chosen_slots = seat.decision, seat.slot if seat.by_slot and player < at.settings.learners else 0
        open_choice(seat, options)
        for slot in range(chosen_slots):
            if seat.slot == slot:
                take(seat, options, action_in(decision, slot), PASS, PASS, OnIllegal.DEFAULT, 0)


@inlined
def action_width(at: RowContext) -> int:
    """The numbers in one learner's action."""
    return 1 if at.settings.by_slot else at.batch.slots


@inlined
def input_width(at: RowContext, operation: int) -> int:
    if operation == Operation.STEP:
        return at.settings.learners * action_width(at)
    return max(2, SHAPE.slots) if operation == Operation.REPLY else 2


@inlined
def _later(at: RowContext, player: int, inputs: Array[I64], start: int, slot: int) -> int:
    return (
        inputs[start + slot]
        if slot < min(SHAPE.slots, at.batch.slots) and not at.episode.seats[player].by_slot
        else PASS
    )


@inlined
def _accepts(at: RowContext, player: int, inputs: Array[I64], start: int) -> bool:
    seat, options = at.episode.seats[player], at.legal.players[player]
    second, third = _later(at, player, inputs, start, 1), _later(at, player, inputs, start, 2)
    return accepts(seat, options, inputs[start], second, third)


@compiled
def _take(at: RowContext, player: int, inputs: Array[I64], start: int) -> bool:
    seat, options, noise = at.episode.seats[player], at.legal.players[player], hashed(at.history.action_seed, player)
    second, third = _later(at, player, inputs, start, 1), _later(at, player, inputs, start, 2)
    return take(seat, options, inputs[start], second, third, at.settings.illegal, noise)


@inlined
def _names_baseline(reply: int) -> bool:
    return BASELINE_REPLY <= reply <= BASELINE_REPLY + Baseline.HEURISTIC


@compiled(cold=True)
def _take_reply(at: RowContext, inputs: Array[I64], start: int) -> None:
    player = at.episode.asked
    if not _names_baseline(inputs[start]):
        _take(at, player, inputs, start)
        return
    kind, noise = inputs[start] - BASELINE_REPLY, hashed(at.history.action_seed, player)
    take_whole(
        at.episode.seats[player],
        decide(kind, at.episode.views.public, at.battle, player, at.legal.players[player], noise),
    )


@inlined
def illegal_player(at: RowContext, operation: int, inputs: Array[I64], start: int) -> int:
    """The first whose actions must raise an error, or -1. The row's inputs begin at `start`."""
    if at.settings.illegal != OnIllegal.RAISE:
        return -1
    for player in range(at.settings.learners if operation == Operation.STEP else 0):
        first = start + player * action_width(at)
        # With one slot this is nearly always enough, and it spares a read of the episode, which is not in the cache.
        is_offered = at.batch.slots == 1 and allows(at.legal.players[player].slots[0], inputs[first])
        if not is_offered and at.episode.stage == Stage.READY and not _accepts(at, player, inputs, first):
            return player
    is_reply = operation == Operation.REPLY and at.episode.stage == Stage.NEEDS_OPPONENT
    must_be_legal = is_reply and not _names_baseline(inputs[start])
    return at.episode.asked if must_be_legal and not _accepts(at, at.episode.asked, inputs, start) else -1


@compiled
def operate(at: RowContext, operation: int, inputs: Array[I64], start: int, team_place: int = 0) -> None:
    """`team_place` says where the row's teams are, if Python has made them."""
    settings, episode, is_ready = at.settings, at.episode, at.episode.stage == Stage.READY
    restarts = operation == Operation.STEP and not is_ready and settings.autoreset == Autoreset.NEXT_STEP
    if restarts and settings.has_team_maker:
        episode.stage = Stage.NEEDS_TEAMS
        return
    at.log.count, at.log.move_line = 0, 0
    attach_workspace(at.battle, at.workspace, address_of(at.log))
    if restarts or operation in (Operation.RESET, Operation.NEXT_EPISODE):
        if not restarts and inputs[start + 1] >= 0:
            episode.seed, episode.index, at.history.episode = inputs[start], inputs[start + 1], -1
        _begin_episode(at, team_place)
    elif operation == Operation.STEP:  # with autoreset disabled, an episode that is over stays so
        for player in range(settings.learners):
            replaced = is_ready and _take(at, player, inputs, start + player * action_width(at))
            at.outputs.illegal[at.place * settings.learners + player] = replaced
        episode.steps += 1
    elif operation == Operation.RESUME:
        _resume(at)
    elif episode.stage == Stage.NEEDS_OPPONENT:
        _take_reply(at, inputs, start)
    if restarts or operation in (Operation.RESET, Operation.RESUME):
        report_start(at)
    _play_on(at)
    detach_workspace(at.battle)


@inlined
def show(at: RowContext) -> None:
    """Writes the learners' observations, unless the row waits for Python."""
    if at.episode.stage < Stage.NEEDS_OPPONENT:
        write_learners(at, at.outputs.now)
