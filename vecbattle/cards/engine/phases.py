"""The steps of setup, of the start and end of a turn, and of knock-outs. `rules` puts them in order."""

from vecbattle.cards.engine.board import (
    draw_cards,
    end_lasting,
    leave_play,
    move,
    recover,
    shuffle_deck,
    tell,
    trigger,
)
from vecbattle.cards.engine.language import step, value
from vecbattle.cards.engine.questions import ask, begin_question, offer
from vecbattle.cards.engine.state import (
    BENCH_SIZE,
    DRAW,
    NONE,
    Frame,
    Game,
    Pile,
    active,
    alone,
    controller,
    each,
    members,
    team,
)
from vecbattle.cards.engine.stats import bench_room, max_hp, modifier
from vecbattle.cards.engine.tables import Stat, Timing, facts, facts_at
from vecbattle.cards.enums import AreaType, LogType, OptionType, SelectContext
from vecbattle.jit import clear, compiled

HAND_SIZE = 7
TURN_LIMIT = 1000
PRIZES_TAKEN, DECK_EMPTY, NO_POKEMON, OTHER_REASON = 1, 2, 3, 4
CURRENT, NEXT, SHRINKS_FIRST = 0, 1, 2


@step
@compiled
def become(game: Game, frame: Frame, who: int) -> None:
    frame.player = game.shrinks_first if who == SHRINKS_FIRST else game.player ^ who


@step
@compiled
def decide_order(game: Game, frame: Frame, goes_first: bool) -> None:
    game.first_player = game.player = frame.player if goes_first else 1 - frame.player


@compiled
def _has_basic(game: Game, pile: Pile) -> bool:
    for card in each(pile):
        if facts(game, card).basic:
            return True
    return False


@step
@compiled
def deal_hand(game: Game, frame: Frame) -> None:
    player, side = frame.player, game.sides[frame.player]
    while not _has_basic(game, side.hand):
        if side.hand.count:
            side.mulligans += 1
        while side.hand.count:
            move(game, side.hand.cards[0], AreaType.DECK, revealed=True)
        shuffle_deck(game, player)
        draw_cards(game, player, HAND_SIZE)
        tell(game, LogType.HAS_BASIC_POKEMON, player, _has_basic(game, side.hand))


@value
@compiled
def extra_mulligans(game: Game, frame: Frame) -> int:
    """How many more the opponent took."""
    return max(0, game.sides[1 - frame.player].mulligans - game.sides[frame.player].mulligans)


@value
@compiled
def bench_is_chosen(game: Game, frame: Frame) -> int:
    return game.sides[frame.player].bench_chosen


@step
@compiled
def choose_opening_bench(game: Game, frame: Frame, newest: int) -> None:
    """From the newest cards of the hand."""
    side = game.sides[frame.player]
    clear(frame.chosen)
    begin_question(game, frame, SelectContext.SETUP_BENCH_POKEMON)
    for index in range(max(0, side.hand.count - newest), side.hand.count):
        if facts(game, side.hand.cards[index]).basic:
            offer(game, OptionType.CARD, AreaType.HAND, index, side.hand.cards[index])
    ask(game, frame, 0, bench_room(game, frame.player))


@step
@compiled
def settle_bench(game: Game, frame: Frame) -> None:
    game.sides[frame.player].bench_chosen = True


@step
@compiled
def turn_up(game: Game, frame: Frame) -> None:
    player, lineup = frame.player, game.sides[frame.player].lineup
    for place in range(1, lineup.count):
        card = game.slots[lineup.cards[place]].card
        tell(game, LogType.MOVE_CARD, player, card, AreaType.HAND, AreaType.BENCH, told=1 << 1 - player)


@compiled
def _end_game(game: Game, result: int, reason: int) -> None:
    game.result, game.reason = result, reason
    tell(game, LogType.RESULT, NONE, result, reason)


@step
@compiled
def begin_turn(game: Game, frame: Frame) -> None:
    if game.turn == TURN_LIMIT:
        _end_game(game, DRAW, OTHER_REASON)
        return
    frame.player = game.player = game.first_player ^ game.turn & 1
    game.turn += 1
    clear(game.now)
    game.now.attacker = NONE
    end_lasting(game, NONE)
    tell(game, LogType.TURN_START, game.player)
    if game.sides[game.player].deck.count:
        draw_cards(game, game.player, 1)
    else:
        _end_game(game, 1 - game.player, DECK_EMPTY)


@value
@compiled
def turn_is_over(game: Game, frame: Frame) -> int:
    return game.now.over


@step
@compiled
def begin_checkup(game: Game, frame: Frame) -> None:
    tell(game, LogType.TURN_END, game.player)
    game.now.in_checkup = True
    for slot in members(game.occupied):
        trigger(game, game.slots[slot].card, Timing.CHECKUP)


@compiled
def _prizes_for(game: Game, slot: int) -> int:
    pokemon, side = game.slots[slot], game.sides[controller(slot)]
    prizes = facts_at(game, slot).prizes + pokemon.extra_prizes
    if pokemon.felled and not side.prize_spared and modifier(game, Stat.SPARES_A_PRIZE, 1 << slot):
        side.prize_spared = True
        prizes -= 1
    return prizes


@step
@compiled
def check_pokemon(game: Game, frame: Frame) -> None:
    """Discards the Knocked Out, and cures those that can have no condition."""
    fallen = 0
    for slot in members(game.occupied):
        if game.slots[slot].damage and game.slots[slot].damage >= max_hp(game, slot):
            fallen |= 1 << slot
            game.sides[1 - controller(slot)].prizes_owed += _prizes_for(game, slot)
    for slot in members(fallen):
        if controller(slot) != game.player and not game.now.in_checkup:
            game.sides[controller(slot)].turn_after_knock_out = game.turn + 1
        leave_play(game, slot, AreaType.DISCARD)
    for player in range(2):
        if game.sides[player].conditions and modifier(game, Stat.SAFE_FROM_CONDITIONS, alone(active(game, player))):
            recover(game, active(game, player), -1)


@value
@compiled
def is_unsettled(game: Game, frame: Frame) -> int:
    for player in range(2):
        side = game.sides[player]
        if side.prizes_owed or active(game, player) == NONE:
            return True
        if side.lineup.count - 1 > BENCH_SIZE and bench_room(game, player) < 0:
            return True
    return False


@value
@compiled
def prizes_owed(game: Game, frame: Frame) -> int:
    return game.sides[frame.player].prizes_owed


@step
@compiled
def check_for_winner(game: Game, frame: Frame) -> None:
    lead, anyone, by_prizes = 0, False, 0
    for player in range(2):
        game.sides[player].prizes_owed = 0
        took_all, last_standing = game.sides[player].prizes.count == 0, team(game, 1 - player) == 0
        lead += (int(took_all) + int(last_standing)) * (1 - 2 * player)
        anyone = anyone or took_all or last_standing
        by_prizes |= int(took_all) << player
    if anyone:
        result = DRAW if lead == 0 else int(lead < 0)
        prizes_decided = by_prizes if result == DRAW else by_prizes >> result & 1
        _end_game(game, result, PRIZES_TAKEN if prizes_decided else NO_POKEMON)
