"""Steps that stop at each draw, for the caller to decide it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, get_args

from vecbattle.batch.checks import whole_number
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import DRAW_LIMIT, Draw
from vecbattle.engine.state.rng import DrawKind
from vecbattle.jit import as_numpy, copy, using
from vecbattle.protocol.simulator import BattleFaultError
from vecbattle.search.chance.enumeration import ScriptedStep, branch_count, play_logged
from vecbattle.search.positions import finish_step
from vecbattle.search.states import Chance, ChanceKind, PendingDraw, State
from vecbattle.search.text import event_lines, record_bytes

_TWO_WAYS = {
    DrawKind.ACCURACY: ("hit", "miss"),
    DrawKind.CRITICAL_HIT: ("critical hit", "no critical hit"),
    DrawKind.SECONDARY: ("effect", "no effect"),
}


def prepared(parent: State, decisions: Sequence[int]) -> ScriptedStep:
    step = ScriptedStep()
    copy(step.parent, parent._position)
    step.decisions[0], step.decisions[1] = decisions
    return step


def play(step: ScriptedStep, results: Sequence[int]) -> int:
    """Later draws give 0."""
    planned = as_numpy(step.workspace.script.draws)["result"]
    planned[: len(results)], planned[len(results) :] = results, 0
    return play_logged(step)


def keep(step: ScriptedStep, child: State) -> None:
    """Makes a state of what was last played."""
    position, child._records = child._position, record_bytes(step.log)
    copy(position.battle, step.child.battle)
    copy(position.views, step.parent.views)
    finish_step(position, step.log, child._search.next_seed())


def _ways(draw: Draw) -> Sequence[tuple[str, int, int]]:
    """Each option's text, its result, and how many of the draw's sides it stands for."""
    if draw.threshold:
        yes, no = _TWO_WAYS.get(DrawKind(draw.kind), ("yes", "no"))
        return (yes, 0, draw.threshold), (no, draw.threshold, draw.sides - draw.threshold)
    if draw.kind == DrawKind.HIT_COUNT:
        counts = MECHANICS.hit_counts if draw.sides == len(MECHANICS.hit_counts) else range(1, draw.sides + 1)
        return [(f"{count} hits", counts.index(count), counts.count(count)) for count in dict.fromkeys(counts)]
    if draw.kind == DrawKind.DAMAGE_ROLL and MECHANICS.rolls_ascend:
        return [(f"{256 - draw.sides + roll}/255", roll, 1) for roll in range(draw.sides)]
    if draw.kind == DrawKind.DAMAGE_ROLL:
        return [(f"{100 - roll}%", roll, 1) for roll in reversed(range(draw.sides))]
    noun = "order" if draw.kind == DrawKind.SPEED_TIE else "result"
    return [(f"{noun} {result + 1}", result, 1) for result in range(draw.sides)]


def _is_idle_tie(step: ScriptedStep, decided: list[int], draws: list[Draw]) -> bool:
    """Whether the tie changes nothing, or only what a later sort of the same tie decides anew."""

    def endings(skipped: int) -> set[int]:
        return {play(step, [*decided, *[0] * skipped, result]) for result in range(draws[skipped].sides)}

    own = endings(0)
    for later, draw in enumerate(draws[1:] if len(own) > 1 else (), 1):
        if draw.kind != DrawKind.SPEED_TIE and branch_count(draw, draw.sides) > 1:
            break
        if draw.kind == DrawKind.SPEED_TIE and endings(later) == own:
            return True
    return len(own) == 1


def _describe_draw(step: ScriptedStep, decided: list[int], draw: Draw, state: State) -> PendingDraw:
    with using(state._search.rules):
        texts, results, shares = zip(*_ways(draw), strict=True)
    logs = []
    for result in results:
        play(step, [*decided, result])
        logs.append(event_lines(step.child.battle, record_bytes(step.log), state._search.viewer))
    rows = list(zip_longest(*logs, fillvalue=""))
    branching = next((place for place, row in enumerate(rows) if len(set(row)) > 1), None)
    previews = ("",) * len(texts) if branching is None else rows[branching]
    chance = Chance(get_args(ChanceKind)[draw.kind], texts, tuple(share / draw.sides for share in shares), previews)
    return PendingDraw(
        (step.decisions[0], step.decisions[1]), tuple(decided), results, chance, tuple(logs[0][: branching or 0])
    )


def answered(pending: PendingDraw, answer: Any) -> list[int]:
    options = pending.chance.options
    if isinstance(answer, str) and answer not in options:
        raise ValueError(f"the options of this {pending.chance.kind} draw are {', '.join(options)}, not {answer!r}")
    name = f"the answer to a {pending.chance.kind} draw"
    place = options.index(answer) if isinstance(answer, str) else whole_number(name, answer, 0, len(options) - 1)
    return [*pending.decided, pending.results[place]]


def play_until_chance(parent: State, child: State, decisions: Sequence[int], decided: list[int]) -> None:
    step = prepared(parent, decisions)
    play(step, decided)
    if (count := step.workspace.script.count) >= DRAW_LIMIT:
        raise BattleFaultError(f"the step draws more than the {DRAW_LIMIT} times that can be decided by hand")
    draws = [Draw.from_buffer_copy(draw) for draw in list(step.workspace.script.draws)[len(decided) : count]]
    for place, draw in enumerate(draws):
        is_tie = draw.kind == DrawKind.SPEED_TIE
        if branch_count(draw, draw.sides) > 1 and not (is_tie and _is_idle_tie(step, decided, draws[place:])):
            copy(child._position, step.parent)
            child._pending = _describe_draw(step, decided, draw, child)
            return
        decided = [*decided, 0]
    play(step, decided)
    keep(step, child)
