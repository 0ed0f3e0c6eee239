"""Parses protocol lines into the records that the engine would have written. Every token that comes out is in range."""

import re

from vecbattle.dex.ids import (
    ABILITY_IDS,
    CONDITION_IDS,
    GENDER_LETTERS,
    ITEM_IDS,
    MOVE_IDS,
    NAMES,
    SPECIES_IDS,
    STAT_IDS,
    TYPE_IDS,
    Gender,
    Item,
    to_id,
)
from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import MAX_LEVEL
from vecbattle.dex.tables import DEX, pack_types
from vecbattle.engine.state.records import LINE_NAMES, TOKEN_LIMIT, WORDS, Line, Record, Token, Word, number, token
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.effect_ids import BY_NAME

LINES = {name: line for line, name in enumerate(LINE_NAMES) if line > Line.TIME and line != Line.MESSAGE}
HP_LIMIT = (1 << 20) - 1

_WORDS: dict[str, int] = {text: getattr(Word, name) for name, text in WORDS.items()}
_STATUSES = {key: CONDITION_IDS[key] for key in ("brn", "frz", "par", "psn", "slp", "tox")}
_KINDS = {"move": MOVE_IDS, "ability": ABILITY_IDS, "item": ITEM_IDS, "pokemon": SPECIES_IDS}
_IDENT = re.compile("p([12])([a-z]?): (.*)", re.DOTALL)
_HEALTH = re.compile(r"(\d{1,7})/(\d{1,7})[gyr]?(?: ([a-z]{3}))?", re.ASCII)
_NUMBER = re.compile(r"-?\d{1,9}", re.ASCII)
_LEVEL = re.compile(r"L\d{1,4}", re.ASCII)
# What a line's first fields are, where their text alone does not say.
_SHAPES = {
    **dict.fromkeys((Line.SWITCH, Line.DRAG), (Token.MON, Token.DETAILS, Token.HEALTH)),
    **dict.fromkeys((Line.REPLACE, Line.DETAILSCHANGE), (Token.MON, Token.DETAILS)),
    **dict.fromkeys((Line.DAMAGE, Line.HEAL, Line.SETHP), (Token.MON, Token.HEALTH)),
    **dict.fromkeys((Line.SIDESTART, Line.SIDEEND), (Token.SIDE,)),
    Line.FORMECHANGE: (Token.MON, Token.NAME),
    Line.TERASTALLIZE: (Token.MON, Token.TYPES),
    Line.POKE: (Token.PLAYER_ID, Token.PREVIEW),
    Line.TEAMSIZE: (Token.PLAYER_ID, Token.NUMBER),
    Line.TURN: (Token.NUMBER,),
}


class ProtocolError(ValueError):
    """A line that matters cannot be read."""


def species_named(name: str) -> int:
    species = SPECIES_IDS.get(to_id(name), 0)
    if not DEX.species[species].family:
        raise ProtocolError(f"{quoted(name)} is not a Gen 9 species")
    return species


def type_named(name: object) -> int:
    if not isinstance(name, str) or name not in TYPE_IDS:
        raise ProtocolError(f"{quoted(name)} is not a type")
    return TYPE_IDS[name]


def side_named(text: object) -> int:
    if text not in ("p1", "p2"):
        raise ProtocolError(f"expected p1 or p2, not {quoted(text)}")
    return int(text == "p2")


def parse_details(text: str) -> tuple[int, int, int, bool, int]:
    """Species, level, gender, shininess and Tera type."""
    name, *parts = text.split(", ")
    level = next((int(part[1:]) for part in parts if _LEVEL.fullmatch(part)), 100)
    if not 1 <= level <= MAX_LEVEL:
        raise ProtocolError(f"{level} is not a level")
    gender = next((GENDER_LETTERS.index(part) for part in parts if part in ("M", "F")), Gender.NONE)
    tera = next((type_named(part.removeprefix("tera:")) for part in parts if part.startswith("tera:")), 0)
    return species_named(name), level, gender, "shiny" in parts, tera


