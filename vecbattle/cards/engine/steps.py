"""The steps that change the game. Most act on the frame's chosen cards, or on a group of Pokémon."""

from vecbattle.cards.engine.board import (
    add_counters,
    attach_card,
    devolve_once,
    draw_cards,
    enter_play,
    evolve_into,
    leave_play,
    make_active,
    mix,
    move,
    pile_of,
    recover,
    shuffle_deck,
    tell,
    transfer,
    trigger,
)
from vecbattle.cards.engine.language import step
from vecbattle.cards.engine.state import NONE, Frame, Game, controller, each, is_active, members, pull, push
from vecbattle.cards.engine.stats import IMMOBILE, attached, max_hp, modifier, units, unprotected
from vecbattle.cards.engine.tables import ATTACKS, Stat, Timing, facts, facts_at, is_of
from vecbattle.cards.enums import AreaType, LogType, SpecialConditionType
from vecbattle.jit import clear, compiled, lowest_bit

WEAKNESS_AND_RESISTANCE, EFFECTS_ON_TARGET = 1, 2  # what damage can ignore
_MOST_DAMAGE = 30000  # a search can choose heads for ever, and damage is stored in 16 bits
_EXCLUSIVE = IMMOBILE | 1 << SpecialConditionType.CONFUSE


@step
@compiled
def change_sides(game: Game, frame: Frame) -> None:
    frame.player = 1 - frame.player


@step
@compiled
def remember(game: Game, frame: Frame, number: int) -> None:
    frame.number = number


@step
@compiled
def set_left(game: Game, frame: Frame, number: int) -> None:
    frame.left = number


@step
@compiled
def count_as_paid(game: Game, frame: Frame) -> None:
    frame.left = max(0, frame.left - units(game, frame.chosen.cards[0])) if frame.chosen.count else 0


@step
@compiled
def show_coin(game: Game, frame: Frame) -> None:
    tell(game, LogType.COIN, frame.player, frame.heads)


@step
@compiled
def end_the_turn(game: Game, frame: Frame) -> None:
    game.now.over = True


@step
@compiled
def use_up_name(game: Game, frame: Frame) -> None:
    game.now.names_used |= facts(game, frame.card).name_limit


@step
@compiled
def draw_up_to(game: Game, frame: Frame, count: int) -> None:
    draw_cards(game, frame.player, count)


@step
@compiled
def shuffle(game: Game, frame: Frame) -> None:
    shuffle_deck(game, frame.player)


@step
@compiled
def select_top(game: Game, frame: Frame, area: int, count: int = 60) -> None:
    """Chooses the top cards of a pile, from the top down."""
    pile = pile_of(game, frame.player, area)
    clear(frame.chosen)
    for depth in range(min(count, pile.count)):
        push(frame.chosen, pile.cards[pile.count - 1 - depth])


@step
@compiled
def select_all(game: Game, frame: Frame, area: int) -> None:
    clear(frame.chosen)
    for card in each(pile_of(game, frame.player, area)):
        push(frame.chosen, card)


@step
@compiled
def select_energy(game: Game, frame: Frame, pokemon: int) -> None:
    clear(frame.chosen)
    for slot in members(pokemon):
        for card in attached(game, slot, AreaType.ENERGY):
            push(frame.chosen, card)


@step
@compiled
def move_to(game: Game, frame: Frame, area: int, revealed: bool = False) -> None:
    for card in each(frame.chosen):
        if area in (AreaType.ACTIVE, AreaType.BENCH):
            enter_play(game, card, area)
        else:
            move(game, card, area, revealed)


@step
@compiled
def shuffle_under_deck(game: Game, frame: Frame) -> None:
    """Puts the chosen cards on the bottom, in an order that nobody knows."""
    deck = game.sides[frame.player].deck
    for card in each(frame.chosen):
        move(game, card, AreaType.DECK)
        for index in range(deck.count - 1, 0, -1):
            deck.cards[index] = deck.cards[index - 1]
        deck.cards[0] = card
    mix(game, deck, frame.chosen.count)


@step
@compiled
def play_another(game: Game, frame: Frame, kind: int) -> None:
    for card in each(game.sides[frame.player].hand):
        if is_of(game, card, kind):
            tell(game, LogType.PLAY, frame.player, card)
            move(game, card, AreaType.DISCARD)
            return


@step
@compiled
def discard_stadium(game: Game, frame: Frame) -> None:
    move(game, game.stadium, AreaType.DISCARD)


@step
@compiled
def attach_to(game: Game, frame: Frame, pokemon: int, most: int = 60) -> None:
    """Attaches chosen cards, which then count as chosen no longer."""
    for _ in range(min(most, frame.chosen.count) if pokemon else 0):
        card = frame.chosen.cards[0]
        pull(frame.chosen, card)
        attach_card(game, card, lowest_bit(pokemon))


@step
@compiled
def evolve(game: Game, frame: Frame) -> None:
    for card in each(frame.chosen):
        from_hand = game.areas[card] == AreaType.HAND
        evolve_into(game, lowest_bit(frame.targets), card)
        if from_hand:
            trigger(game, card, Timing.EVOLVED)


@step
@compiled
def devolve(game: Game, frame: Frame, pokemon: int, area: int) -> None:
    for slot in members(unprotected(game, frame, pokemon)):
        devolve_once(game, slot, area)


