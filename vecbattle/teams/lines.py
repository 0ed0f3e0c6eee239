"""Reads one line of export text into the fields of a set."""

import re
import unicodedata

from vecbattle.dex.names import find_id, plain_spelling, quoted, suggestion
from vecbattle.teams.sets import FIELD_CHECKS, TeamError, written_number
from vecbattle.teams.spreads import SPREADS, Fields, split_spread

_LABELS = {
    "Ability": "ability",
    "Trait": "ability",
    "Item": "item",
    "Nature": "nature",
    "EVs": "evs",
    "EV": "evs",
    "Stat Points": "evs",
    "SPs": "evs",
    "SP": "evs",
    "IVs": "ivs",
    "IV": "ivs",
    "DVs": "dvs",
    "DV": "dvs",
    "Gender": "gender",
    "Level": "level",
    "Shiny": "shiny",
    "Tera Type": "tera_type",
    "Tera": "tera_type",
    "Happiness": "happiness",
    "Friendship": "happiness",
    "Pokeball": "pokeball",
    "Ball": "pokeball",
    "Hidden Power": "hidden_power_type",
    "Gigantamax": "gigantamax",
    "Dynamax Level": "dynamax_level",
}
_FIELDS_BY_LABEL = {plain_spelling(label): field for label, field in _LABELS.items()}
_BULLETS = "-~*•·‐‑‒–—−"
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_GENDER_MARKS = {"(m)": "M", "(f)": "F", "(n)": "N", "(♂)": "M", "(♀)": "F"}
_ABILITY_AND_ITEM = re.compile(r"(?:\[(?P<ability>[^\]]*)\])? *(?:@(?P<item>.*))?")


def _checked(fields: Fields) -> Fields:
    return {field: FIELD_CHECKS[field](value) for field, value in fields.items()}


def _value(field: str, text: str) -> object:
    if field in ("level", "happiness", "dynamax_level"):
        return written_number(text)
    if field in ("shiny", "gigantamax"):
        return _ANSWERS.get(text.lower(), text)
    return text


def read_detail(line: str) -> Fields | None:
    """The fields that a line gives, or None for a set's first line. Spreads are left for `read_spreads`."""
    line = unicodedata.normalize("NFKC", line)
    if line[0] in _BULLETS:
        return _checked({"moves": [line[1:].strip()]})
    label, colon, text = line.partition(":")
    if colon and (field := _FIELDS_BY_LABEL.get(plain_spelling(label))):
        if not (text := text.strip()):
            return {}
        return split_spread(field, text) if field in SPREADS else _checked({field: _value(field, text)})
    if (found := _ABILITY_AND_ITEM.fullmatch(line)) and not has_nickname(line):
        given = {field: text.strip() for field, text in found.groupdict().items() if text}
        return {field: name for field, name in _checked(given).items() if name}
    words = line.split(maxsplit=2)
    is_nature = len(words) > 1 and plain_spelling(words[1]) == "nature"
    # Guides add the nature's effect, as in "Jolly Nature (+Spe, -SpA)".
    if is_nature and (len(words) == 2 or words[2].startswith(("(+", "(-"))):
        return _checked({"nature": words[0]})
    return None


def _split_title(line: str) -> Fields:
    fields: Fields = {}
    before, at_sign, item = line.rpartition("@")
    # An "@" before the species' closing parenthesis belongs to the nickname.
    if at_sign and (")" not in item or plain_spelling(item) in ("none", "noitem")):
        line, fields["item"] = before.rstrip(), item.strip()
    if gender := _GENDER_MARKS.get(line[-3:].lower()):
        line, fields["gender"] = line[:-3].rstrip(), gender
    name, parenthesis, species = line.removesuffix(")").rpartition("(")
    # "Landorus (Therian)" is a species, not a nickname.
    if parenthesis and line.endswith(")") and (find_id("species", species) or not find_id("species", line)):
        line, fields["name"] = species, name.strip()
    if plain_spelling(line) == "nidoran":
        line += gender or ""
    return fields | {"species": line}


def has_nickname(line: str) -> bool:
    """Whether the line is the first of a set with a nickname, which may look like any other kind of line."""
    fields = _split_title(line)
    return bool(fields.get("name") and find_id("species", fields["species"]))


def read_title(line: str) -> Fields:
    """The fields of a set's first line: `Nickname (Species) (Gender) @ Item`."""
    fields = _split_title(line)
    if not find_id("species", fields["species"]):
        label, colon, _ = line.partition(":")
        if colon and "name" not in fields:
            raise TeamError(f"unknown label {quoted(label)}{suggestion(label, _LABELS)}")
        if find_id("move", line):
            raise TeamError(f"a move needs a dash before it, as in {quoted('- ' + line)}")
    return _checked(fields)