def parse_health(text: str) -> tuple[int, int, int]:
    """HP, maximum HP and status; all 0 once it has fainted."""
    if text in ("0 fnt", "0"):
        return 0, 0, 0
    match = _HEALTH.fullmatch(text)
    if not match or not int(match[1]) <= int(match[2]) <= HP_LIMIT or (match[3] and match[3] not in _STATUSES):
        raise ProtocolError(f"{quoted(text)} is not a Pokémon's health")
    return int(match[1]), int(match[2]), _STATUSES.get(match[3], 0)


def _effect(text: str) -> tuple[int, bool]:
    """Its id, or 0 if it has none, and whether its kind stood in front."""
    kind, titled, name = text.partition(": ")
    if titled and kind in _KINDS:
        return _KINDS[kind].get(to_id(name)) or BY_NAME.get(name, 0), True
    return BY_NAME.get(text) or CONDITION_IDS.get(text, 0), False


class LineParser:
    """Lines name a Pokémon, where the engine numbers it. A view goes by place, so a side's all get its first id."""

    def __init__(self, slots: int) -> None:
        self._places = ("", "a", "b")[: slots + 1]

    def parse(self, line: int, fields: list[str], record: Record) -> None:
        shape = _SHAPES.get(line, ())
        if len(fields) < len(shape):
            raise ProtocolError("it is cut short")
        tokens = [self._expected(kind, field) for kind, field in zip(shape, fields, strict=False)]
        tokens += [self._token(field, line, fields) for field in fields[len(shape) : TOKEN_LIMIT]]
        record.line, record.count = line, len(tokens)
        for index, each in enumerate(tokens):
            record.tokens[index] = each

    def _ident(self, text: str) -> int:
        match = _IDENT.fullmatch(text)
        if not match or match[2] not in self._places:
            raise ProtocolError(f"{quoted(text)} is not a Pokémon of this battle")
        return (int(match[1]) - 1) * TEAM_SIZE + 1 | self._places.index(match[2]) << 4

    def _expected(self, kind: Token, text: str) -> int:
        match kind:
            case Token.MON:
                return token(kind, self._ident(text))
            case Token.DETAILS | Token.PREVIEW:
                species, level, gender, shiny, tera = parse_details(text)
                return token(kind, species | level << 13 | gender << 27 | shiny << 29 | tera << 30)
            case Token.HEALTH:
                hp, max_hp, status = parse_health(text)
                return token(kind, hp | max_hp << 20 | status << 40)
            case Token.SIDE | Token.PLAYER_ID:
                return token(kind, side_named(text[:2]))
            case Token.TYPES:
                return token(kind, type_named(text))
            case Token.NAME:
                return species_named(text)
        if not _NUMBER.fullmatch(text):
            raise ProtocolError(f"{quoted(text)} is not a number")
        return number(int(text))

    def _token(self, text: str, line: int, fields: list[str]) -> int:
        """Whatever is unknown becomes an empty field, so that the others keep their places."""
        if text in _WORDS:
            return _WORDS[text]
        if line not in (Line.WIN, Line.TEAMPREVIEW) and _IDENT.fullmatch(text):
            return token(Token.MON, self._ident(text))
        if text.startswith("["):
            return self._tag(text)
        if _NUMBER.fullmatch(text):
            return number(int(text))
        if text in STAT_IDS:
            return token(Token.STAT, STAT_IDS.index(text))
        if fields[1:2] in (["typechange"], ["typeadd"]):
            types = text.split("/")[:3]
            return token(Token.TYPES, pack_types(types)) if set(types) <= TYPE_IDS.keys() else Word.EMPTY
        names_item = line in (Line.ITEM, Line.ENDITEM) or fields[1:2] in (["move: Poltergeist"], ["ability: Symbiosis"])
        if names_item and text == NAMES[Item.METRONOME]:
            return Item.METRONOME
        effect, titled = _effect(text)
        return token(Token.TITLED if titled else Token.NAME, effect) if effect else Word.EMPTY

    def _tag(self, text: str) -> int:
        tag, _, value = text[1:].partition("]")
        value = value.lstrip(" ")
        if tag == "of" and _IDENT.fullmatch(value):
            return token(Token.OF, self._ident(value))
        effect, titled = _effect(value)
        kinds = {
            "from": Token.FROM if titled else Token.FROM_NAME,
            "move": Token.MOVE_TAG,
            "ability": Token.ABILITY_TAG,
        }
        return token(kinds[tag], effect) if effect and tag in kinds else Word.EMPTY
