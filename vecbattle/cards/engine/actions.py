"""What a player may do in a turn, and how a card's program starts and ends."""

from vecbattle.cards.engine.board import attach_card, enter_play, evolve_into, move, tell, transfer, trigger
from vecbattle.cards.engine.language import step, value
from vecbattle.cards.engine.questions import ask, begin_question, may_evolve_from_hand, offer
from vecbattle.cards.engine.state import DECK_SIZE, NONE, Frame, Game, active, each, is_active, owner, team
from vecbattle.cards.engine.stats import (
    bench_room,
    can_attack,
    can_retreat,
    last_attached,
    modifier,
    point_of_view,
    retreat_cost,
)
from vecbattle.cards.engine.tables import ATTACKS, Stat, Timing, evaluate, facts, facts_at, is_of
from vecbattle.cards.enums import AreaType, CardType, LogType, OptionType, SelectContext
from vecbattle.jit import clear, compiled, local, lowest_bit


@compiled
def _would_work(game: Game, player: int, card: int) -> bool:
    printed, frame = facts(game, card), local(Frame)
    point_of_view(frame, player, card, game.holders[card])
    return not game.now.names_used & printed.name_limit and evaluate(game, frame, printed.needs) != 0


@compiled
def _start(game: Game, program: int, player: int, card: int) -> None:
    game.depth = 1
    point_of_view(game.frames[1], player, card, game.holders[card])
    game.frames[1].next_step = program


@step
@compiled
def finish(game: Game, frame: Frame) -> None:
    """The last step of every card's program."""
    if game.areas[frame.card] == AreaType.PLAYER:
        move(game, frame.card, AreaType.DISCARD)
    clear(frame)
    game.depth = 0


@step
@compiled
def resolve_triggers(game: Game, frame: Frame) -> None:
    """Starts one and comes back for the next."""
    for player in (1 - game.player, game.player):
        side = game.sides[player]
        while side.pending:
            card = player * DECK_SIZE + lowest_bit(side.pending)
            side.pending &= side.pending - 1
            if _would_work(game, player, card):
                _start(game, facts(game, card).program, player, card)
                frame.next_step -= 1
                return


@compiled
def _can_play(game: Game, player: int, card: int) -> bool:
    printed = facts(game, card)
    if printed.card_type == CardType.POKEMON:
        return bench_room(game, player) > 0
    if printed.card_type == CardType.STADIUM:
        return not game.now.stadium_played and (game.stadium == NONE or facts(game, game.stadium).name != printed.name)
    if printed.card_type == CardType.SUPPORTER:
        return game.turn > 1 and not game.now.supporter and _would_work(game, player, card)
    return _would_work(game, player, card) and not modifier(game, Stat.CANNOT_PLAY_ITEMS, team(game, player))


@compiled
def _can_evolve(game: Game, slot: int, card: int) -> bool:
    pokemon = game.slots[slot]
    if facts(game, card).evolves_from != facts_at(game, slot).name or pokemon.devolved == game.turn:
        return False
    if pokemon.entered == game.turn:
        kind = modifier(game, Stat.EVOLVES_AT_ONCE_INTO, 1 << slot)
        if not kind or not is_of(game, card, kind):
            return False
    return may_evolve_from_hand(game, owner(card))


@compiled
def _offer_from_hand(game: Game, player: int, index: int, card: int) -> None:
    printed, lineup = facts(game, card), game.sides[player].lineup
    if printed.card_type >= CardType.BASIC_ENERGY:
        if not game.now.energy_attached:
            for slot in each(lineup):
                offer(game, OptionType.ATTACH, AreaType.HAND, index, card, slot)
    elif printed.card_type == CardType.TOOL:
        for slot in each(lineup):
            if last_attached(game, slot, AreaType.TOOL) == NONE:
                offer(game, OptionType.ATTACH, AreaType.HAND, index, card, slot)
    elif printed.evolves_from:
        for slot in each(lineup):
            if _can_evolve(game, slot, card):
                offer(game, OptionType.EVOLVE, AreaType.HAND, index, card, slot)
    elif _can_play(game, player, card):
        offer(game, OptionType.PLAY, AreaType.HAND, index, card)


