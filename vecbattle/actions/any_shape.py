"""Actions in whatever shape the active variant has. Triples has its own numbers, and the other shapes share theirs."""

from vecbattle.actions import choosing, legal, numbering, triples
from vecbattle.actions.numbering import FORFEIT, Options, paired
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Side
from vecbattle.jit import Array, Flag, inlined


@inlined
def mask_length(slots: int) -> int:
    """For one slot."""
    return triples.action_count() if SHAPE.slots > 2 else numbering.action_count(SHAPE.sides > 2 or slots > 1)


@inlined
def write_mask(options: int, mask: Array[Flag], start: int, slots: int) -> None:
    """One slot's."""
    if SHAPE.slots > 2:
        triples.write_mask(options, mask, start)
    else:
        numbering.write_mask(options, mask, start, SHAPE.sides > 2 or slots > 1)


@inlined
def find_options(battle: Battle, side: Side, options: Options) -> None:
    if SHAPE.slots > 2:
        triples.find_options(battle, side, options)
    else:
        legal.find_options(battle, side, options)


@inlined
def options_after(options: Options, slot: int, decision: int) -> int:
    """A slot's options that go with the legal actions that `decision` has for the slots before it."""
    if SHAPE.slots > 2:
        return triples.options_after(options, slot, decision) if options.slots[0] else 0
    return numbering.second_options(options, decision) if slot else options.slots[0]


@inlined
def allows(options: int, action: int) -> bool:
    return triples.allows(options, action) if SHAPE.slots > 2 else numbering.allows(options, action)


@inlined
def decision_of(options: Options, first: int, second: int, third: int) -> int:
    """Of a player who is asked, from any numbers. It is below 0 if they are illegal. A missing slot passes."""
    if SHAPE.slots > 2:
        return triples.decision_of(options, first, second, third)
    if not numbering.is_legal(options, first, second):
        return -1
    return paired(FORFEIT) if first == FORFEIT or second == FORFEIT else paired(first, second)


@inlined
def random_action(options: int, noise: int) -> int:
    return triples.random_action(options, noise) if SHAPE.slots > 2 else numbering.random_action(options, noise)


@inlined
def random_decision(options: Options, noise: int) -> int:
    return triples.random_decision(options, noise) if SHAPE.slots > 2 else numbering.random_decision(options, noise)


@inlined
def choose(battle: Battle, side: Side, decision: int) -> int:
    return triples.choose(battle, side, decision) if SHAPE.slots > 2 else choosing.choose(battle, side, decision)


def choice_text(battle: Battle, side: Side, decision: int) -> str | None:
    return (triples if SHAPE.slots > 2 else choosing).choice_text(battle, side, decision)  # type: ignore[no-any-return]
