"""Reads a line back into a question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from vecbattle.calc.field import Field
from vecbattle.calc.lines.implied import BY_ABILITY, BY_CAUSE, BY_MOVE, Keywords
from vecbattle.calc.lines.words import ALLY_WORDS, CLOSING_WORDS, UNSTATED_LEVELS, WEATHER_WORDS
from vecbattle.calc.pokemon import Pokemon
from vecbattle.calc.queries import damage
from vecbattle.calc.typed import Role, changed
from vecbattle.calc.usage import usual_set
from vecbattle.calc.verdict.wording import CAUSE_WORDS
from vecbattle.dex import lookups
from vecbattle.dex.files import table
from vecbattle.dex.formats import find_format
from vecbattle.dex.generations import Generation, is_champions, mod_named, uses_dvs
from vecbattle.dex.ids import NAMES
from vecbattle.dex.names import find_entry, find_id, hidden_power_type, quoted
from vecbattle.teams.sets import PokemonSet
from vecbattle.teams.spreads import split_spread

LINE_LIMIT = 1000
VERSUS = re.compile(r"\s(?:vs\.?|versus)\s", re.IGNORECASE)
_MOST_NAME_WORDS = 16
_RANGE = re.compile(r":\s*(\d+) ?[-–] ?(\d+)(.*)")
_INVESTMENT = r"(\d{1,3}[+-]?) (HP|Atk|Def|SpA|SpD|Spe|Spc)(?: \((\w+)\))?(?: (\d{1,2}) IVs)?(?: /)?"
_IDLE_ABILITY = "Run Away"
_STAGED = {"attacker": ("atk", "spa"), "defender": ("def", "spd")}
_CHARGED_WITH_A_BOOST = ("Meteor Beam", "Electro Shot")


class Question(NamedTuple):
    """The arguments of `damage` and `describe`."""

    attacker: Pokemon
    defender: Pokemon
    move: str
    field: Field


class _Text:
    """Words from which phrases are taken out one by one."""

    def __init__(self, text: str) -> None:
        if len(text) > LINE_LIMIT:
            raise ValueError(f"a line has at most {LINE_LIMIT:,} characters")
        self.rest = " ".join(text.replace("’", "'").lstrip("\ufeff").split())

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.rest, re.IGNORECASE):
            self.rest = f"{self.rest[: found.start()]} {self.rest[found.end() :]}"
        return found


@dataclass
class Side:
    """What a line says about one Pokémon."""

    role: Role
    species: str = ""
    move: str = ""
    power: float = 0
    stage: int = 0
    evs: dict[str, str] = field(default_factory=dict)
    keywords: Keywords = field(default_factory=dict)

    def update(self, keywords: Keywords) -> None:
        """What the line has stated stays."""
        volatiles = [*self.keywords.get("volatiles", ()), *keywords.get("volatiles", ())]
        self.keywords = keywords | self.keywords | ({"volatiles": volatiles} if volatiles else {})

    def pokemon(self, gen: Generation, format: str | None, **defaults: Any) -> Pokemon:
        staged = [stat for stat in self.evs if stat != "hp"][:1] or _STAGED[self.role]
        keywords = {"gen": gen, "boosts": dict.fromkeys(staged, self.stage)} | defaults | self.keywords
        if (
            self.keywords.get("ability") in ("Protosynthesis", "Quark Drive")
            and self.keywords.get("item") != "Booster Energy"
        ):
            keywords["boosted_stat"] = staged[0]
        if self.evs:
            keywords |= split_spread("evs", " / ".join(f"{amount} {stat}" for stat, amount in self.evs.items()))
        is_bare = not self.evs and not {"item", "ability"} & self.keywords.keys()
        base = usual_set(self.species, format) if format and is_bare else PokemonSet(self.species)
        return changed(base, keywords, self.role, format)


@cache
def _any_ability() -> str:
    names = sorted((each["name"] for each in table("gen9/abilities").values()), key=len, reverse=True)
    return "|".join(map(re.escape, names))


def _take_field(text: _Text, role: Role, setting: Keywords) -> None:
    setting |= {name: True for name, words in CLOSING_WORDS.items() if text.take(words)}
    if found := text.take(f"in ({'|'.join(WEATHER_WORDS.values())})"):
        setting["weather"] = found[1]
    if found := text.take(r"(?:in|and) (\w+) Terrain"):
        setting["terrain"] = found[1]
    if found := text.take(r"\((\d{1,2}) hits\)"):
        setting["hit_count"] = int(found[1])
    if text.take("Helping Hand"):
        setting["helping_hand"] = True
    allies = [NAMES[ability] for ability, words in ALLY_WORDS.items() if text.take(words)]
    allies += [found[1]] if (found := text.take(f"with an ally's ({_any_ability()})")) else []
    setting |= {f"{role}_ally": allies[0], "doubles": True} if allies else {}
    setting |= {"doubles": True} if text.take("in doubles") else {}


def _take_state(text: _Text, side: Side) -> None:
    keywords = side.keywords
    while found := text.take(_INVESTMENT):
        stat = (found[3] or found[2]).lower()
        side.evs[stat] = found[1]
        if found[4]:
            keywords["ivs"] = (*keywords.get("ivs", ()), *split_spread("ivs", f"{found[4]} {stat}")["ivs"])
    if found := text.take(r"[+-]\d"):
        side.stage = int(found[0])
    if found := text.take(r"(?:Lvl|Lv\.?|Level) (\d{1,3})"):
        keywords["level"] = int(found[1])
    if found := text.take(r"(\d) all(?:y|ies) fainted"):
        keywords["fallen"] = int(found[1])
    any_type = "|".join(table("gen9/types"))
    if found := text.take(f"Tera ({any_type})"):
        keywords["tera"] = found[1]
    text.take(r"\(First Use\)")
    if found := text.take(rf"\((?:(\d+(?:\.\d+)?) BP ?)?(?:{any_type})?\)"):
        side.power = float(found[1] or 0)
    if found := text.take(r"Dynamax(?! Cannon)|Gigantamax"):
        keywords |= {"dynamax": True, "gigantamax": found[0].lower() == "gigantamax"}
    if text.take("burned"):
        keywords["status"] = "brn"
    for words, volatile in (
        ("Charge boosted", "charge"),
        ("protected", "protect"),
        ("behind a Substitute", "substitute"),
    ):
        if text.take(words):
            side.update({"volatiles": [volatile]})


def _item_and_ability(words: list[str]) -> Keywords | None:
    for cut in range(len(words), -1, -1):
        parts = {kind: " ".join(part) for kind, part in (("item", words[:cut]), ("ability", words[cut:])) if part}
        if all(find_id(kind, name) for kind, name in parts.items()):
            return {kind: find_entry(kind, name)["name"] for kind, name in parts.items()}  # type: ignore[arg-type]
    return None


def _splits(words: list[str]) -> Iterator[tuple[Keywords, str, str]]:
    """Each way to read the words as an item, an ability and a species, with what is left."""
    for start in range(len(words)):
        if (held := _item_and_ability(words[:start])) is not None:
            for end in range(len(words), start, -1):
                if find_id("species", species := " ".join(words[start:end])):
                    yield held, species, " ".join(words[end:])


def read_side(words: str, role: Role, setting: Keywords, *, has_move: bool) -> Side:
    """Adds what the words say about the field to `setting`."""
    text, side = _Text(words), Side(role)
    _take_field(text, role, setting)
    _take_state(text, side)
    ruin, rivalry = text.take(r"\w+ of Ruin"), text.take("buffed|nerfed")
    splits = list(_splits(text.rest.split()[:_MOST_NAME_WORDS]))
    if not splits:
        raise ValueError(f"expected a Pokémon, after any item and ability, in {quoted(' '.join(text.rest.split()))}")
    fitting = (
        each for each in splits if (find_id("move", each[2]) or hidden_power_type(each[2]) if has_move else not each[2])
    )
    held, side.species, side.move = next(fitting, splits[0])
    if bool(side.move) != has_move:
        raise ValueError(
            f"expected a move after {side.species}"
            if has_move
            else f"cannot read {quoted(side.move)} after {side.species}"
        )
    side.keywords |= held
    if ruin:
        name = find_entry("ability", ruin[0])["name"]
        is_own = name in find_entry("species", side.species)["abilities"].values() and "ability" not in held
        (side.keywords if is_own else setting).update(
            {"ability": name} if is_own else {f"{role}_ally": name, "doubles": True}
        )
    if rivalry:
        side.keywords["gender"] = "M" if rivalry[0].lower() == "buffed" else "F"
    return side


def _imply(attacker: Side, defender: Side, setting: Keywords, verdict: str, gen: Generation) -> None:
    """A line names an effect, and leaves out what it takes for that effect to work."""
    move = lookups.move(attacker.move, gen=gen)
    attacker.move = move.name
    implied = [BY_CAUSE[cause] for cause, words in CAUSE_WORDS.items() if words.lower() in verdict.lower()]
    named = [(side.role, side.keywords.get("ability")) for side in (attacker, defender)]
    implied += [each for key, each in BY_ABILITY.items() if key in named]
    if move.name in BY_MOVE and (attacker.power > move.base_power or move.name == "Poltergeist"):
        implied.append(BY_MOVE[move.name])
    if found := re.search(r"(\w+ Berry|Berry Juice) recovery", verdict):
        defender.update({"item": found[1]})
    if found := re.search(r"(?:(\d) layers? of )?Spikes", verdict):
        setting["spikes"] = int(found[1] or 1)
    setting |= {
        name: True
        for name, words in (("stealth_rock", "Stealth Rock"), ("steelsurge", "Steelsurge"))
        if words in verdict
    }
    for each in implied:
        attacker.update(each.attacker)
        defender.update(each.defender)
        setting.update(each.field | setting)
    if move.name in _CHARGED_WITH_A_BOOST and attacker.stage:
        attacker.stage -= 1
    if move.name == "Foul Play" and "atk" in attacker.evs:
        stages = {"atk": attacker.stage, "def": defender.stage}
        defender.evs["atk"], defender.keywords["boosts"], attacker.stage = attacker.evs.pop("atk"), stages, 0
        if "ivs" in attacker.keywords:
            defender.keywords["ivs"] = (*defender.keywords.get("ivs", ()), *attacker.keywords.pop("ivs"))


def _readings(
    attacker: Side, defender: Side, setting: Keywords, gen: Generation, format: str | None
) -> Iterator[Question]:
    """The plainest first. A line does not say level 50 or 5, doubles, or which ability did nothing."""
    mod = mod_named(gen)
    is_level_known = format or is_champions(mod) or any("level" in side.keywords for side in (attacker, defender))
    levels: list[Keywords] = [{}] if is_level_known else [{"level": level} for level in UNSTATED_LEVELS]
    abilities: list[Keywords] = [{}] if uses_dvs(mod) else [{}, {"ability": _IDLE_ABILITY}]
    shapes: list[Keywords] = [{}] if uses_dvs(mod) else [{}, {"doubles": True}]
    for level, shape, own, other in product(levels, shapes, abilities, abilities):
        sides = attacker.pokemon(gen, format, **level, **own), defender.pokemon(gen, format, **level, **other)
        yield Question(*sides, attacker.move, Field(**setting | shape))


def read_attacks(line: str, gen: Generation, format: str | None, setting: Keywords) -> tuple[list[Question], bool]:
    """A question for each attack that ` + ` joins, and whether they give any damage that the line states."""
    line = _Text(line).rest
    stated = _RANGE.search(line)
    halves = VERSUS.split(line[: stated.start()] if stated else line)
    if len(halves) != 2:
        raise ValueError(f"a line has the form 'ATTACKER MOVE vs. DEFENDER', unlike {quoted(line)}")
    setting = ({"doubles": True} if format and find_format(format).game_type == "doubles" else {}) | setting
    attackers = [read_side(each, "attacker", setting, has_move=True) for each in halves[0].split(" + ")]
    defender = read_side(halves[1], "defender", setting, has_move=False)
    for attacker in attackers:
        _imply(attacker, defender, setting, stated[3] if stated else "", gen)
    plainest = [next(_readings(attacker, defender, setting, gen, format)) for attacker in attackers]
    if stated and len(attackers) == 1:
        for question in _readings(attackers[0], defender, setting, gen, format):
            rolls = damage(*question).rolls
            if [str(rolls.min()), str(rolls.max())] == [stated[1], stated[2]]:
                return [question], True
    return plainest, not stated


def read_line(line: str, *, gen: Generation = 9, format: str | None = None) -> Question:
    """The attacker, defender, move and field of a line such as `describe` writes, with or without its answer.

    A `format` gives the generation, the level, and the set of a Pokémon that is nothing but a species.
    """
    if not isinstance(line, str):
        raise TypeError(f"a line is text, not {quoted(line)}")
    questions, _ = read_attacks(line, gen if format is None else find_format(format).mod, format, {})
    if len(questions) > 1:
        raise ValueError(f"expected one attack, but the line has {len(questions)}")
    return questions[0]
