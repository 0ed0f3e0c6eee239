"""Moves cards about the table, and tells the players what each may know of it."""

from vecbattle.cards.engine.state import (
    BOTH,
    DECK_SIZE,
    NONE,
    SLOTS,
    Game,
    Pile,
    active,
    controller,
    is_active,
    members,
    owner,
    position,
    pull,
    push,
    roll,
    team,
)
from vecbattle.cards.engine.stats import last_attached, modifier
from vecbattle.cards.engine.tables import Stat, facts
from vecbattle.cards.enums import AreaType, CardType, LogType
from vecbattle.jit import address_of, clear, compiled, copy, inlined, lowest_bit

HIDDEN = 1 << AreaType.DECK | 1 << AreaType.HAND | 1 << AreaType.PRIZE | 1 << AreaType.LOOKING
_IN_EFFECT = 1 << AreaType.BENCH | 1 << AreaType.STADIUM | 1 << AreaType.ENERGY | 1 << AreaType.TOOL
_ATTACHED = 1 << AreaType.ENERGY | 1 << AreaType.TOOL | 1 << AreaType.PRE_EVOLUTION


@inlined
def tell(
    game: Game,
    what: int,
    player: int,
    first: int = 0,
    second: int = 0,
    third: int = 0,
    shown: int = BOTH,
    told: int = BOTH,
) -> None:
    if address_of(game.journal) and game.journal.count < len(game.journal.events):
        event = game.journal.events[game.journal.count]
        game.journal.count += 1
        event.type, event.player, event.told, event.shown = what, player, told, shown
        event.first, event.second, event.third = first, second, third


@compiled
def pile_of(game: Game, player: int, area: int) -> Pile:
    side = game.sides[player]
    if area == AreaType.HAND:
        return side.hand
    if area == AreaType.DECK:
        return side.deck
    if area == AreaType.DISCARD:
        return side.discard
    return side.prizes if area == AreaType.PRIZE else game.looking


@compiled
def area_of(game: Game, card: int) -> int:
    """As the API names it."""
    area = game.areas[card]
    if area == AreaType.BENCH and is_active(game, game.holders[card]):
        return AreaType.ACTIVE
    return AreaType.HAND if area == AreaType.PLAYER else area


@compiled
def put(game: Game, card: int, area: int, slot: int = NONE) -> None:
    """Places a card that is nowhere, unannounced."""
    game.areas[card], game.holders[card] = area, slot
    if area == AreaType.BENCH:
        game.slots[slot].card = card
    elif area == AreaType.STADIUM:
        game.stadium = card
    elif _ATTACHED >> area & 1:
        push(game.slots[slot].attached, card)
    elif area != AreaType.PLAYER:
        push(pile_of(game, owner(card), area), card)
    if _IN_EFFECT >> area & 1 and facts(game, card).stats:
        game.sides[owner(card)].passives |= 1 << card % DECK_SIZE


@compiled
def transfer(game: Game, card: int, area: int, slot: int = NONE) -> None:
    """Moves a card unannounced."""
    source, side = game.areas[card], game.sides[owner(card)]
    if source == AreaType.STADIUM:
        game.stadium, game.shrinks_first = NONE, owner(card)
    elif _ATTACHED >> source & 1:
        pull(game.slots[game.holders[card]].attached, card)
    elif source not in (AreaType.BENCH, AreaType.PLAYER):
        pull(pile_of(game, owner(card), source), card)
    side.passives &= ~(1 << card % DECK_SIZE)
    side.pending &= ~(1 << card % DECK_SIZE)
    put(game, card, area, slot)


@compiled
def move(game: Game, card: int, area: int, revealed: bool = False) -> None:
    source, shown = area_of(game, card), BOTH
    if HIDDEN >> source & HIDDEN >> area & 1 and not revealed:
        shown = 0 if area == AreaType.PRIZE else 1 << owner(card)
    tell(game, LogType.MOVE_CARD, owner(card), card, source, area, shown)
    transfer(game, card, area)


@compiled
def draw_cards(game: Game, player: int, count: int) -> None:
    deck = game.sides[player].deck
    for _ in range(min(count, deck.count)):
        card = deck.cards[deck.count - 1]
        tell(game, LogType.DRAW, player, card, shown=1 << player)
        transfer(game, card, AreaType.HAND)


@compiled
def mix(game: Game, pile: Pile, count: int) -> None:
    """Shuffles the bottom `count` cards."""
    for index in range(1, count):
        other = roll(game, index + 1)
        pile.cards[index], pile.cards[other] = pile.cards[other], pile.cards[index]


@compiled
def shuffle_deck(game: Game, player: int) -> None:
    deck = game.sides[player].deck
    mix(game, deck, deck.count)
    tell(game, LogType.SHUFFLE, player)


