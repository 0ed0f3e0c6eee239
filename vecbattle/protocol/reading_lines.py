"""The one parser of protocol lines. It gives the records that the engine would have written, each token in range."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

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
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.records import LINE_NAMES, TOKEN_LIMIT, WORDS, Line, Record, Token, Word, number, token
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.effect_ids import BY_NAME
from vecbattle.tracking.roster import family_in
from vecbattle.tracking.state import View

LINES = {name: line for line, name in enumerate(LINE_NAMES) if line and line != Line.TIME} | {"-message": Line.MESSAGE}
HP_LIMIT = (1 << 20) - 1

_WORDS: dict[str, int] = {text: getattr(Word, name) for name, text in WORDS.items()}
_STATUSES = {key: CONDITION_IDS[key] for key in ("brn", "frz", "par", "psn", "slp", "tox")}
KINDS = {"move": MOVE_IDS, "ability": ABILITY_IDS, "item": ITEM_IDS, "pokemon": SPECIES_IDS}
_IDENT = re.compile("p([1-4])([a-z]?): (.*)", re.DOTALL)
_HEALTH = re.compile(r"(\d{1,7})/(\d{1,7})[gyr]?(?: ([a-z]{3}))?", re.ASCII)
_NUMBER = re.compile(r"-?\d{1,9}", re.ASCII)
_TAG = re.compile(r"\[([a-z]+)\] *(.*)", re.DOTALL)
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
# The kind of effect that a line names without saying so. Conditions are named after moves.
_NAMED_BY = {
    **dict.fromkeys((Line.MOVE, Line.START, Line.END, Line.WEATHER, Line.SIDESTART, Line.SIDEEND), "move"),
    **dict.fromkeys((Line.FIELDSTART, Line.FIELDEND), "move"),
    **dict.fromkeys((Line.ITEM, Line.ENDITEM), "item"),
    Line.ABILITY: "ability",
}


class ProtocolError(ValueError):
    """A line that matters cannot be read."""


class Ident(NamedTuple):
    """A Pokémon or a side, as in `p1a: Sparky`."""

    side: int
    letter: str  # empty off the field
    name: str


class ProtocolLine(NamedTuple):
    """Any text gives one, so that a strange line costs only itself."""

    kind: str
    fields: list[str]

    def field(self, index: int) -> str:
        """Empty where the line has no such field, or has a tag there."""
        return self.fields[index] if index < len(self.fields) and not _TAG.match(self.fields[index]) else ""

    def number(self, index: int) -> int:
        return int(self.field(index)) if _NUMBER.fullmatch(self.field(index)) else 0

    def ident(self, index: int) -> Ident | None:
        return parse_ident(self.field(index))

    def tag(self, name: str) -> str | None:
        """The text after `[name]`."""
        return next((found[2] for found in map(_TAG.match, self.fields) if found and found[1] == name), None)


def split_line(text: str) -> ProtocolLine:
    kind, *fields = text[1:].split("|")
    return ProtocolLine(kind, fields if any(fields) else [])


def parse_ident(text: str) -> Ident | None:
    found = _IDENT.fullmatch(text)
    return Ident(int(found[1]) - 1, found[2], found[3]) if found and int(found[1]) <= SHAPE.sides else None


def split_effect(text: str) -> tuple[str, str]:
    """The kind that stands in front, as in `item: Leftovers`, or else "", and the name."""
    kind, titled, name = text.partition(": ")
    return (kind, name) if titled and kind in KINDS else ("", text)


def species_named(name: str) -> int:
    species = SPECIES_IDS.get(to_id(name), 0)
    if not DEX.species[species].family:
        raise ProtocolError(f"{quoted(name)} is not a species")
    return species


def type_named(name: object) -> int:
    if not isinstance(name, str) or name not in TYPE_IDS:
        raise ProtocolError(f"{quoted(name)} is not a type")
    return TYPE_IDS[name]


def side_named(text: object) -> int:
    sides = ("p1", "p2", "p3", "p4")[: SHAPE.sides]
    if text not in sides:
        raise ProtocolError(f"expected {' or '.join(sides)}, not {quoted(text)}")
    return sides.index(text)


def parse_details(text: str, species_of: Callable[[str], int] = species_named) -> tuple[int, int, int, bool, int]:
    """Species, level, gender, shininess and Tera type."""
    name, *parts = text.split(", ")
    level = next((int(part[1:]) for part in parts if _LEVEL.fullmatch(part)), 100)
    if not 1 <= level <= MAX_LEVEL:
        raise ProtocolError(f"{level} is not a level")
    gender = next((GENDER_LETTERS.index(part) for part in parts if part in ("M", "F")), Gender.NONE)
    tera = next((type_named(part.removeprefix("tera:")) for part in parts if part.startswith("tera:")), 0)
    return species_of(name), level, gender, "shiny" in parts, tera


def parse_health(text: str) -> tuple[int, int, int]:
    """HP, maximum HP and status; all 0 once it has fainted."""
    if text in ("0 fnt", "0"):
        return 0, 0, 0
    match = _HEALTH.fullmatch(text)
    if not match or not int(match[1]) <= int(match[2]) <= HP_LIMIT or (match[3] and match[3] not in _STATUSES):
        raise ProtocolError(f"{quoted(text)} is not a Pokémon's health")
    return int(match[1]), int(match[2]), _STATUSES.get(match[3], 0)


class LineParser:
    """Lines name a Pokémon, where the engine numbers it. A view goes by place, so a side's all get its first id."""

    def __init__(self, slots: int) -> None:
        self._letters = ("", *"abc"[: slots if SHAPE.sides == 2 else 2])
        self._families: defaultdict[tuple[int, str], dict[int, None]] = defaultdict(dict)  # by side and nickname

    def species(self, name: str) -> int:
        return species_named(name)

    def unknown_effect(self, kind: str, name: str) -> int:
        """0 leaves the field empty, so that the others keep their places."""
        return 0

    def nickname_bits(self, name: str) -> int:
        """What details carry besides looks. Observations use no names, as the engine's records have none."""
        return 0

    def parse(self, text: ProtocolLine, record: Record) -> bool:
        """False for a kind of line that tells the tracker nothing."""
        line, fields = LINES.get(text.kind, 0), text.fields
        if line == Line.MESSAGE:
            line, fields = line * text.field(0).startswith("Sleep Clause"), [WORDS["SLEEP_CLAUSE"]]
        if not line or (line == Line.BLANK and fields):
            return False
        shape = _SHAPES.get(line, ())
        if len(fields) < len(shape):
            raise ProtocolError("it is cut short")
        tokens = [self._expected(kind, field) for kind, field in zip(shape, fields, strict=False)]
        tokens += [
            self._token(fields[index], index, line, fields) for index in range(len(shape), len(fields[:TOKEN_LIMIT]))
        ]
        if line in (Line.SWITCH, Line.DRAG, Line.REPLACE) and (who := text.ident(0)):
            self._families[who.side, who.name][family_in(tokens[1])] = None
            tokens[1] |= self.nickname_bits(who.name)
        record.line, record.count = line, len(tokens)
        for index, each in enumerate(tokens):
            record.tokens[index] = each
        return True

    def benched_family(self, text: ProtocolLine, view: View) -> int:
        """Where species share a nickname, a line about the bench is about one that it could be about."""
        if not (who := text.ident(0)) or who.letter:
            return 0
        seen = view.teams[who.side].members
        fitting = {each.family for each in seen if (each.status if text.kind == "-curestatus" else not each.percent)}
        return max(self._families.get((who.side, who.name), ()), key=fitting.__contains__, default=0)

    def _ident(self, text: str) -> int:
        who = parse_ident(text)
        if not who or who.letter not in self._letters:
            raise ProtocolError(f"{quoted(text)} is not a Pokémon of this battle")
        return who.side * TEAM_SIZE + 1 | self._letters.index(who.letter) << SHAPE.id_bits

    def _effect(self, text: str, usual_kind: str = "") -> tuple[int, bool]:
        """Its id, and whether its kind stood in front."""
        kind, name = split_effect(text)
        known = (
            KINDS[kind].get(to_id(name)) or BY_NAME.get(name) if kind else BY_NAME.get(name) or CONDITION_IDS.get(name)
        )
        return known or self.unknown_effect(kind or usual_kind, name), bool(kind)

    def _expected(self, kind: Token, text: str) -> int:
        match kind:
            case Token.MON:
                return token(kind, self._ident(text))
            case Token.DETAILS | Token.PREVIEW:
                species, level, gender, shiny, tera = parse_details(text, self.species)
                return token(kind, species | level << 13 | gender << 27 | shiny << 29 | tera << 30)
            case Token.HEALTH:
                hp, max_hp, status = parse_health(text)
                return token(kind, hp | max_hp << 20 | status << 40)
            case Token.SIDE | Token.PLAYER_ID:
                return token(kind, side_named(text[:2]))
            case Token.TYPES:
                return token(kind, type_named(text))
            case Token.NAME:
                return self.species(text)
        if not _NUMBER.fullmatch(text):
            raise ProtocolError(f"{quoted(text)} is not a number")
        return number(int(text))

    def _token(self, text: str, index: int, line: int, fields: list[str]) -> int:
        if text in _WORDS:
            return _WORDS[text]
        if line not in (Line.WIN, Line.TEAMPREVIEW) and parse_ident(text):
            return token(Token.MON, self._ident(text))
        if tag := _TAG.match(text):
            return self._tag(tag[1], tag[2])
        if _NUMBER.fullmatch(text):
            return number(int(text))
        if line == Line.MOVE and index == 1 and text.startswith("Z-") and to_id(text[2:]) in MOVE_IDS:
            return token(Token.Z_NAME, MOVE_IDS[to_id(text[2:])])
        if line in (Line.CANT, Line.ACTIVATE) and index == 2 and text in MOVE_IDS:
            return token(Token.ID, MOVE_IDS[text])
        if text in STAT_IDS:
            return token(Token.STAT, STAT_IDS.index(text))
        if fields[1:2] in (["typechange"], ["typeadd"]):
            types = text.split("/")[:3]
            return token(Token.TYPES, pack_types(types)) if set(types) <= TYPE_IDS.keys() else Word.EMPTY
        names_item = line in (Line.ITEM, Line.ENDITEM) or fields[1:2] in (["move: Poltergeist"], ["ability: Symbiosis"])
        if names_item and text == NAMES[Item.METRONOME]:
            return Item.METRONOME
        is_about = index == int(line not in (Line.WEATHER, Line.FIELDSTART, Line.FIELDEND))
        effect, titled = self._effect(text, _NAMED_BY.get(line, "") * is_about)
        return token(Token.TITLED if titled else Token.NAME, effect) if effect else Word.EMPTY

    def _tag(self, tag: str, value: str) -> int:
        if tag == "of" and parse_ident(value):
            return token(Token.OF, self._ident(value))
        effect, titled = self._effect(value)
        kinds = {
            "from": Token.FROM if titled else Token.FROM_NAME,
            "move": Token.MOVE_TAG,
            "ability": Token.ABILITY_TAG,
        }
        return token(kinds[tag], effect) if effect and tag in kinds else Word.EMPTY
