"""Works out which rules are in force when a format is given custom ones, as in `gen9ou@@@Inverse Mod,-Kingambit`.

A rule is spelled here as Showdown spells it once read: `sleepclausemod`, `!sleepclausemod` to remove it, `maxlevel=5`,
`!!maxlevel=50` to replace its value, and `-ability:moody` for a ban, with `+` to allow and `*` to restrict.
"""

import re
from collections.abc import Sequence
from typing import Any

from vecbattle.dex.files import table
from vecbattle.dex.ids import to_id
from vecbattle.dex.names import hidden_power_type, quoted, suggestion

Entry = dict[str, Any]
RuleTable = dict[str, str]  # in Showdown's order, each with its value or with ""

_SIGNS = "-+*"
_BAN_TABLES = {"pokemon": "species", "move": "moves", "ability": "abilities", "item": "items", "nature": "natures"}
_WHOLE_KINDS = ("allpokemon", "allitems", "allmoves", "allabilities", "allnatures")
_EXISTENCE_TAGS = ("past", "future", "lgpe", "unobtainable", "cap", "custom", "nonexistent")


def is_ban(rule: str) -> bool:
    return rule[0] in _SIGNS


def definition(mod: str, key: str) -> Entry:
    """A format can be a rule of another."""
    found: Entry = table(f"{mod}/rules").get(key) or table("formats")[key]
    return found


def _banned_thing(mod: str, text: str) -> str:
    kind, _, name = text.rpartition(":") if text.partition(":")[0] in (*_BAN_TABLES, "tag") else ("", "", text)
    spelled = to_id(name)
    if spelled in ("nonexistent", "unreleased", "noitem"):
        return spelled
    key = "hiddenpower" if hidden_power_type(name) else to_id(table("aliases").get(spelled, {}).get("name", spelled))
    found = [f"{each}:{key}" for each, file in _BAN_TABLES.items() if key in table(f"gen9/{file}")]
    if spelled in table(f"{mod}/tags") or spelled in _WHOLE_KINDS:
        found.append(f"tag:{spelled}")
    if key.endswith("base") and key[:-4] in table("gen9/species"):
        found.append(f"pokemon:{key[:-4]}")
    found = [each for each in found if each.startswith(kind)]
    if len(found) != 1:
        raise ValueError(f"it could mean {' or '.join(found)}" if found else f"nothing is named {quoted(name)}")
    is_family = found[0] == f"pokemon:{spelled}" and spelled == table("gen9/species")[key]["baseSpecies"].lower()
    return "base" * is_family + found[0]


def read_rule(mod: str, text: str) -> str | None:
    """None for a ban on a combination, which can never change a battle."""
    if is_ban(text):
        things = re.split(r"\+\+?", re.sub(r">\s*\d+$", "", text[1:]))
        named = [_banned_thing(mod, thing.strip()) for thing in things]
        return text[0] + named[0] if things == [text[1:]] else None
    name, equals, value = text.removeprefix("^").partition("=")
    key, marks, rules = to_id(name), name[:2].count("!"), table(f"{mod}/rules")
    if key not in rules and key not in table("formats"):
        raise ValueError(f"it is not supported{suggestion(name, (each['name'] for each in rules.values()))}")
    if marks == 1:
        return f"!{key}"
    if "hasValue" not in definition(mod, key):
        if equals or marks:
            raise ValueError("it takes no value")
        return key
    allowed = r"[1-9]\d{0,4}" + {"pickedteamsize": "|Auto", "evlimit": "|0|Auto"}.get(key, "|0" * ("timer" in key))
    if not re.fullmatch(allowed, value.strip(), re.ASCII):
        raise ValueError(f"it needs a positive whole number, as in '{definition(mod, key)['name']} = 3'")
    return f"{'!' * marks}{key}={value.strip()}"


def _is_banned(mod: str, rules: RuleTable, species: str) -> bool:
    """For Rayquaza or its Mega. A rule that names it beats one that names a tag, and of those the latest wins."""
    for rule in (f"+pokemon:{species}", f"-pokemon:{species}", "-basepokemon:rayquaza", "+basepokemon:rayquaza"):
        if rule in rules:
            return rule[0] == "-"
    tags = [key for key, tag in table(f"{mod}/tags").items() if species in tag.get("covers", ())]
    is_absent = "nonexistent" in tags and "-nonexistent" in rules and "+nonexistent" not in rules
    for rule in reversed(rules):
        sign, tag = rule[0], rule[1:].removeprefix("tag:")
        if tag in tags and (sign == "-" or (sign == "+" and (tag in _EXISTENCE_TAGS or not is_absent))):
            return sign == "-"
    return is_absent or "-tag:allpokemon" in rules


def _bans_only_mega_rayquaza(entry: Entry, rules: RuleTable) -> bool:
    has_megas = (entry["gen"] >= 6 or "+tag:future" in rules) and (entry["gen"] <= 7 or "+tag:past" in rules)
    if not has_megas or "obtainableformes" not in rules:
        return False
    return _is_banned(entry["mod"], rules, "rayquazamega") and not _is_banned(entry["mod"], rules, "rayquaza")


def _add_ban(rules: RuleTable, ban: str) -> None:
    clears_species = ban in ("-tag:allpokemon", "+tag:allpokemon")
    for old in list(filter(is_ban, rules)):
        if old[1:] == ban[1:] or (clears_species and old[1:].startswith(("tag:", "pokemon:", "basepokemon:"))):
            del rules[old]
    rules[ban] = ""


def _add(mod: str, rules: RuleTable, key: str, value: str, replaces: bool = False) -> None:
    if value and rules.get(key) != value:
        rule = definition(mod, key)
        old = key if key in rules else rule.get("excludes", "")
        if old in rules and not replaces:
            current = f"{definition(mod, old)['name']} = {rules[old]}"
            raise ValueError(f"{current} is in force; write '!! {rule['name']} = {value}' to replace it")
        if replaces and old not in rules:
            raise ValueError(f"'!! {rule['name']} = {value}' has nothing to replace; leave out the '!!'")
        if old != key:
            rules.pop(old, None)
    rules[key] = value


def rule_table(entry: Entry, ruleset: Sequence[str], removed: frozenset[str] = frozenset()) -> RuleTable:
    """Each rule and the rules that it is made of, for the format in `entry`. `!` undoes what comes before it."""
    mod, rules = entry["mod"], RuleTable()
    for place, rule in enumerate(ruleset):
        if is_ban(rule):
            _add_ban(rules, rule)
            continue
        gone = removed | {later[1:] for later in ruleset[place + 1 :] if later[0] == "!"}
        key, _, value = rule.removeprefix("!!").partition("=")
        if key[0] != "!" and key not in gone:
            _add(mod, rules, key, value, rule.startswith("!!"))
            for part, part_value in rule_table(entry, definition(mod, key).get("ruleset", ()), gone).items():
                if part not in gone:
                    _add(mod, rules, part, part_value)
    if _bans_only_mega_rayquaza(entry, rules):
        rules.setdefault("megarayquazaclause", "")
    return rules
