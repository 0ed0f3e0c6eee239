"""Reads EVs and IVs as people write them, for team files and for the calculator's command.

Two spellings need the rest of the set. `Spd` is Speed in old exports and Special Defense elsewhere, and a sign, as in
`252+ Atk`, gives half of a nature. So a line is first split into its parts, and they are read once the set is whole.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from vecbattle.dex.files import table
from vecbattle.dex.names import STAT_LABELS, STAT_PLACES, find_entry, plain_spelling, quoted
from vecbattle.dex.spreads import EVS, IVS, SpreadKind, by_stat_name, six_values, with_special_split
from vecbattle.teams.generations import with_hp_dv
from vecbattle.teams.sets import TeamError, written_number

Fields = dict[str, Any]

SPREADS = {"evs": EVS, "ivs": IVS, "dvs": SpreadKind("DVs", default=15, highest=15)}
_DASHES = str.maketrans("‐‑‒–—−", "------")
_NAME = r"(?P<name>[^\d\s+-](?:[^\d+]*[^\d\s+-])?)"
_PART_FORMS = (
    re.compile(rf"(?P<a>\+?)(?P<value>-?\d+)? ?(?P<b>[+-]?) ?{_NAME} ?(?P<c>[+-]?)"),  # 252+ Atk, or - SpA
    re.compile(rf"(?P<a>[+-]?){_NAME}(?P<b>[+-]?) ?(?P<value>\d+)(?P<c>[+-]?)"),  # Atk 252+
)
_NATURE_AT_END = re.compile(r"\( ?(\w+)(?: nature)? ?\)$", re.IGNORECASE)
_LONGEST_PART = 40


class SpreadPart(NamedTuple):
    name: str
    value: int | str
    sign: str


def _part(kind: SpreadKind, text: str) -> SpreadPart:
    for form in _PART_FORMS:
        if len(text) <= _LONGEST_PART and (found := form.fullmatch(text)):
            sign = found["a"] + found["b"] + found["c"]
            if len(sign) <= (kind is EVS) and (sign or found["value"]):
                part = SpreadPart(found["name"].rstrip("."), written_number(found["value"] or "0"), sign)
                six_values(kind, {part.name: part.value})  # refuses an unknown stat or a value out of range
                return part
    raise TeamError(f"cannot read {quoted(text)} in the {kind.label}; write them as in '4 HP / 30 SpA'")


def split_spread(field: str, text: str) -> Fields:
    """The parts of an EVs or IVs line, under that field, and the nature if the line ends with one."""
    text, fields = " ".join(text.translate(_DASHES).split()), {}
    if field == "evs" and (found := _NATURE_AT_END.search(text)):
        text, fields["nature"] = text[: found.start()], find_entry("nature", found[1])["name"]
    parts = [_part(SPREADS[field], part) for part in filter(None, map(str.strip, re.split("[/,;]", text)))]
    named = with_special_split((part.name, part) for part in parts)
    return fields | {field: tuple(part._replace(name=name) for name, part in named)}


def _stat_id(name: str) -> str:
    return STAT_LABELS[STAT_PLACES[plain_spelling(name)]].lower()


def _has_two_meanings(name: str) -> bool:
    return name.lower() == "spd" and name != "SpD"


def _stat_of(name: str, names: list[str], raised: str | None) -> str:
    """`names` are all that the set's spreads use, and `raised` is the stat that its nature raises."""
    others = {_stat_id(each) for each in names if not _has_two_meanings(each)}
    if not _has_two_meanings(name) or "spe" in others:
        return _stat_id(name)
    if "spd" in others:
        return "spe"
    if name != "Spd":
        return "spd"
    # Showdown reads Speed. But the writer may capitalize every stat in that way, or may have invested in the nature's.
    if {"Hp", "Spa"} & set(names) or raised == "spd":
        raise TeamError("'Spd' could mean Speed or Special Defense here; write 'Spe' or 'SpD'")
    return "spe"


def _fits(nature: dict[str, str], signs: dict[str, str]) -> bool:
    return all(nature.get(effect) == stat for effect, stat in signs.items())


def _signed_nature(signs: dict[str, str], named: str, spare_stats: Sequence[str]) -> str:
    if named:
        if not _fits(find_entry("nature", named), signs):
            raise TeamError(f"the + and - in the EVs do not agree with the {named} nature")
        return named
    if len(signs) == 1:
        spare = [stat for stat in spare_stats if stat not in signs.values()]
        if not spare:
            raise TeamError("one sign in the EVs fits four natures; give both a + and a -, or name the nature")
        signs = {"plus": spare[0], "minus": spare[0]} | signs
    return str(next(each["name"] for each in table("gen9/natures").values() if _fits(each, signs)))


def read_spreads(fields: Fields, spare_stats: Sequence[str] = ()) -> Fields:
    """A set's fields, with numbers in place of the parts of its spreads, and with the nature that their signs give.

    A lone sign is refused, unless the nature's other half may go to one of `spare_stats`.
    """
    fields, named = dict(fields), fields.get("nature", "")
    names = [part.name for field in SPREADS for part in fields.get(field, ())]
    raised = find_entry("nature", named).get("plus") if named else None
    signs: dict[str, str] = {}
    states_hp_dv = any(_stat_id(part.name) == "hp" for part in fields.get("dvs", ()))
    for field, kind in SPREADS.items():
        if field in fields:
            parts = [(_stat_of(part.name, names, raised if kind is EVS else None), part) for part in fields[field]]
            fields[field] = by_stat_name(kind, [(stat, part.value) for stat, part in parts])
            for stat, part in parts:
                effect = "plus" if part.sign == "+" else "minus"
                if part.sign and (stat == "hp" or signs.setdefault(effect, stat) != stat):
                    raise TeamError("a nature raises one stat and lowers one other, and neither is HP")
    if "dvs" in fields:
        if "ivs" in fields:
            raise TeamError("give DVs or IVs, not both")
        ivs = [2 * dv for dv in fields.pop("dvs")]
        fields["ivs"] = ivs if states_hp_dv else with_hp_dv(ivs)
    if signs:
        fields["nature"] = _signed_nature(signs, named, spare_stats)
    return fields
