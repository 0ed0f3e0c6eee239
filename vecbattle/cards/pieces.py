"""The phrases that card texts share, as effects made from the engine's steps."""

from vecbattle.cards.engine import questions, steps, values
from vecbattle.cards.engine.language import (
    Effect,
    Group,
    Kind,
    Modifier,
    Operand,
    Value,
    cost,
    do,
    lesser,
    repeat_while,
    when,
)
from vecbattle.cards.engine.questions import choose_attached, choose_cards, choose_pokemon, yes_or_no
from vecbattle.cards.engine.state import DECK_SIZE, PRIZES
from vecbattle.cards.engine.steps import attach_to, move_to, select_all
from vecbattle.cards.engine.tables import Stat
from vecbattle.cards.engine.values import ME, THEM, affected, count, size
from vecbattle.cards.enums import AreaType
from vecbattle.cards.enums import SelectContext as Why
from vecbattle.cards.kinds import ANY, EX

DECK, HAND, DISCARD, LOOKING = AreaType.DECK, AreaType.HAND, AreaType.DISCARD, AreaType.LOOKING
ALL = DECK_SIZE

THIS = values.this()
TARGET = values.targets()
ATTACKER = values.attacker()
EVERYONE = values.everyone()
MINE, THEIRS = values.pokemon_of(ME), values.pokemon_of(THEM)
MY_ACTIVE, THEIR_ACTIVE = values.active_of(ME), values.active_of(THEM)
MY_BENCH, THEIR_BENCH = values.bench_of(ME), values.bench_of(THEM)

CHOSEN = values.chosen_count()
NUMBER = YES = values.number()
LEFT = values.left()
HEADS = values.heads()
ROOM = values.room_on_bench()
HAS_DECK = size(DECK)
MY_PRIZES, THEIR_PRIZES = size(AreaType.PRIZE), size(AreaType.PRIZE, THEM)
PRIZES_THEY_TOOK = PRIZES + -1 * THEIR_PRIZES
THIS_IS_ACTIVE = THIS.without(MY_BENCH)

SHUFFLE = steps.shuffle()
FLIP = do(questions.toss(), steps.show_coin())


def energy_on(pokemon: Group, kind: Kind = ANY) -> Value:
    """In units, of which a card may provide more than one."""
    return values.energy_of_kind(pokemon, kind)


def opponent(*effects: Effect) -> Effect:
    """The opponent does these, as if the text were theirs."""
    return do(steps.change_sides(), *effects, steps.change_sides())


def each_player(*effects: Effect) -> Effect:
    return do(*effects, opponent(*effects)).needing()


def may(*effects: Effect) -> Effect:
    """Asks, unless they would do nothing."""
    body = do(*effects)
    return when(body.possible, yes_or_no(Why.ACTIVATE), when(YES, body)).needing(*body.needs)


def on_heads(*effects: Effect) -> Effect:
    return do(FLIP, when(HEADS, *effects)).needing(*do(*effects).needs)


def draw(cards: Operand) -> Effect:
    return steps.draw_up_to(cards).needing(HAS_DECK)


def move_all(source: AreaType, to: AreaType, revealed: bool = False) -> Effect:
    return do(select_all(source), move_to(to, revealed))


def redraw(cards: Operand) -> Effect:
    """Shuffles the hand into the deck, then draws."""
    return do(move_all(HAND, DECK), SHUFFLE, draw(cards)).needing(HAS_DECK | size(HAND))


def discard_from_hand(cards: int, kind: Kind = ANY) -> Effect:
    """As a cost."""
    choice = choose_cards(Why.DISCARD, HAND, kind, cards, cards)
    return cost(choice.needing(count(HAND, kind) >= cards), move_to(DISCARD))


def find(kind: Kind, most: int = 1) -> Effect:
    """Part of a search for the hand. A card of a named kind is shown, and may be left unfound."""
    choice = choose_cards(Why.TO_HAND, DECK, kind, int(kind is ANY), most)
    return do(choice.needing(HAS_DECK), move_to(HAND, kind is not ANY))


def search(*kinds: Kind, most: int = 1) -> Effect:
    """For each kind in turn."""
    return do(*(find(kind, most) for kind in kinds), SHUFFLE)


def bench_from(source: AreaType, kind: Kind, most: int) -> Effect:
    return do(choose_cards(Why.TO_BENCH, source, kind, 0, lesser(most, ROOM)), move_to(AreaType.BENCH))


def search_to_bench(kind: Kind, most: int) -> Effect:
    return do(bench_from(DECK, kind, most), SHUFFLE).needing(HAS_DECK, ROOM >= 1)


def search_to_evolve(kind: Kind, pokemon: Group) -> Effect:
    return do(questions.choose_evolution(DECK, kind, pokemon), steps.evolve(), SHUFFLE).needing(HAS_DECK)


