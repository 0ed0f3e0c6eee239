"""What the engine knows of the cards. `catalogue` fills these tables, so a new card compiles nothing."""

from enum import IntEnum, auto
from typing import Annotated

from vecbattle.cards.engine.state import MAX_RULES, MAX_STEPS, Frame, Game
from vecbattle.jit import I8, I16, I32, I64, U8, Array, Flag, Struct, Table, array, compiled, inlined, shared

MAX_CARDS = 256
COMPUTED = 1 << 20  # an operand from here up is the number of an expression; one below stands for itself
COLOURS = 10


class Stat(IntEnum):
    """What a rule can change about a Pokémon or its player."""

    # These add up.
    HP = 0
    RETREAT_COST = auto()
    COLORLESS_COST = auto()
    DAMAGE_DEALT = auto()
    DAMAGE_TO_ACTIVE = auto()
    DAMAGE_TAKEN = auto()
    EXTRA_PRIZES = auto()  # for Knocking Out the Active with an attack's damage
    COUNTERS_ON_BENCHING = auto()
    # Of these, the greatest counts.
    BENCH_SIZE = auto()
    WEAKNESS = auto()
    LOCKED_ATTACK = auto()
    EVOLVES_AT_ONCE_INTO = auto()  # a kind of card
    FREE_RETREAT = auto()
    DOUBLE_GRASS = auto()
    ATTACKS_TWICE = auto()
    SPARES_A_PRIZE = auto()
    SAFE_FROM_DAMAGE = auto()  # these three are from the opponent's Pokémon
    SAFE_FROM_ATTACK_EFFECTS = auto()
    SAFE_FROM_ABILITIES = auto()
    SAFE_FROM_CONDITIONS = auto()
    CANNOT_ATTACK = auto()
    CANNOT_RETREAT = auto()
    CANNOT_PLAY_ITEMS = auto()
    CANNOT_EVOLVE_FROM_HAND = auto()


class Timing(IntEnum):
    """When a card's program runs. BENCHED, EVOLVED and ATTACHED mean from the hand."""

    NEVER = 0
    PLAYED = auto()
    USED = auto()
    BENCHED = auto()
    EVOLVED = auto()
    ATTACHED = auto()
    DAMAGED = auto()
    CHECKUP = auto()


class Facts(Struct):
    stats: I32  # as bits, those that its rules change
    needs: I32
    program: I16
    first_rule: I16
    end_rule: I16
    first_attack: I16
    end_attack: I16
    hp: I16
    # Names, as the lowest id that bears each.
    name: I16
    evolves_from: I16
    basic_stage: I16
    card_type: U8
    timing: U8
    type: U8  # for Energy, what it provides
    weakness: I8
    resistance: I8
    retreat: U8
    prizes: U8
    basic: Flag
    tera: Flag
    name_limit: I64  # its bit in `Turn.names_used`, if it has one


class AttackFacts(Struct):
    program: I16
    cost: Annotated[Array[U8], COLOURS]


class Rule(Struct):
    stat: I32
    group: I32
    amount: I32


class Instruction(Struct):
    function: I32
    operands: Annotated[Array[I32], 6]


FACTS = shared("cards.facts", array(Facts, MAX_CARDS))
ATTACKS = shared("cards.attacks", array(AttackFacts, 2 * MAX_CARDS))
RULES = shared("cards.rules", array(Rule, MAX_RULES))
KINDS = shared("cards.kinds", array(Flag, 256 * MAX_CARDS))  # for each kind, whether each id is of it
STEPS = shared("cards.steps", array(Instruction, MAX_STEPS))  # the rules of the game come first
EXPRESSIONS = shared("cards.expressions", array(Instruction, 2048))

STEP_FUNCTIONS = Table("cards.steps", (Game, Frame, int, int, int, int, int, int))
EXPRESSION_FUNCTIONS = Table("cards.expressions", (Game, Frame, int, int, int))


@inlined
def facts(game: Game, card: int) -> Facts:
    return FACTS[game.ids[card]]


@inlined
def facts_at(game: Game, slot: int) -> Facts:
    return facts(game, game.slots[slot].card)


@inlined
def is_of(game: Game, card: int, kind: int) -> bool:
    return KINDS[kind * MAX_CARDS + game.ids[card]]


@inlined
def evaluate(game: Game, frame: Frame, operand: int) -> int:
    return operand if operand < COMPUTED else _compute(game, frame, EXPRESSIONS[operand - COMPUTED])


@compiled
def _compute(game: Game, frame: Frame, expression: Instruction) -> int:
    first, second = evaluate(game, frame, expression.operands[0]), evaluate(game, frame, expression.operands[1])
    third = evaluate(game, frame, expression.operands[2])
    return EXPRESSION_FUNCTIONS(expression.function, game, frame, first, second, third)


@compiled
def run_step(game: Game, frame: Frame, step: Instruction) -> None:
    given = step.operands
    STEP_FUNCTIONS(
        step.function,
        game,
        frame,
        evaluate(game, frame, given[0]),
        evaluate(game, frame, given[1]),
        evaluate(game, frame, given[2]),
        evaluate(game, frame, given[3]),
        evaluate(game, frame, given[4]),
        evaluate(game, frame, given[5]),
    )
