"""What a Pokémon's numbers are once every rule in force has had its say."""

from collections.abc import Iterator
from typing import Annotated

from vecbattle.cards.engine.state import (
    BENCH_SIZE,
    DECK_SIZE,
    NONE,
    Frame,
    Game,
    alone,
    controller,
    each,
    members,
    team,
)
from vecbattle.cards.engine.tables import ATTACKS, COLOURS, RULES, Stat, evaluate, facts, facts_at
from vecbattle.cards.enums import AreaType, CardType, EnergyType, SpecialConditionType
from vecbattle.jit import U8, Array, Struct, address_of, compiled, inlined, local

IMMOBILE = 1 << SpecialConditionType.SLEEP | 1 << SpecialConditionType.PARALYZE


class _Units(Struct):
    of_type: Annotated[Array[U8], len(EnergyType)]


@compiled
def point_of_view(frame: Frame, player: int, card: int, holder: int) -> None:
    frame.player, frame.card, frame.holder = player, card, holder


@compiled
def _apply(game: Game, number: int, player: int, holder: int, pokemon: int, total: int) -> int:
    rule, frame = RULES[number], local(Frame)
    point_of_view(frame, player, NONE, holder)
    if not evaluate(game, frame, rule.group) & pokemon:
        return total
    amount = evaluate(game, frame, rule.amount)
    if amount and address_of(game.journal):
        game.journal.rules_applied[number] = True
    return total + amount if rule.stat < Stat.BENCH_SIZE else max(total, amount)


@compiled
def modifier(game: Game, stat: int, pokemon: int) -> int:
    """What the rules that reach any of a group do to a stat."""
    total = 0
    for player in range(2):
        for offset in members(game.sides[player].passives):
            card = player * DECK_SIZE + offset
            printed = facts(game, card)
            if printed.stats >> stat & 1:
                for number in range(printed.first_rule, printed.end_rule):
                    if RULES[number].stat == stat:
                        total = _apply(game, number, player, game.holders[card], pokemon, total)
    for index in range(game.lasting_count):
        lasting = game.lasting[index]
        if lasting.turn == game.turn and RULES[lasting.rule].stat == stat:
            total = _apply(game, lasting.rule, lasting.player, lasting.holder, pokemon, total)
    return total


@compiled
def max_hp(game: Game, slot: int) -> int:
    return facts_at(game, slot).hp + modifier(game, Stat.HP, 1 << slot)


@compiled
def bench_max(game: Game, player: int) -> int:
    return max(BENCH_SIZE, modifier(game, Stat.BENCH_SIZE, team(game, player)))


@compiled
def bench_room(game: Game, player: int) -> int:
    """Negative if the Bench has shrunk."""
    return bench_max(game, player) - (game.sides[player].lineup.count - 1)


@compiled
def retreat_cost(game: Game, slot: int) -> int:
    if modifier(game, Stat.FREE_RETREAT, 1 << slot):
        return 0
    return max(0, facts_at(game, slot).retreat + modifier(game, Stat.RETREAT_COST, 1 << slot))


@inlined
def attached(game: Game, slot: int, area: int) -> Iterator[int]:
    for card in each(game.slots[slot].attached):
        if game.areas[card] == area:
            yield card


@compiled
def last_attached(game: Game, slot: int, area: int) -> int:
    found = NONE
    for card in attached(game, slot, area):
        found = card
    return found


@compiled
def units(game: Game, card: int) -> int:
    """How much Energy an attached card provides."""
    printed = facts(game, card)
    if printed.type == EnergyType.GRASS and printed.card_type == CardType.BASIC_ENERGY:
        return 1 + modifier(game, Stat.DOUBLE_GRASS, alone(game.holders[card]))
    return 1


@compiled
def total_units(game: Game, slot: int) -> int:
    total = 0
    for card in attached(game, slot, AreaType.ENERGY):
        total += units(game, card)
    return total


@compiled
def _can_pay(game: Game, slot: int, attack: int) -> bool:
    has, cost = local(_Units).of_type, ATTACKS[attack].cost
    spare = 0
    for card in attached(game, slot, AreaType.ENERGY):
        count = units(game, card)
        has[facts(game, card).type] += count
        spare += count
    missing = 0
    for colour in range(1, COLOURS):
        missing += max(0, cost[colour] - has[colour])
        spare -= cost[colour]
    if missing > has[EnergyType.RAINBOW]:
        return False
    return spare >= cost[EnergyType.COLORLESS] + modifier(game, Stat.COLORLESS_COST, 1 << slot)


@compiled
def can_attack(game: Game, slot: int, attack: int) -> bool:
    return (
        game.turn > 1
        and not game.sides[controller(slot)].conditions & IMMOBILE
        and _can_pay(game, slot, attack)
        and not modifier(game, Stat.CANNOT_ATTACK, 1 << slot)
        and modifier(game, Stat.LOCKED_ATTACK, 1 << slot) != attack
    )


@compiled
def can_retreat(game: Game, slot: int) -> bool:
    side = game.sides[controller(slot)]
    return (
        not game.now.retreated
        and side.lineup.count > 1
        and not side.conditions & IMMOBILE
        and total_units(game, slot) >= retreat_cost(game, slot)
        and not modifier(game, Stat.CANNOT_RETREAT, 1 << slot)
    )


@compiled
def unprotected(game: Game, frame: Frame, pokemon: int) -> int:
    """Those of a group on which the running attack or Ability has its effect."""
    if frame.card == NONE or facts(game, frame.card).card_type != CardType.POKEMON:
        return pokemon
    shield = Stat.SAFE_FROM_ATTACK_EFFECTS if frame.is_attack else Stat.SAFE_FROM_ABILITIES
    for slot in members(pokemon & team(game, 1 - frame.player)):
        if modifier(game, shield, 1 << slot):
            pokemon &= ~(1 << slot)
    return pokemon
