"""A game as one flat struct.

A `card` is a serial: 0 to 59 for player 0 and 60 to 119 for player 1. A Pokémon in play keeps one `slot` for as long as
it stays, 0 to 8 or 9 to 17, and a `group` is a set of slots as bits.
"""

from collections.abc import Iterator
from typing import Annotated

from vecbattle.jit import I8, I16, I32, I64, U8, Array, Flag, Pointer, Struct, compiled, inlined, lowest_bit, wrap64

NONE = -1
DECK_SIZE = 60
PRIZES = 6
BENCH_SIZE = 5
SLOTS = 9  # a player's Active and largest Bench
DRAW = 2  # as a result
BOTH = 3  # players, as bits
MAX_OPTIONS = 512  # the most is 51 cards in hand that each fit 9 Pokémon, and a few other actions
MAX_RULES = 256
MAX_STEPS = 4096


class Pile(Struct):
    """The last card is the top. Entries past `count` are zero, so a card that has left leaves no trace."""

    count: U8
    cards: Annotated[Array[I8], 63]


class InPlay(Struct):
    card: I8
    felled: Flag  # by the damage of the opponent's attack
    extra_prizes: I8
    damage: I16
    # The turns in which it last did these things.
    entered: I16
    promoted: I16
    devolved: I16
    used_ability: I16
    used_ability_of: I16  # a card id
    attached: Pile  # Energy, its Tool and its earlier stages, which `Game.areas` tells apart


class Side(Struct):
    passives: I64  # as bits, its cards in play that have a standing rule
    pending: I64  # likewise, those whose trigger has yet to resolve
    conditions: U8
    prizes_owed: U8
    prize_spared: Flag  # which happens once a game
    bench_chosen: Flag  # during setup
    mulligans: I16
    turn_after_knock_out: I16
    lineup: Pile  # slots: the Active or NONE, then the Bench
    hand: Pile
    deck: Pile
    discard: Pile
    prizes: Pile
    by_id: Annotated[Array[I8], DECK_SIZE]  # its cards, sorted


class Frame(Struct):
    """A running program, and what its questions have chosen."""

    next_step: I16
    player: I8  # the "you" of the text
    card: I8
    holder: I8  # the slot that has the card
    is_attack: Flag
    heads: Flag
    left: I16  # counters to place, or Energy to pay
    number: I32
    targets: I32
    chosen: Pile


class Lasting(Struct):
    """A rule that holds during one turn. If it is on a Pokémon, it ends when that leaves the Active Spot or evolves."""

    rule: I16
    turn: I16
    player: I8
    holder: I8


class Choice(Struct):
    type: U8
    area: U8
    index: U8  # in a pile, or among a Pokémon's Energy
    card: I8
    slot: I8
    number: I16


class Question(Struct):
    player: I8
    context: U8
    least: U8
    most: U8
    from_deck: Flag
    count: I16


class Event(Struct):
    type: I16
    player: I16
    told: I16  # as bits, the players who hear of it
    shown: I16  # and those who see the card
    first: I16
    second: I16
    third: I16


class Journal(Struct):
    """What one call did and worked out, for Python to read. It is not part of the game."""

    count: I32
    max_hp: Annotated[Array[I16], 2 * SLOTS]
    bench_max: Annotated[Array[U8], 2]
    units: Annotated[Array[U8], 2 * DECK_SIZE]
    steps_run: Annotated[Array[Flag], MAX_STEPS]
    rules_applied: Annotated[Array[Flag], MAX_RULES]
    events: Annotated[Array[Event], 16384]  # enough for a thousand mulligans


class Turn(Struct):
    """What is forgotten when the next turn begins."""

    actions: I16
    action: U8  # the latest one's OptionType
    attack: I16
    attacker: I8
    supporter: I16  # a card id
    stadium_played: Flag
    stadium_used: Flag
    energy_attached: Flag
    retreated: Flag
    over: Flag
    in_checkup: Flag
    names_used: I64  # as bits, the Abilities that are limited by name


class Game(Struct):
    journal: Pointer[Journal]  # set for the length of a call, if at all
    rng: I64
    manual_coin: Flag
    waiting: Flag
    result: I8
    reason: U8
    first_player: I8
    player: I8
    turn: I16
    occupied: I32
    stadium: I8
    shrinks_first: I8  # the owner of a Stadium that has just left play, or else the player who is next
    depth: U8
    lasting_count: U8
    now: Turn
    question: Question
    frames: Annotated[Array[Frame], 2]  # the rules, and the card that they are resolving
    ids: Annotated[Array[I16], 2 * DECK_SIZE]
    areas: Annotated[Array[U8], 2 * DECK_SIZE]  # BENCH for any Pokémon in play; PLAYER for a Trainer being played
    holders: Annotated[Array[I8], 2 * DECK_SIZE]
    looking: Pile
    sides: Annotated[Array[Side], 2]
    slots: Annotated[Array[InPlay], 2 * SLOTS]
    lasting: Annotated[Array[Lasting], 64]
    options: Annotated[Array[Choice], MAX_OPTIONS]  # last, because they can be worked out again from the rest


@inlined
def owner(card: int) -> int:
    return int(card >= DECK_SIZE)


@inlined
def controller(slot: int) -> int:
    return int(slot >= SLOTS)


@inlined
def alone(slot: int) -> int:
    """The group of one slot, or of none."""
    return 0 if slot == NONE else 1 << slot


@inlined
def team(game: Game, player: int) -> int:
    return game.occupied & (((1 << SLOTS) - 1) << SLOTS * player)


@inlined
def active(game: Game, player: int) -> int:
    return game.sides[player].lineup.cards[0]


@inlined
def is_active(game: Game, slot: int) -> bool:
    return active(game, controller(slot)) == slot


@inlined
def members(bits: int) -> Iterator[int]:
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


@inlined
def each(pile: Pile) -> Iterator[int]:
    for index in range(pile.count):
        yield pile.cards[index]


@inlined
def push(pile: Pile, card: int) -> None:
    pile.cards[pile.count] = card
    pile.count += 1


@compiled
def position(pile: Pile, card: int) -> int:
    index = pile.count - 1
    while pile.cards[index] != card:
        index -= 1
    return index


@compiled
def pull(pile: Pile, card: int) -> None:
    for index in range(position(pile, card), pile.count):
        pile.cards[index] = pile.cards[index + 1]
    pile.count -= 1


@inlined
def scramble(bits: int) -> int:
    """SplitMix64's finaliser."""
    bits = wrap64((bits ^ (bits >> 30 & (1 << 34) - 1)) * 0xBF58476D1CE4E5B9)
    bits = wrap64((bits ^ (bits >> 27 & (1 << 37) - 1)) * 0x94D049BB133111EB)
    return bits ^ (bits >> 31 & (1 << 33) - 1)


@inlined
def advanced(rng: int) -> int:
    return wrap64(rng + 0x9E3779B97F4A7C15)


@inlined
def below(rng: int, limit: int) -> int:
    return (scramble(rng) & (1 << 48) - 1) * limit >> 48


@inlined
def roll(game: Game, limit: int) -> int:
    game.rng = advanced(game.rng)
    return below(game.rng, limit)
