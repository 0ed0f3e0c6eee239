"""Reads deck lists as TCG Live and Limitless export them, and checks the rules of deck building."""

import json
import os
import re
import reprlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from vecbattle.cards.catalogue import CARDS
from vecbattle.cards.definitions import TYPE_LETTERS, Definition
from vecbattle.cards.engine.state import DECK_SIZE
from vecbattle.cards.enums import CardType
from vecbattle.cards.positions import integers

Deck: TypeAlias = str | os.PathLike[str] | Sequence[int]

SIZE_LIMIT = 2**16
MOST_COPIES = 4
_MOST_PROBLEMS = 20
_BUNDLED = {path.stem: path for path in sorted(Path(__file__).with_name("bundled_decks").glob("*.txt"))}
BUNDLED_DECKS = tuple(_BUNDLED)

_SECTION = r"(pok.mon|trainers?|energy|energies|supporters?|items?|tools?|stadiums?|total|deck( ?list)?)( cards?)?"
_NOT_A_CARD = re.compile(rf"(#|//|```).*|[\W_]*|[\W\d]*{_SECTION}[\W\d]*|\d+ cards", re.IGNORECASE)
_ENTRY = re.compile(r"(?:[*•-] ?)?(\d{1,6}) ?[x×]? (.+)", re.IGNORECASE)
# PH marks a foil in TCG Live. Limitless numbers some Basic Energy by a letter.
_PRINTING = re.compile(r"(.+) \(?([A-Z0-9-]{2,8}) ([A-Z]{0,4}\d{1,4}[a-z]?|[A-Z])\)?(?: PH)?", re.IGNORECASE)
_PROMO_SETS = {"PR-SV": "SVP", "PR-ME": "MEP"}


class DeckError(ValueError):
    """A deck cannot be read, or breaks a rule. The message has one problem a line."""


class _Entry(NamedTuple):
    where: str
    copies: int
    card: Definition


def _key(name: str) -> str:
    """A name without its case, accents, punctuation or subtitle, and with `{R}` spelled out."""
    name = re.sub(r"[{\[]([CGRWLPFDMN])[}\]]", lambda symbol: TYPE_LETTERS[symbol[1]].name, name.upper())
    name = re.sub("POK.", "POKE", name)
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", re.sub(r"\([^()\d]*\)", "", name))))
    return letters.removeprefix("BASIC").replace("DARKENERGY", "DARKNESSENERGY")


_BY_PRINTING: dict[tuple[str, str], Definition] = {
    printing: card for card in CARDS.values() for printing in card.printings
}
_BY_NAME: defaultdict[str, list[Definition]] = defaultdict(list)
for _card in CARDS.values():
    _BY_NAME[_key(_card.name)].append(_card)


def _spelled(cards: list[Definition]) -> str:
    return " or ".join(f"{card.name} {' '.join(card.printings[0])}" for card in cards)


def _identify(text: str) -> Definition:
    name = text
    printing: tuple[str, str] | None = None
    if _key(text) not in _BY_NAME and (parts := _PRINTING.fullmatch(text)):
        name, printing = parts[1], (_PROMO_SETS.get(parts[2].upper(), parts[2].upper()), parts[3].lstrip("0"))
        if _key(name) not in _BY_NAME and printing[0] == "ENERGY":  # as in "Fire Energy 2", which has no set
            name += " Energy"
    namesakes = _BY_NAME.get(_key(name), [])
    if printing is not None and (printed := _BY_PRINTING.get(printing)):
        if printed.name not in (card.name for card in namesakes):
            raise DeckError(f"{' '.join(printing)} is {printed.name}, not {name[:80]}")
        return printed
    if not namesakes:
        raise DeckError(f"{text[:80]} is not a supported card")
    # Every Trainer or Energy of one name is the same card, but Pokémon of one name differ.
    if namesakes[0].card_type == CardType.POKEMON and printing:
        raise DeckError(f"{text[:80]} is not a supported card; the supported one is {_spelled(namesakes)}")
    if len(namesakes) > 1:
        raise DeckError(f"{name[:80]} needs its set and number, as in {_spelled(namesakes)}")
    return namesakes[0]