@step
@compiled
def choose_action(game: Game, frame: Frame) -> None:
    player, side = frame.player, game.sides[frame.player]
    clear(frame.chosen)
    frame.targets = 0
    begin_question(game, frame, SelectContext.MAIN)
    for index, card in enumerate(each(side.hand)):
        _offer_from_hand(game, player, index, card)
    for slot in each(side.lineup):
        pokemon = game.slots[slot]
        used = pokemon.used_ability == game.turn and pokemon.used_ability_of == game.ids[pokemon.card]
        if facts_at(game, slot).timing == Timing.USED and not used and _would_work(game, player, pokemon.card):
            offer(game, OptionType.ABILITY, card=pokemon.card, slot=slot)
    if game.stadium != NONE and facts(game, game.stadium).timing == Timing.USED:
        if not game.now.stadium_used and _would_work(game, player, game.stadium):
            offer(game, OptionType.ABILITY, AreaType.STADIUM, card=game.stadium)
    slot = active(game, player)
    if can_retreat(game, slot):
        offer(game, OptionType.RETREAT)
    for attack in range(facts_at(game, slot).first_attack, facts_at(game, slot).end_attack):
        if can_attack(game, slot, attack):
            offer(game, OptionType.ATTACK, number=attack)
    offer(game, OptionType.END)
    ask(game, frame)


@compiled
def _play(game: Game, player: int, card: int) -> None:
    printed = facts(game, card)
    tell(game, LogType.PLAY, player, card)
    if printed.card_type == CardType.POKEMON:
        enter_play(game, card, AreaType.BENCH)
        trigger(game, card, Timing.BENCHED)
    elif printed.card_type == CardType.STADIUM:
        if game.stadium != NONE:
            move(game, game.stadium, AreaType.DISCARD)
        move(game, card, AreaType.STADIUM)
        game.now.stadium_played, game.now.stadium_used = True, False
    else:
        if printed.card_type == CardType.SUPPORTER:
            game.now.supporter = game.ids[card]
        transfer(game, card, AreaType.PLAYER)
        _start(game, printed.program, player, card)


@step
@compiled
def act(game: Game, frame: Frame) -> None:
    """Does the chosen action. Retreats and attacks ask questions, so the rules carry them on from here."""
    now, card, slot = game.now, frame.chosen.cards[0], lowest_bit(frame.targets)
    now.actions += 1
    game.shrinks_first = 1 - frame.player
    if now.action == OptionType.PLAY:
        _play(game, frame.player, card)
    elif now.action == OptionType.ATTACH:
        now.energy_attached = now.energy_attached or facts(game, card).card_type != CardType.TOOL
        attach_card(game, card, slot)
        trigger(game, card, Timing.ATTACHED)
    elif now.action == OptionType.EVOLVE:
        evolve_into(game, slot, card)
        trigger(game, card, Timing.EVOLVED)
    elif now.action == OptionType.ABILITY:
        if card == game.stadium:
            now.stadium_used = True
        else:
            game.slots[slot].used_ability, game.slots[slot].used_ability_of = game.turn, game.ids[card]
        _start(game, facts(game, card).program, frame.player, card)
    elif now.action == OptionType.RETREAT:
        now.retreated = True
    else:
        now.over = True
        if now.action == OptionType.ATTACK:
            now.attack, now.attacker = frame.number, active(game, frame.player)


@value
@compiled
def action_is(game: Game, frame: Frame, action: int) -> int:
    return game.now.action == action


@value
@compiled
def cost_of_retreat(game: Game, frame: Frame) -> int:
    return retreat_cost(game, active(game, frame.player))


@step
@compiled
def start_attack(game: Game, frame: Frame) -> None:
    card = game.slots[game.now.attacker].card
    tell(game, LogType.ATTACK, frame.player, card, game.now.attack)
    _start(game, ATTACKS[game.now.attack].program, frame.player, card)
    game.frames[1].is_attack = True


@value
@compiled
def can_attack_again(game: Game, frame: Frame) -> int:
    slot = game.now.attacker
    if slot == NONE or not is_active(game, slot) or not modifier(game, Stat.ATTACKS_TWICE, 1 << slot):
        return False
    return can_attack(game, slot, game.now.attack)


@step
@compiled
def cancel_attack(game: Game, frame: Frame) -> None:
    game.now.attacker = NONE


@step
@compiled
def speak_for_attacker(game: Game, frame: Frame, speaking: bool) -> None:
    """Makes the attacker the card that the rules' questions are about, or stops doing so."""
    frame.card = game.slots[game.now.attacker].card if speaking else NONE
