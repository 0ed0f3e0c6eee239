"""Two baseline agents. They use only the public API."""

import random
from typing import Any

from vecbattle.cards.catalogue import all_attack, all_card_data
from vecbattle.cards.decks import Deck, as_deck
from vecbattle.cards.enums import AreaType, CardType, EnergyType, OptionType, SelectContext
from vecbattle.cards.parsing import to_observation_class
from vecbattle.cards.records import Card, Observation, Option, PlayerState, Pokemon, SelectData, State

_CARDS = {card.cardId: card for card in all_card_data()}
_ATTACKS = {attack.attackId: attack for attack in all_attack()}
_LOW_DECK = 12  # from here on, drawing more risks losing by an empty deck
_LEAVING_PLAY = ("Cursed Blast", "Run Away Draw", "Teleporter")
_GIVING_UP = (SelectContext.DISCARD, SelectContext.DISCARD_TOOL_CARD, SelectContext.SWITCH_ENERGY_CARD)
_HURTING = (SelectContext.DAMAGE, SelectContext.DAMAGE_COUNTER, SelectContext.DAMAGE_COUNTER_ANY)


class RandomAgent:
    """Answers at random. `deck` is card ids, or anything that `read_deck` takes."""

    def __init__(self, deck: Deck, seed: int = 0) -> None:
        self._deck, self._random = as_deck(deck), random.Random(seed)

    def __call__(self, obs: dict[str, Any]) -> list[int]:
        if (select := obs.get("select")) is None:
            return list(self._deck)
        count = self._random.randint(select["minCount"], select["maxCount"])
        return self._random.sample(range(len(select["option"])), count)


class GreedyAgent:
    """Plays what it can, gives Energy to those that lack it, and ends its turn with its biggest attack.

    It also takes an `Observation`, so a search can use it to finish a turn.
    """

    def __init__(self, deck: Deck) -> None:
        self._deck = as_deck(deck)

    def __call__(self, obs: dict[str, Any] | Observation) -> list[int]:
        seen = obs if isinstance(obs, Observation) else to_observation_class({**obs, "logs": []})
        select, state = seen.select, seen.current
        if select is None or state is None:
            return list(self._deck)
        worth = _action_worth if select.context == SelectContext.MAIN else _choice_worth
        scores = [worth(option, select, state) for option in select.option]
        ranked = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        return ranked[: select.minCount if select.context in _GIVING_UP else select.maxCount]


def _pokemon(state: State, player: int | None, area: AreaType | None, index: int | None) -> Pokemon | None:
    side = state.players[state.yourIndex if player is None else player]
    if area == AreaType.ACTIVE:
        return side.active[0]
    return side.bench[index or 0] if area == AreaType.BENCH else None


def _card(option: Option, select: SelectData, state: State) -> Card | None:
    side = state.players[state.yourIndex]
    piles: dict[AreaType, Any] = {
        AreaType.HAND: side.hand,
        AreaType.DISCARD: side.discard,
        AreaType.DECK: select.deck,
        AreaType.LOOKING: state.looking,
    }
    pile = piles.get(option.area or AreaType.HAND)
    return pile[option.index] if pile else None


def _shortfall(cost: list[EnergyType], energies: list[EnergyType]) -> int:
    typed = sum(max(0, cost.count(each) - energies.count(each)) for each in set(cost) if each != EnergyType.COLORLESS)
    return max(0, typed - energies.count(EnergyType.RAINBOW), len(cost) - len(energies))


def _power(pokemon: Pokemon) -> int:
    """The printed damage of its best attack that it can pay for."""
    attacks = map(_ATTACKS.__getitem__, _CARDS[pokemon.id].attacks)
    return max((max(10, each.damage) for each in attacks if not _shortfall(each.energies, pokemon.energies)), default=0)


def _helps(pokemon: Pokemon, energy: EnergyType) -> bool:
    costs = (_ATTACKS[attack].energies for attack in _CARDS[pokemon.id].attacks)
    return any(_shortfall(cost, [*pokemon.energies, energy]) < _shortfall(cost, pokemon.energies) for cost in costs)


def _wants_another_active(side: PlayerState) -> bool:
    return max(map(_power, side.bench), default=0) > 2 * sum(_power(active) for active in side.active if active)


def _action_worth(option: Option, select: SelectData, state: State) -> float:
    side = state.players[state.yourIndex]
    match option.type:
        case OptionType.PLAY if (card := _card(option, select, state)) and _CARDS[card.id].name == "Switch":
            return 25 if _wants_another_active(side) else -1
        case OptionType.EVOLVE:
            return 90
        case OptionType.PLAY if card := _card(option, select, state):
            card_type = _CARDS[card.id].cardType
            if card_type == CardType.POKEMON:
                return 80
            return -1 if side.deckCount <= _LOW_DECK else 40 if card_type == CardType.SUPPORTER else 70
        case OptionType.ABILITY:
            user = _pokemon(state, None, option.area, option.index)
            is_safe = user and _CARDS[user.id].skills[0].name not in _LEAVING_PLAY
            return 60 if is_safe and side.deckCount > _LOW_DECK else -1
        case OptionType.ATTACH:
            card, target = _card(option, select, state), _pokemon(state, None, option.inPlayArea, option.inPlayIndex)
            if card and target:
                useful = _CARDS[card.id].cardType == CardType.TOOL or _helps(target, _CARDS[card.id].energyType)
                return (50 if useful else 30) + (option.inPlayArea == AreaType.ACTIVE) + target.hp / 1000
        case OptionType.RETREAT:
            return 20 if _wants_another_active(side) else -1
        case OptionType.ATTACK if option.attackId:
            return 10 + _ATTACKS[option.attackId].damage / 1000
    return 0


def _choice_worth(option: Option, select: SelectData, state: State) -> float:
    if option.type == OptionType.ATTACK and option.attackId:
        return _ATTACKS[option.attackId].damage
    if option.type in (OptionType.NUMBER, OptionType.YES, OptionType.NO):
        return option.number or option.type == OptionType.YES
    if pokemon := _pokemon(state, option.playerIndex, option.area, option.index):
        if option.playerIndex != state.yourIndex or select.context in _HURTING:
            return 1000 - pokemon.hp if pokemon.hp else 0
        strength = 2 * _power(pokemon) + pokemon.hp
        return -strength if select.context in _GIVING_UP else strength
    if (card := _card(option, select, state)) is None:
        return 0
    side, data = state.players[state.yourIndex], _CARDS[card.id]
    evolves_now = any(each and _CARDS[each.id].name == data.evolvesFrom for each in (*side.active, *side.bench))
    use = 1000 if evolves_now else data.hp if data.basic else 50
    return -use if select.context in _GIVING_UP else use