@step
@compiled
def swap_in_place(game: Game, frame: Frame, pokemon: int) -> None:
    """The chosen card takes over a Pokémon, whose card is discarded."""
    slot, card = lowest_bit(pokemon), frame.chosen.cards[0]
    tell(game, LogType.CHANGE, frame.player, game.slots[slot].card, card)
    transfer(game, game.slots[slot].card, AreaType.DISCARD)
    transfer(game, card, AreaType.BENCH, slot)


@step
@compiled
def remove(game: Game, frame: Frame, pokemon: int, area: int) -> None:
    """Takes Pokémon out of play with all their cards."""
    for slot in members(unprotected(game, frame, pokemon)):
        leave_play(game, slot, area)


@step
@compiled
def switch_in(game: Game, frame: Frame, pokemon: int) -> None:
    for slot in members(unprotected(game, frame, pokemon)):
        make_active(game, slot)


@step
@compiled
def put_counters(game: Game, frame: Frame, pokemon: int, count: int) -> None:
    for slot in members(unprotected(game, frame, pokemon)):
        add_counters(game, slot, count)


@step
@compiled
def multiply_counters(game: Game, frame: Frame, pokemon: int, factor: int) -> None:
    for slot in members(unprotected(game, frame, pokemon)):
        add_counters(game, slot, game.slots[slot].damage // 10 * (factor - 1))


@step
@compiled
def knock_out(game: Game, frame: Frame, pokemon: int) -> None:
    for slot in members(unprotected(game, frame, pokemon)):
        game.slots[slot].damage = max_hp(game, slot)


@step
@compiled
def heal(game: Game, frame: Frame, pokemon: int, amount: int) -> None:
    for slot in members(pokemon):
        healed = min(amount, game.slots[slot].damage)
        if healed:
            game.slots[slot].damage -= healed
            tell(game, LogType.HP_CHANGE, controller(slot), game.slots[slot].card, healed)


@step
@compiled
def inflict(game: Game, frame: Frame, pokemon: int, condition: int) -> None:
    for slot in members(unprotected(game, frame, pokemon)):
        if is_active(game, slot) and not modifier(game, Stat.SAFE_FROM_CONDITIONS, 1 << slot):
            if _EXCLUSIVE >> condition & 1:
                recover(game, slot, _EXCLUSIVE & ~(1 << condition))
            game.sides[controller(slot)].conditions |= 1 << condition
            tell(game, LogType.POISONED + condition, controller(slot), game.slots[slot].card)


@step
@compiled
def cure(game: Game, frame: Frame, pokemon: int, conditions: int = -1) -> None:
    for slot in members(pokemon):
        recover(game, slot, conditions)


@compiled
def _add_lasting(game: Game, frame: Frame, rule: int, turns_ahead: int, holder: int) -> None:
    lasting = game.lasting[game.lasting_count]
    game.lasting_count += 1
    lasting.rule, lasting.turn, lasting.player, lasting.holder = rule, game.turn + turns_ahead, frame.player, holder


@step
@compiled
def decree(game: Game, frame: Frame, rule: int, turns_ahead: int) -> None:
    """Starts a rule that is on a player."""
    _add_lasting(game, frame, rule, turns_ahead, NONE)


@step
@compiled
def mark(game: Game, frame: Frame, pokemon: int, rule: int, turns_ahead: int) -> None:
    """Starts a rule that is on a Pokémon."""
    for slot in members(unprotected(game, frame, pokemon)):
        _add_lasting(game, frame, rule, turns_ahead, slot)


@step
@compiled
def use_attack(game: Game, frame: Frame, attack: int) -> None:
    """Carries on as another attack."""
    if attack:
        tell(game, LogType.ATTACK, frame.player, frame.card, attack)
        frame.next_step, frame.number = ATTACKS[attack].program, 0


@compiled
def _final_damage(game: Game, attacker: int, slot: int, amount: int, ignoring: int) -> int:
    opposing, target = controller(slot) != controller(attacker), facts_at(game, slot)
    if amount <= 0 or (target.tera and not is_active(game, slot)):
        return 0
    amount += modifier(game, Stat.DAMAGE_DEALT, 1 << attacker)
    if opposing and is_active(game, slot):
        amount += modifier(game, Stat.DAMAGE_TO_ACTIVE, 1 << attacker)
    if amount <= 0:
        return 0
    if is_active(game, slot) and not ignoring & WEAKNESS_AND_RESISTANCE:
        attacking_type = facts_at(game, attacker).type
        if attacking_type == (modifier(game, Stat.WEAKNESS, 1 << slot) or target.weakness):
            amount *= 2
        if attacking_type == target.resistance:
            amount -= 30
    if not ignoring & EFFECTS_ON_TARGET:
        amount += modifier(game, Stat.DAMAGE_TAKEN, 1 << slot)
        if opposing and modifier(game, Stat.SAFE_FROM_DAMAGE, 1 << slot):
            return 0
    return max(0, amount)


@step
@compiled
def damage(game: Game, frame: Frame, pokemon: int, amount: int, ignoring: int = 0) -> None:
    for slot in members(pokemon):
        target, dealt = game.slots[slot], _final_damage(game, frame.holder, slot, amount, ignoring)
        if not dealt:
            continue
        dealt = min(dealt, _MOST_DAMAGE)
        target.damage += dealt
        tell(game, LogType.HP_CHANGE, controller(slot), target.card, -dealt)
        if controller(slot) != frame.player:
            target.felled = target.damage >= max_hp(game, slot)
            if is_active(game, slot):
                target.extra_prizes = modifier(game, Stat.EXTRA_PRIZES, 1 << frame.holder) if target.felled else 0
                for card in each(target.attached):
                    trigger(game, card, Timing.DAMAGED)
