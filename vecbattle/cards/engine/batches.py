"""Kernels over many games. An action picks one option, so a longer reply takes several."""

from typing import Annotated

from vecbattle.cards.engine.running import DeckList, Reply, answer, lay_out, random_reply, run
from vecbattle.cards.engine.seeing import PAGE, Seen, see_option, see_table
from vecbattle.cards.engine.state import NONE, Game, advanced, below, scramble
from vecbattle.jit import I8, I16, I64, Array, Flag, Pointer, Struct, clear, compiled, kernel, wrap64

NEXT_PAGE, STOP, ACTIONS = PAGE, PAGE + 1, PAGE + 2


class Row(Struct):
    rng: I64  # for random actions, apart from the game's
    page: I16
    game: Game
    reply: Reply


class Shown(Struct):
    player: I8
    winner: I8
    reason: I8
    done: Flag
    turn: I16


class Mask(Struct):
    legal: Annotated[Array[Flag], ACTIONS]


class Batch(Struct):
    size: I64
    random_opponent: Flag  # player 1 then never waits for an action
    rows: Pointer[Array[Row]]
    shown: Pointer[Array[Shown]]
    masks: Pointer[Array[Mask]]
    seen: Pointer[Array[Seen]]


@compiled
def _show(batch: Batch, index: int) -> None:
    row, shown, legal, seen = batch.rows[index], batch.shown[index], batch.masks[index].legal, batch.seen[index]
    game, question = row.game, row.game.question
    while batch.random_opponent and game.result == NONE and question.player == 1:
        row.rng = random_reply(game, row.reply, row.rng)
        answer(game, row.reply)
        row.reply.count = 0
    shown.winner, shown.reason, shown.done, shown.turn = game.result, game.reason, game.result != NONE, game.turn
    shown.player = 0 if shown.done else question.player
    clear(legal)
    clear(seen)
    see_table(game, shown.player, seen)
    legal[STOP] = shown.done or row.reply.count >= question.least
    if shown.done:
        return
    first = row.page * PAGE
    for action in range(min(PAGE, question.count - first)):
        legal[action] = True
        see_option(game, game.options[first + action], seen.options[action])
    # Only a turn's actions run past one page, and those are picked singly.
    for pick in range(row.reply.count):
        legal[row.reply.positions[pick]] = False
    legal[NEXT_PAGE], seen.picked = question.count > PAGE, row.reply.count


@kernel
def deal(
    batch: Batch, which: Array[Flag], pairs: Array[DeckList], pair_count: int, seed: int, dealt: Array[I64]
) -> None:
    for index in range(batch.size):
        if which[index]:
            row, pair = batch.rows[index], (index + dealt[index] * batch.size) % pair_count
            own_seed = wrap64(scramble(wrap64(scramble(advanced(seed)) + index)) + dealt[index])
            dealt[index] += 1
            row.rng, row.page, row.reply.count = scramble(~own_seed), 0, 0
            lay_out(row.game, pairs[2 * pair], pairs[2 * pair + 1], own_seed)
            run(row.game)
            _show(batch, index)


@kernel
def step_games(batch: Batch, which: Array[Flag], actions: Array[I64]) -> int:
    """Gives the first game whose action is illegal, and then changes nothing; otherwise NONE."""
    for index in range(batch.size):
        if which[index] and not (0 <= actions[index] < ACTIONS and batch.masks[index].legal[actions[index]]):
            return index
    for index in range(batch.size):
        if not which[index]:
            continue
        row, action = batch.rows[index], actions[index]
        if action == NEXT_PAGE:
            row.page = row.page + 1 if (row.page + 1) * PAGE < row.game.question.count else 0
        else:
            if action != STOP:
                row.reply.positions[row.reply.count] = row.page * PAGE + action
                row.reply.count += 1
            if action == STOP or row.reply.count == row.game.question.most:
                answer(row.game, row.reply)
                row.page, row.reply.count = 0, 0
        _show(batch, index)
    return NONE


@kernel
def sample(batch: Batch, actions: Array[I64]) -> None:
    for index in range(batch.size):
        row, legal, count = batch.rows[index], batch.masks[index].legal, 0
        for action in range(ACTIONS):
            count += int(legal[action])
        row.rng = advanced(row.rng)
        skip, action = below(row.rng, count), 0
        while skip or not legal[action]:
            skip -= int(legal[action])
            action += 1
        actions[index] = action
