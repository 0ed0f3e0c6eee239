"""The steps that ask a player something.

Each only lists options, and the answer lands in the frame: cards in `chosen`, Pokémon in `targets`, and a number, an
attack or a yes in `number`. Running one again asks the same question, which is how a search starts.
"""

from collections.abc import Iterator

from vecbattle.cards.engine.board import pile_of
from vecbattle.cards.engine.language import step, value
from vecbattle.cards.engine.state import NONE, Choice, Frame, Game, Pile, alone, each, members, push, roll, team
from vecbattle.cards.engine.stats import attached, modifier, units
from vecbattle.cards.engine.tables import Facts, Stat, facts, facts_at, is_of
from vecbattle.cards.enums import AreaType, OptionType, SelectContext
from vecbattle.jit import clear, compiled, inlined


@compiled
def begin_question(game: Game, frame: Frame, context: int) -> None:
    question = game.question
    question.player, question.context, question.count, question.from_deck = frame.player, context, 0, False


@compiled
def offer(
    game: Game, what: int, area: int = 0, index: int = 0, card: int = NONE, slot: int = NONE, number: int = 0
) -> None:
    option = game.options[game.question.count]
    game.question.count += 1
    option.type, option.area, option.index = what, area, index
    option.card, option.slot, option.number = card, slot, number


@compiled
def take(game: Game, frame: Frame, option: Choice) -> None:
    """Records one option of an answer."""
    context = game.question.context
    if context == SelectContext.MAIN:
        game.now.action = option.type
        frame.number = option.number
    elif context == SelectContext.COIN_HEAD:
        frame.heads = option.type == OptionType.YES
    elif option.card == NONE and option.slot == NONE:
        frame.number = option.number
    if option.card != NONE:
        push(frame.chosen, option.card)
    if option.type not in (OptionType.TOOL_CARD, OptionType.ENERGY_CARD, OptionType.ENERGY):
        frame.targets |= alone(option.slot)


@compiled
def ask(game: Game, frame: Frame, least: int = 1, most: int = 1) -> None:
    """Waits for an answer, unless there is only one."""
    question = game.question
    question.most = max(0, min(most, question.count))
    question.least = min(least, question.most)
    ordered = question.context in (SelectContext.TO_DECK, SelectContext.TO_DECK_BOTTOM) and question.count > 1
    if question.context == SelectContext.MAIN or (question.most and (question.least < question.count or ordered)):
        game.waiting = True
    else:
        for index in range(question.least):
            take(game, frame, game.options[index])


@inlined
def in_order(game: Game, pokemon: int) -> Iterator[int]:
    """Actives first, then by place on the Bench."""
    for place in range(max(game.sides[0].lineup.count, game.sides[1].lineup.count)):
        for player in range(2):
            lineup = game.sides[player].lineup
            if place < lineup.count and alone(lineup.cards[place]) & pokemon:
                yield lineup.cards[place]


@compiled
def _open(game: Game, player: int, area: int) -> Pile:
    """The pile to choose from. A deck is sorted, to hide its order; every search ends with a shuffle."""
    pile = pile_of(game, player, area)
    if area == AreaType.DECK:
        game.question.from_deck = True
        pile.count = 0
        for card in game.sides[player].by_id:
            if game.areas[card] == AreaType.DECK:
                push(pile, card)
    return pile


@step
@compiled
def choose_cards(
    game: Game, frame: Frame, context: int, area: int, kind: int, least: int = 1, most: int = 1, except_id: int = 0
) -> None:
    clear(frame.chosen)
    begin_question(game, frame, context)
    for index, card in enumerate(each(_open(game, frame.player, area))):
        if is_of(game, card, kind) and game.ids[card] != except_id:
            offer(game, OptionType.CARD, area, index, card)
    ask(game, frame, least, most)


@step
@compiled
def choose_pokemon(game: Game, frame: Frame, context: int, pokemon: int, least: int = 1, most: int = 1) -> None:
    frame.targets = 0
    begin_question(game, frame, context)
    for slot in in_order(game, pokemon):
        offer(game, OptionType.CARD, slot=slot)
    ask(game, frame, least, most)


