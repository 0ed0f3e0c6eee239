"""Makes the entry of a format with custom rules, in the form that `data/formats.json` has for the others."""

from vecbattle.dex.names import quoted
from vecbattle.dex.rule_tables import Entry, RuleTable, definition, is_ban, read_rule, rule_table
from vecbattle.dex.shapes import SHAPES
from vecbattle.dex.spreads import MAX_LEVEL

_MOST_RULES, _LONGEST_RULE = 500, 100
_LARGEST_TEAM = 24  # that Showdown lets a rule name
_USUAL_PICKS = {"doubles": 4, "triples": 6}


def with_rules(entry: Entry, rules: RuleTable) -> Entry:
    """The entry, with every field that follows from the rules worked out anew."""
    names = [rule for rule in rules if not is_ban(rule)]
    picked = rules.get("pickedteamsize", "0")
    fields = {
        "rules": names,
        "announced": [title for name in names if (title := definition(entry["mod"], name).get("announces"))],
        "bannedAbilities": [rule.removeprefix("-ability:") for rule in rules if rule.startswith("-ability:")],
        "allowsPast": "+tag:past" in rules or "+tag:future" in rules,
        "pickedTeamSize": _USUAL_PICKS.get(entry["gameType"], 3) if picked == "Auto" else int(picked),
        "maxTeamSize": int(rules.get("maxteamsize", 6)),
        "maxMoveCount": int(rules.get("maxmovecount", 4)),
        "minLevel": int(rules.get("minlevel", 1)),
        "maxLevel": int(rules.get("maxlevel", 100)),
        "adjustLevel": int(rules.get("adjustlevel", 0)),
        "adjustLevelDown": int(rules.get("adjustleveldown", 0)),
    }
    return {field: value for field, value in (entry | fields).items() if value}


def _check(entry: Entry) -> None:
    slots, size, names = SHAPES[entry["gameType"]].slots, entry["maxTeamSize"], entry.get("rules", [])
    if not slots <= size <= _LARGEST_TEAM:
        raise ValueError(f"Max Team Size must be from {slots} to {_LARGEST_TEAM}, not {size}")
    if not slots <= entry.get("pickedTeamSize", slots) <= size:
        raise ValueError(f"Picked Team Size must be from {slots} to {size}, not {entry['pickedTeamSize']}")
    if (level := max(entry.get(field, 0) for field in ("maxLevel", "adjustLevel"))) > MAX_LEVEL:
        raise ValueError(f"the highest level is {MAX_LEVEL}, not {level}")
    if entry["minLevel"] > entry["maxLevel"]:
        raise ValueError(f"Min Level {entry['minLevel']} is above Max Level {entry['maxLevel']}")
    for sheets in ("openteamsheets", "forceopenteamsheets"):
        if sheets in names and "teampreview" not in names[: names.index(sheets)]:
            raise ValueError(f"{definition(entry['mod'], sheets)['name']} needs Team Preview before it")


def customised(entry: Entry, text: str) -> Entry:
    """`text` is what follows the `@@@`. A rule that changes nothing is left out, as Showdown would refuse it."""
    given = text.split(",", _MOST_RULES)
    if len(given) > _MOST_RULES or max(map(len, given)) > _LONGEST_RULE:
        raise ValueError(f"a format takes up to {_MOST_RULES} custom rules of up to {_LONGEST_RULE} characters each")
    ruleset, kept = list(entry.get("ruleset", ())), []
    for written in filter(None, map(str.strip, given)):
        try:
            if "|" in written or not written.isprintable():
                raise ValueError("Showdown's protocol cannot carry one of its characters")
            rule = read_rule(entry["mod"], written)
            if rule and not is_ban(rule) and rule_table(entry, [*ruleset, rule]) == rule_table(entry, ruleset):
                continue
        except ValueError as error:
            raise ValueError(f"the custom rule {quoted(written)} is refused: {error}") from None
        ruleset += [rule] if rule else []
        kept.append(written)
    custom = with_rules(entry | {"customRules": kept}, rule_table(entry, ruleset))
    _check(custom)
    return custom
