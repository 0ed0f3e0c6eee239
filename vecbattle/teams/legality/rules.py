"""What a format asks of a team: its rules, its limits and its bans."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from vecbattle.dex.files import table
from vecbattle.dex.formats import find_format
from vecbattle.dex.generations import is_champions, title_of, uses_dvs
from vecbattle.dex.ids import to_id
from vecbattle.dex.rule_tables import Entry, definition, is_ban, read_rule, rule_table
from vecbattle.teams.legality.facts import facts, parts_of

_EXISTENCE_TAGS = frozenset({"past", "future", "lgpe", "unobtainable", "cap", "custom", "nonexistent"})
_CUSTOM = "a custom rule"
_EV_LIMIT, _STAT_POINT_LIMIT = 510, 66


class Combination(NamedTuple):
    """Things that may not all come together or, with a `limit`, of which there may be only so many."""

    things: tuple[str, ...]
    whole_team: bool
    limit: int
    source: str


class TeamRules:
    """A thing is named as in a ban: `move:spore`, `pokemon:rotomwash`, or `basepokemon:rotom` for all of its formes."""

    def __init__(self, format_name: str) -> None:
        self.format = found = find_format(format_name, any_shape=True)
        self.mod, self.gen, self.title = found.mod, found.gen, title_of(found.mod)
        self._entry = entry = table("formats")[found.base_id]
        custom = [self._custom_part(written) for written in found.custom_rules]
        values = rule_table(entry, [*entry["ruleset"], *(part for part in custom if isinstance(part, str))])
        self.in_force = frozenset({found.base_id, *(rule for rule in values if not is_ban(rule))})
        self._sources: dict[str, str] = {}
        self._combinations: dict[tuple[bool, tuple[str, ...]], Combination | None] = {}  # None has been lifted
        self._bans = dict.fromkeys(self._gather([*parts_of(self.mod, found.base_id), *custom], found.name))
        self._sources |= {part: _CUSTOM for part in custom if isinstance(part, str)}
        self._tag_rules = [(ban[0], ban[1:].removeprefix("tag:")) for ban in reversed(self._bans)]
        self.combinations = list(filter(None, self._combinations.values()))

        self.is_debug = bool(entry.get("debug"))
        self.min_team_size = int(values.get("minteamsize", max(found.rules.slots, found.rules.picked_size)))
        self.max_level = int(values.get("maxlevel", 100))
        self.default_level = int(values.get("defaultlevel", self.max_level))
        self.adjusted_level = int(values.get("adjustleveldown", values.get("adjustlevel", 0)))
        self.item_limit = int(values.get("itemclause", 0))
        self.ev_limit = self._ev_limit(values.get("evlimit"))
        # The first and last generations that a Pokémon or a move may come from.
        is_closed = self.gen >= 9 and self.has("obtainable") and not self.has("natdexmod")
        self.first_gen = int(values.get("minsourcegen", self.gen if is_closed else 1))
        self.last_gen = min(self.gen + 1, 8) if self.has("allowtradeback") else self.gen

    def _ev_limit(self, value: str | None) -> int | None:
        if value != "Auto":
            return None if value is None else int(value)
        return _STAT_POINT_LIMIT if is_champions(self.mod) else None if uses_dvs(self.mod) else _EV_LIMIT

    def _custom_thing(self, written: str) -> str:
        thing = str(read_rule(self.mod, f"-{written.strip()}"))[1:]
        kind, _, key = thing.partition(":")
        if kind.endswith("pokemon"):
            is_family = "hasFormes" in facts(self.mod, "species", key) and to_id(written.rpartition(":")[2]) == key
            return f"{'base' * is_family}pokemon:{key}"
        return "item:noitem" if thing == "noitem" else thing

    def _custom_part(self, written: str) -> str | Entry:
        if rule := read_rule(self.mod, written):
            return rule[0] + self._custom_thing(written[1:]) if is_ban(rule) else rule
        names, _, limit = written[1:].partition(">")
        things = [self._custom_thing(name) for name in re.split(r"\+\+?", names)]
        whole_team = "++" in names or len(things) == 1
        most = None if written[0] == "+" else int(limit or 0)
        return {"things": things, "wholeTeam": whole_team, "limit": most, "source": _CUSTOM}

    def _gather(self, parts: Sequence[str | Entry], source: str) -> list[str]:
        """The bans among the parts, and those of the rules among them, in order. It notes each combination too."""
        bans: list[str] = []
        for part in parts:
            if not isinstance(part, str):
                things, whole_team, limit = tuple(part["things"]), part["wholeTeam"], part["limit"]
                is_lifted = limit is None or self._combinations.get((whole_team, things), True) is None
                combination = None if is_lifted else Combination(things, whole_team, limit, part.get("source", source))
                self._combinations[whole_team, things] = combination
            elif is_ban(part):
                bans.append(part)
                self._sources[part] = source
            elif (rule := part.removeprefix("!!").partition("=")[0]) in self.in_force:
                name = source if rule in table("formats") else self.name_of(rule)
                bans += [ban for ban in self._gather(parts_of(self.mod, rule), name) if ban not in bans]
        return list(filter(is_ban, rule_table(self._entry, bans)))

    def has(self, rule: str) -> bool:
        return rule in self.in_force

    def name_of(self, rule: str) -> str:
        return str(definition(self.mod, rule)["name"])

    def allows(self, thing: str) -> bool:
        """Whether a rule allows it by name."""
        return f"+{thing}" in self._bans

    def ban_on(self, thing: str) -> str:
        """The end of a sentence about a thing that a rule bans by name, or else nothing."""
        source = self._sources[f"-{thing}"] if f"-{thing}" in self._bans else ""
        return source and f"is banned by {source}"

    def objection(self, names: Iterable[str], entry: Entry, whole_kind: str) -> str:
        """Why a thing is not allowed, as the end of a sentence, or else nothing.

        The first of its `names` that a rule mentions decides. After that, the latest rule about one of its tags does.
        """
        for name in names:
            if self.allows(name) or self.ban_on(name):
                return self.ban_on(name)
        tags = entry.get("banTags", ())
        is_absent = "nonexistent" in tags and bool(self.ban_on("nonexistent"))
        for sign, tag in self._tag_rules if tags else ():
            if tag not in tags:
                continue
            if sign == "+" and (tag in _EXISTENCE_TAGS or not is_absent):
                return ""
            if sign == "-" and tag not in _EXISTENCE_TAGS:
                return f"is tagged {table(f'{self.mod}/tags')[tag]['name']}, which {self.ban_on(f'tag:{tag}')}"
            if sign == "-":
                return f"{'cannot be obtained' if tag == 'unobtainable' else 'does not exist'} in {self.title}"
        return self.ban_on(f"tag:{whole_kind}")

    def is_restricted(self, species: Entry) -> bool:
        names = (f"pokemon:{species['id']}", f"basepokemon:{to_id(species['baseSpecies'])}")
        by_name = (sign for name in names for sign in "+*" if sign + name in self._bans)
        by_tag = (sign for sign, tag in self._tag_rules if sign != "-" and tag in species.get("banTags", ()))
        return next(by_name, next(by_tag, "*" * ("*tag:allpokemon" in self._bans))) == "*"


@lru_cache(maxsize=256)
def team_rules(format_name: str) -> TeamRules:
    return TeamRules(format_name)