@compiled
def add_counters(game: Game, slot: int, count: int) -> None:
    if count > 0:
        game.slots[slot].damage += 10 * count
        tell(game, LogType.HP_CHANGE, controller(slot), game.slots[slot].card, -10 * count, True)


@compiled
def enter_play(game: Game, card: int, area: int) -> None:
    """Puts a Basic Pokémon on the Bench or, during setup, in the Active Spot."""
    player = owner(card)
    lineup, slot = game.sides[player].lineup, player * SLOTS + lowest_bit(~(team(game, player) >> player * SLOTS))
    seen_by = BOTH if game.turn else 1 << player
    told = BOTH if area == AreaType.ACTIVE else seen_by
    tell(game, LogType.MOVE_CARD, player, card, area_of(game, card), area, seen_by, told)
    transfer(game, card, AreaType.BENCH, slot)
    game.occupied |= 1 << slot
    game.slots[slot].entered = game.turn
    if area == AreaType.ACTIVE:
        lineup.cards[0] = slot
    else:
        push(lineup, slot)
        if player == game.player:
            add_counters(game, slot, modifier(game, Stat.COUNTERS_ON_BENCHING, 1 << slot))


@compiled
def recover(game: Game, slot: int, conditions: int) -> None:
    side = game.sides[controller(slot)]
    if is_active(game, slot):
        for condition in members(side.conditions & conditions):
            tell(game, LogType.POISONED + condition, controller(slot), game.slots[slot].card, True)
        side.conditions &= ~conditions


@compiled
def end_lasting(game: Game, slot: int) -> None:
    """Drops the rules whose turn has passed, and those on a slot."""
    kept = 0
    for index in range(game.lasting_count):
        lasting = game.lasting[index]
        if lasting.turn >= game.turn and (slot == NONE or lasting.holder != slot):
            if kept != index:
                copy(game.lasting[kept], lasting)
            kept += 1
    game.lasting_count = kept


@compiled
def _refresh(game: Game, slot: int) -> None:
    recover(game, slot, -1)
    end_lasting(game, slot)


@compiled
def leave_play(game: Game, slot: int, area: int) -> None:
    pokemon, side = game.slots[slot], game.sides[controller(slot)]
    move(game, pokemon.card, area)
    while pokemon.attached.count:
        move(game, pokemon.attached.cards[0], area)
    if is_active(game, slot):
        side.lineup.cards[0], side.conditions = NONE, 0
    else:
        pull(side.lineup, slot)
    if game.now.attacker == slot:
        game.now.attacker = NONE
    end_lasting(game, slot)
    game.occupied &= ~(1 << slot)
    clear(pokemon)


@compiled
def make_active(game: Game, slot: int) -> None:
    player = controller(slot)
    lineup, leaving, card = game.sides[player].lineup, active(game, player), game.slots[slot].card
    if leaving == NONE:
        tell(game, LogType.MOVE_CARD, player, card, AreaType.BENCH, AreaType.ACTIVE)
        pull(lineup, slot)
    else:
        tell(game, LogType.SWITCH, player, game.slots[leaving].card, card)
        _refresh(game, leaving)
        lineup.cards[position(lineup, slot)] = leaving
    lineup.cards[0] = slot
    game.slots[slot].promoted = game.turn


@compiled
def attach_card(game: Game, card: int, slot: int) -> None:
    target = game.slots[slot].card
    if game.holders[card] == NONE:
        tell(game, LogType.ATTACH, owner(card), card, target)
    else:
        tell(game, LogType.MOVE_ATTACHED, owner(card), card, game.slots[game.holders[card]].card, target)
    transfer(game, card, AreaType.TOOL if facts(game, card).card_type == CardType.TOOL else AreaType.ENERGY, slot)


@compiled
def trigger(game: Game, card: int, timing: int) -> None:
    if facts(game, card).timing == timing:
        game.sides[owner(card)].pending |= 1 << card % DECK_SIZE


@compiled
def evolve_into(game: Game, slot: int, card: int) -> None:
    pokemon = game.slots[slot]
    tell(game, LogType.EVOLVE, owner(card), card, pokemon.card)
    transfer(game, pokemon.card, AreaType.PRE_EVOLUTION, slot)
    transfer(game, card, AreaType.BENCH, slot)
    pokemon.entered = game.turn
    _refresh(game, slot)


@compiled
def devolve_once(game: Game, slot: int, area: int) -> None:
    pokemon, earlier = game.slots[slot], last_attached(game, slot, AreaType.PRE_EVOLUTION)
    tell(game, LogType.DEVOLVE, owner(earlier), pokemon.card, earlier)
    move(game, pokemon.card, area)
    transfer(game, earlier, AreaType.BENCH, slot)
    pokemon.devolved = game.turn
    _refresh(game, slot)
