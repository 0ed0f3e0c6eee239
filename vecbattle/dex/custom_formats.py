"""Makes the entry of a format with custom rules, in the form that `data/formats.json` has for the others."""

import contextlib

from vecbattle.dex.names import quoted
from vecbattle.dex.rule_tables import Entry, RuleTable, definition, is_ban, read_rule, rule_table
from vecbattle.dex.shapes import LARGE_SIZE, SHAPES
from vecbattle.dex.spreads import MAX_LEVEL

_MOST_BANS, _MOST_RULES, _LONGEST_RULE = 500, 30, 100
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
    if not slots <= size <= LARGE_SIZE:
        raise ValueError(f"Max Team Size must be from {slots} to {LARGE_SIZE}, not {size}")
    if not slots <= entry.get("pickedTeamSize", slots) <= size:
        raise ValueError(f"Picked Team Size must be from {slots} to {size}, not {entry['pickedTeamSize']}")
    if (level := max(entry.get(field, 0) for field in ("maxLevel", "adjustLevel"))) > MAX_LEVEL:
        raise ValueError(f"the highest level is {MAX_LEVEL}, not {level}")
    if entry["minLevel"] > entry["maxLevel"]:
        raise ValueError(f"Min Level {entry['minLevel']} is above Max Level {entry['maxLevel']}")
    for sheets in ("openteamsheets", "forceopenteamsheets"):
        if sheets in names and "teampreview" not in names[: names.index(sheets)]:
            raise ValueError(f"{definition(entry['mod'], sheets)['name']} needs Team Preview before it")


def _read(mod: str, written: str) -> str | None:
    try:
        if "|" in written or not written.isprintable():
            raise ValueError("Showdown's protocol cannot carry one of its characters")
        return read_rule(mod, written)
    except ValueError as error:
        raise ValueError(f"the custom rule {quoted(written)} is refused: {error}") from None


def customised(entry: Entry, text: str) -> Entry:
    """`text` is what follows the `@@@`. A rule that changes nothing is left out, as Showdown would refuse it."""
    given = list(filter(None, map(str.strip, text.split(",", _MOST_BANS + _MOST_RULES))))
    bans = sum(map(is_ban, given))
    if bans > _MOST_BANS or len(given) - bans > _MOST_RULES or any(len(each) > _LONGEST_RULE for each in given):
        limits = f"{_MOST_BANS} custom bans and {_MOST_RULES} other rules, of up to {_LONGEST_RULE} characters each"
        raise ValueError(f"a format takes up to {limits}")

    def in_force(custom: list[tuple[str, str | None]]) -> RuleTable:
        return rule_table(entry, [*entry["ruleset"], *(rule for _, rule in custom if rule)])

    kept = [(written, _read(entry["mod"], written)) for written in given]
    rules = in_force(kept)
    for place in reversed(range(len(kept))):
        others = kept[:place] + kept[place + 1 :]
        with contextlib.suppress(ValueError):  # a later rule replaces this one's value
            if not is_ban(kept[place][0]) and list(in_force(others).items()) == list(rules.items()):
                kept = others
    custom_entry = with_rules(entry | {"customRules": [written for written, _ in kept]}, rules)
    _check(custom_entry)
    return custom_entry