@step
@compiled
def choose_attached(
    game: Game, frame: Frame, context: int, pokemon: int, kind: int, least: int = 1, most: int = 1
) -> None:
    """Tools, Energy cards or Energy, as the context says."""
    area, what = AreaType.ENERGY, OptionType.ENERGY
    if context == SelectContext.DISCARD_TOOL_CARD:
        area, what = AreaType.TOOL, OptionType.TOOL_CARD
    elif context < SelectContext.DISCARD_ENERGY:
        what = OptionType.ENERGY_CARD
    clear(frame.chosen)
    begin_question(game, frame, context)
    for slot in in_order(game, pokemon):
        for index, card in enumerate(attached(game, slot, area)):
            if is_of(game, card, kind):
                offer(game, what, area, index, card, slot, units(game, card))
    ask(game, frame, least, most)


@compiled
def may_evolve_from_hand(game: Game, player: int) -> bool:
    return game.turn > 2 and not modifier(game, Stat.CANNOT_EVOLVE_FROM_HAND, team(game, player))


@compiled
def _fits(game: Game, evolution: Facts, slot: int, area: int) -> bool:
    """A card from the deck evolves a Pokémon however new. One from the hand skips Stage 1, on an older Basic."""
    pokemon, name = game.slots[slot], facts_at(game, slot).name
    if pokemon.devolved == game.turn:
        return False
    if area == AreaType.DECK:
        return evolution.evolves_from == name
    return evolution.basic_stage == name and pokemon.entered != game.turn


@value
@compiled
def can_skip_a_stage(game: Game, frame: Frame) -> int:
    for card in each(game.sides[frame.player].hand):
        if facts(game, card).basic_stage:
            for slot in members(team(game, frame.player)):
                if _fits(game, facts(game, card), slot, AreaType.HAND):
                    return may_evolve_from_hand(game, frame.player)
    return False


@step
@compiled
def choose_evolution(game: Game, frame: Frame, area: int, kind: int, pokemon: int) -> None:
    clear(frame.chosen)
    frame.targets = 0
    begin_question(game, frame, SelectContext.EVOLVE)
    for index, card in enumerate(each(_open(game, frame.player, area))):
        if facts(game, card).evolves_from and is_of(game, card, kind):
            for slot in in_order(game, pokemon):
                if _fits(game, facts(game, card), slot, area):
                    offer(game, OptionType.EVOLVE, area, index, card, slot)
    ask(game, frame, int(area != AreaType.DECK))


@step
@compiled
def choose_attack(game: Game, frame: Frame, pokemon: int) -> None:
    """One of theirs to copy. The attack that copies is left out, since it would only ask again."""
    frame.number = 0
    begin_question(game, frame, SelectContext.ATTACK)
    for slot in in_order(game, pokemon):
        printed = facts_at(game, slot)
        for attack in range(printed.first_attack, printed.end_attack):
            is_new = attack != game.now.attack
            for index in range(game.question.count):
                is_new = is_new and game.options[index].number != attack
            if is_new:
                offer(game, OptionType.ATTACK, number=attack)
    ask(game, frame)


@step
@compiled
def choose_number(game: Game, frame: Frame, context: int, lowest: int, highest: int) -> None:
    begin_question(game, frame, context)
    for number in range(lowest, highest + 1):
        offer(game, OptionType.NUMBER, number=number)
    ask(game, frame)


@compiled
def _ask_yes_or_no(game: Game, frame: Frame, context: int) -> None:
    begin_question(game, frame, context)
    offer(game, OptionType.YES, number=1)
    offer(game, OptionType.NO)
    ask(game, frame)


@step
@compiled
def yes_or_no(game: Game, frame: Frame, context: int) -> None:
    _ask_yes_or_no(game, frame, context)


@step
@compiled
def toss(game: Game, frame: Frame) -> None:
    if game.manual_coin:
        _ask_yes_or_no(game, frame, SelectContext.COIN_HEAD)
    else:
        frame.heads = roll(game, 2) == 1