def look_at_top(cards: int) -> Effect:
    return do(steps.select_top(DECK, cards), move_to(LOOKING)).needing(HAS_DECK)


def keep(cards: int) -> Effect:
    """Takes that many of the cards being looked at."""
    return do(choose_cards(Why.TO_HAND, LOOKING, ANY, cards, cards), move_to(HAND))


def dig(depth: int, kind: Kind, most: int = 1) -> Effect:
    """May take cards of a kind from the top of the deck, and shuffles the rest back."""
    taking = do(choose_cards(Why.TO_HAND, LOOKING, kind, 0, most), move_to(HAND, True))
    return do(look_at_top(depth), taking, move_all(LOOKING, DECK), SHUFFLE)


def put_under_deck(source: AreaType) -> Effect:
    return do(select_all(source), steps.shuffle_under_deck())


def recover(kind: Kind, most: int = 1, to: AreaType = HAND) -> Effect:
    """From the discard pile."""
    choice = choose_cards(Why.TO_HAND if to == HAND else Why.TO_DECK, DISCARD, kind, 1, most)
    return do(choice.needing(count(DISCARD, kind)), move_to(to), *([SHUFFLE] if to == DECK else []))


def pick(why: Why, pokemon: Group, number: int = 1) -> Effect:
    """Sets TARGET."""
    return choose_pokemon(why, pokemon, number, number).needing(pokemon)


def attach(source: AreaType, kind: Kind, pokemon: Group, most: int = 1) -> Effect:
    """Attaches one card or more to one of a group, which becomes TARGET."""
    choice = choose_cards(Why.ATTACH_TO, source, kind, 1, most)
    return do(choice, pick(Why.ATTACH_FROM, pokemon), attach_to(TARGET)).needing(pokemon, count(source, kind))


def distribute(source: AreaType, kind: Kind, pokemon: Group, most: int, except_id: Operand = 0) -> Effect:
    """Attaches any number up to `most`, each to any of a group."""
    choice = choose_cards(Why.ATTACH_TO, source, kind, 0, most, except_id)
    in_sight = move_to(LOOKING, True) if source == DECK else do()
    return when(pokemon, choice, in_sight, repeat_while(CHOSEN, pick(Why.ATTACH_FROM, pokemon), attach_to(TARGET, 1)))


def take_energy(pokemon: Group, units: Operand = 1, kind: Kind = ANY, to: AreaType = DISCARD) -> Effect:
    """Takes Energy cards off, one a question, until they come to that many units."""
    why = {DISCARD: Why.DISCARD_ENERGY, HAND: Why.TO_HAND_ENERGY, DECK: Why.TO_DECK_ENERGY}[to]
    one = do(choose_attached(why, affected(pokemon), kind), steps.count_as_paid(), move_to(to))
    return do(steps.set_left(units), repeat_while(LEFT, one)).needing(energy_on(pokemon, kind) >= units)


def take_all_energy(pokemon: Group, to: AreaType) -> Effect:
    return do(steps.select_energy(pokemon), move_to(to))


def move_energy(source: Group, kind: Kind, to: Group) -> Effect:
    """Moves one card to a Pokémon other than the one that has it."""
    receiver = pick(Why.ATTACH_FROM, to.without(values.holder_of_chosen()))
    return do(choose_attached(Why.SWITCH_ENERGY_CARD, source, kind), receiver, attach_to(TARGET))


def switch(bench: Group = MY_BENCH) -> Effect:
    """Brings one of a group to its player's Active Spot."""
    return do(pick(Why.SWITCH, bench), steps.switch_in(TARGET)).needing(affected(bench))


def spread_counters(counters: int, pokemon: Group) -> Effect:
    one = do(pick(Why.DAMAGE_COUNTER_ANY, pokemon), steps.put_counters(TARGET, 1), steps.set_left(LEFT + -1))
    return when(pokemon, steps.set_left(counters), repeat_while(LEFT, one))


def hit(amount: Operand, ignoring: int = 0) -> Effect:
    return steps.damage(THEIR_ACTIVE, amount, ignoring)


def this_turn(stat: Stat, pokemon: Group, amount: Operand) -> Effect:
    return steps.decree(Modifier(stat, pokemon, amount), 0)


def opponent_next_turn(stat: Stat) -> Effect:
    """A rule on the opponent, which switching does not end."""
    return steps.decree(Modifier(stat, THEIRS), 1)


def in_their_next_turn(pokemon: Group, stat: Stat, amount: Operand = 1) -> Effect:
    return steps.mark(pokemon, Modifier(stat, THIS, amount), 1)


def in_my_next_turn(stat: Stat, amount: Operand = 1) -> Effect:
    return steps.mark(THIS, Modifier(stat, THIS, amount), 2)


def bonus_against_ex(amount: int) -> Value:
    return amount * THEIR_ACTIVE.where(EX).any