def _broken_rules(entries: list[_Entry]) -> Iterator[str]:
    copies: Counter[str] = Counter()
    total = ace_specs = 0
    for where, count, card in entries:
        if card.card_type != CardType.BASIC_ENERGY and copies[card.name] <= MOST_COPIES < copies[card.name] + count:
            made = f"{copies[card.name] + count} {card.name}"
            yield f"{where}: a deck has at most 4 cards of one name, and this makes {made}"
        if "ace_spec" in card.tags:
            if ace_specs <= 1 < ace_specs + count:
                yield f"{where}: a deck has at most one ACE SPEC card, and {card.name} makes {ace_specs + count}"
            ace_specs += count
        if total <= DECK_SIZE < total + count:
            yield f"{where}: a deck has exactly 60 cards, and this one has {sum(each.copies for each in entries)}"
        copies[card.name] += count
        total += count
    end = f"{entries[-1].where}: " if entries else ""
    if total < DECK_SIZE:
        yield f"{end}a deck has exactly 60 cards, and this one ends after {total}"
    if entries and not any(entry.card.stage == 0 for entry in entries):
        yield f"{end}a deck has at least one Basic Pokémon, and this one ends without any"


def _checked(entries: list[_Entry], problems: list[str]) -> list[int]:
    if problems := problems or list(_broken_rules(entries)):
        rest = [f"and {len(problems) - _MOST_PROBLEMS} more"] if len(problems) > _MOST_PROBLEMS else []
        raise DeckError("\n".join(problems[:_MOST_PROBLEMS] + rest))
    return [entry.card.id for entry in entries for _ in range(entry.copies)]


def _from_text(text: str) -> list[int]:
    if len(text) > SIZE_LIMIT:
        raise DeckError(f"a deck list is limited to {SIZE_LIMIT:,} characters")
    entries, problems = [], []
    for number, raw_line in enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1):
        line = " ".join("".join(char for char in raw_line if unicodedata.category(char) != "Cf").split())
        if _NOT_A_CARD.fullmatch(line):
            continue
        try:
            if not (entry := _ENTRY.fullmatch(line)):
                raise DeckError(f"expected a count and a card, as in '4 Dreepy TWM 128', not {line[:80]!r}")
            card = _identify(entry[2])
            if not int(entry[1]):
                raise DeckError(f"the count of {card.name} must be at least 1")
            entries.append(_Entry(f"line {number}", int(entry[1]), card))
        except DeckError as error:
            problems.append(f"line {number}: {error}")
    return _checked(entries, problems)


def _from_file(path: Path) -> list[int]:
    try:
        with path.open("rb") as file:
            data = file.read(4 * SIZE_LIMIT + 8)
        return _from_text(data.decode(json.detect_encoding(data), errors="replace"))
    except OSError as error:
        raise DeckError(f"cannot read {path}: {error.strerror}. The bundled decks are {', '.join(_BUNDLED)}") from None
    except DeckError as error:
        raise DeckError("\n".join(f"{path}: {problem}" for problem in str(error).splitlines())) from None


def read_deck(path_or_text: str | os.PathLike[str]) -> list[int]:
    """The 60 card ids of a deck list, of the file that holds one, or of a bundled deck by its name."""
    if isinstance(path_or_text, os.PathLike):
        return _from_file(Path(path_or_text))
    if not isinstance(path_or_text, str):
        raise DeckError(f"a deck is read from a path or from text, not {reprlib.repr(path_or_text)}")
    if os.path.isfile(path_or_text):
        return _from_file(Path(path_or_text))
    is_text = len(path_or_text.splitlines()) != 1 or len(path_or_text) > SIZE_LIMIT or "\n" in path_or_text
    if is_text or (_ENTRY.fullmatch(path_or_text) and not path_or_text.endswith(".txt")):
        return _from_text(path_or_text)
    return _from_file(_BUNDLED.get(path_or_text, Path(path_or_text)))


def checked_ids(deck: object) -> list[int]:
    """A legal deck's ids."""
    ids = integers(deck, "a deck")
    if len(ids) != DECK_SIZE:
        raise DeckError(f"a deck has exactly 60 cards, not {len(ids)}")
    return _checked(
        [_Entry(f"card {place}", 1, CARDS[card_id]) for place, card_id in enumerate(ids, 1) if card_id in CARDS],
        [f"no supported card has the id {card_id}" for card_id in dict.fromkeys(ids) if card_id not in CARDS],
    )


def as_deck(deck: Deck) -> list[int]:
    return read_deck(deck) if isinstance(deck, str | os.PathLike) else checked_ids(deck)
