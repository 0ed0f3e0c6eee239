"""Games and cards in words."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from vecbattle.cards.catalogue import ATTACKS, CARDS
from vecbattle.cards.definitions import TYPE_LETTERS
from vecbattle.cards.engine.state import DRAW
from vecbattle.cards.enums import AreaType, LogType
from vecbattle.cards.records import Log

_AREAS: dict[int | None, str] = {
    AreaType.DECK: "the deck",
    AreaType.HAND: "the hand",
    AreaType.DISCARD: "the discard pile",
    AreaType.ACTIVE: "the Active Spot",
    AreaType.BENCH: "the Bench",
    AreaType.PRIZE: "the prizes",
    AreaType.STADIUM: "play",
    AreaType.ENERGY: "play",
    AreaType.TOOL: "play",
    AreaType.PRE_EVOLUTION: "play",
    AreaType.LOOKING: "the cards being looked at",
}
_REASONS: dict[int | None, str] = {
    1: "the last prize was taken",
    2: "a deck ran out",
    3: "a player has no Pokémon left",
    4: "the turn limit was reached",
}


def _name(card_id: int | None) -> str:
    return "" if card_id is None else CARDS[card_id].name


def _sentence(log: Log, cards: str) -> str:
    player, target = f"Player {log.playerIndex}", _name(log.cardIdTarget)
    match log.type:
        case LogType.SHUFFLE:
            return f"{player} shuffles."
        case LogType.HAS_BASIC_POKEMON:
            return "" if log.hasBasicPokemon else f"{player} has no Basic Pokémon, and takes a mulligan."
        case LogType.DRAW:
            return f"{player} draws {cards}."
        case LogType.MOVE_CARD:
            return f"{player} moves {cards} from {_AREAS[log.fromArea]} to {_AREAS[log.toArea]}."
        case LogType.SWITCH:
            return f"{player} switches {_name(log.cardIdActive)} out for {_name(log.cardIdBench)}."
        case LogType.CHANGE:
            return f"{player} replaces {_name(log.cardIdBefore)} with {_name(log.cardIdAfter)}."
        case LogType.PLAY:
            return f"{player} plays {cards}."
        case LogType.ATTACH:
            return f"{player} attaches {cards} to {target}."
        case LogType.EVOLVE:
            return f"{player} evolves {target} into {cards}."
        case LogType.DEVOLVE:
            return f"{player} devolves {cards} into {target}."
        case LogType.MOVE_ATTACHED:
            return f"{player}'s {cards} moves from {_name(log.cardIdBefore)} to {_name(log.cardIdAfter)}."
        case LogType.ATTACK if log.attackId:
            return f"{player}'s {cards} uses {ATTACKS[log.attackId].name}."
        case LogType.HP_CHANGE if log.value:
            return f"{player}'s {cards} {'gains' if log.value > 0 else 'loses'} {abs(log.value)} HP."
        case LogType.POISONED | LogType.BURNED | LogType.ASLEEP | LogType.PARALYZED | LogType.CONFUSED:
            return f"{player}'s {cards} is {'no longer' if log.isRecover else 'now'} {log.type.name.title()}."
        case LogType.COIN:
            return f"{player} flips {'heads' if log.head else 'tails'}."
    return ""


def _is_played(log: Log, played: set[int | None]) -> bool:
    return log.type == LogType.MOVE_CARD and log.fromArea == AreaType.HAND and log.serial in played


def _run_of(entry: Log | str) -> object:
    """Equal for neighbours that one sentence tells."""
    if isinstance(entry, Log) and entry.type in (LogType.DRAW, LogType.MOVE_CARD):
        return entry.type, entry.playerIndex, entry.fromArea, entry.toArea
    return object()


def _without_played_cards_moving(entries: Iterable[Log | str]) -> Iterator[Log | str]:
    played: set[int | None] = set()
    for entry in entries:
        if isinstance(entry, Log) and _is_played(entry, played):
            played.remove(entry.serial)
            continue
        if isinstance(entry, Log) and entry.type == LogType.PLAY:
            played.add(entry.serial)
        yield entry


def in_words(entries: Iterable[Log | str]) -> Iterator[str]:
    """One line at a time. A string among the entries is a sentence already."""
    turn = 0
    yield "Setup"
    for _, run in groupby(_without_played_cards_moving(entries), _run_of):
        first, *others = run
        if isinstance(first, str):
            yield f"  {first}"
        elif first.type == LogType.TURN_START:
            turn += 1
            yield f"Turn {turn}, player {first.playerIndex}"
        elif first.type == LogType.RESULT:
            outcome = "It is a draw" if first.result == DRAW else f"Player {first.result} wins"
            yield f"{outcome} in turn {turn}: {_REASONS[first.reason]}."
        else:
            cards = ", ".join(_name(log.cardId) for log in (first, *others) if isinstance(log, Log))
            if sentence := _sentence(first, cards):
                yield f"  {sentence}"


def card_list(with_text: bool) -> Iterator[str]:
    letters = {energy_type: letter for letter, energy_type in TYPE_LETTERS.items()}
    for card in CARDS.values():
        kind = card.card_type.name.replace("_", " ").title()
        if card.stage is not None:
            kind = f"Stage {card.stage}" if card.stage else "Basic Pokémon"
        yield f"{card.id:>3}  {card.name:<29} {kind:<15} {card.printed_in}"
        if with_text and card.text:
            yield f"       {card.text.name}: {card.text.wording}"
        for attack in card.attacks if with_text else ():
            cost = "".join(map(letters.__getitem__, attack.cost))
            damage = f" {attack.damage}" if attack.damage else ""
            yield f"       [{cost}] {attack.name}{damage}. {attack.wording}".rstrip()
