"""Formats are data: each is a set of rules that the one engine reads."""

import difflib
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Annotated, Any

from vecbattle.dex.custom_formats import customised
from vecbattle.dex.files import table
from vecbattle.dex.ids import ABILITY_IDS, to_id
from vecbattle.dex.mechanics import HpShown
from vecbattle.dex.names import quoted
from vecbattle.dex.shapes import LARGE_SIZE, MOVE_SLOTS, SHAPES, TEAM_SIZE
from vecbattle.dex.spreads import MAX_LEVEL
from vecbattle.dex.variants import BattleVariant, mechanics_of, variant_for
from vecbattle.jit import I16, I32, I64, U8, Array, Flag, Struct, VariantNumber, inlined

_NARROW_SHAPES = ("singles", "doubles")
# Policies were trained on these before there were extended layouts.
_PLAIN_LAYOUTS = """gen9anythinggoes gen9bssregi gen9customgame gen9doublescustomgame gen9doublesou gen9lc gen9lcuu
    gen9monotype gen9nfe gen9nu gen9ou gen9pu gen9randombattle gen9randomdoublesbattle gen9ru gen9ubers gen9ubersuu
    gen9uu gen9vgc2024regg gen9vgc2025regi gen9zu""".split()


class Preview(IntEnum):
    """What team preview shows. Where players pick from their teams with no such rule, each sees only their own."""

    MASKED_FORMES, TRUE_FORMES, OWN_TEAM = range(3)


class Rules(Struct):
    # Cartridges cut numbers to 32, 16 and 13 bits; Custom Game does not.
    long_mask: I64
    short_mask: I32
    speed_mask: I32
    variant: VariantNumber
    slots: U8
    picked_size: U8  # 0: the whole team plays
    team_preview: Flag
    preview: U8
    no_cancel: Flag  # a choice cannot be taken back
    exact_hp: Flag
    hp_shown: U8
    sleep_clause: Flag
    freeze_clause: Flag
    inverse_mod: Flag
    guaranteed_secondary_mod: Flag
    endless_battle_clause: Flag
    terastal_clause: Flag
    dynamax_clause: Flag
    rayquaza_evolves: Flag
    national_dex: Flag
    illusion_level_mod: Flag
    overflow_stat_mod: Flag
    level_clause_mod: Flag
    beat_up_nicknames_mod: Flag
    guess_traps: Flag  # requests warn of trapping abilities that the foe's species could have
    extended_layouts: Flag  # of observations
    banned_traps: Annotated[Array[I16], 3]


@dataclass(frozen=True)
class Format:
    id: str  # with any custom rules
    base_id: str
    custom_rules: tuple[str, ...]
    name: str
    gen: int
    mod: str
    variant: BattleVariant
    game_type: str
    action_count: int  # for each slot
    max_level: int
    played_levels: tuple[int, int]  # the validator brings a level within these
    random_teams: bool
    open_team_sheets: bool  # they are shown without the players asking
    rule_ids: frozenset[str]
    max_team_size: int
    max_move_count: int
    min_level: int
    announced_rules: tuple[str, ...]
    rules: Rules

    @property
    def team_limits(self) -> tuple[int, int]:
        """The most Pokémon, and moves, that the simulator plays. It leaves limits below 6 and 4 to the validator."""
        if self.variant.shape.sides > 2:
            return TEAM_SIZE, MOVE_SLOTS
        return max(TEAM_SIZE, self.max_team_size), min(LARGE_SIZE, max(MOVE_SLOTS, self.max_move_count))

    @property
    def takes_large_teams(self) -> bool:
        return self.team_limits != (TEAM_SIZE, MOVE_SLOTS)


@inlined
def count_actions(gimmicks: int, doubles: bool) -> int:
    """For one slot, as poke-env numbers them."""
    return 27 + 20 * gimmicks if doubles else 10 + 4 * gimmicks


@inlined
def count_triples_actions(gimmicks: int) -> int:
    return 36 + 28 * gimmicks


def format_ids(*, any_shape: bool = False) -> list[str]:
    return [key for key, entry in table("formats").items() if any_shape or entry["gameType"] in _NARROW_SHAPES]


def find_format(name: str, *, any_shape: bool = False) -> Format:
    """Without `any_shape`, it refuses all but singles and doubles."""
    if not isinstance(name, str):
        raise TypeError(f"the format must be a name such as 'gen9randombattle', not {quoted(name)}")
    found = _named_format(name)
    return found if any_shape else narrow(found)


def narrow(found: Format) -> Format:
    """The same format, if it is singles or doubles."""
    if found.game_type not in _NARROW_SHAPES:
        raise ValueError(
            f"{found.id} is a {found.game_type} format, and this takes only singles and doubles; it plays in "
            "`Battles`, `rollout`, `make_vec`, `make_sb3`, `make_parallel`, `verify` and `vecbattle simulate-battle`"
        )
    return found


@lru_cache(maxsize=1024)
def _named_format(name: str) -> Format:
    name, _, custom = name.partition("@@@")
    key = to_id(name)
    entry = table("formats").get(key)
    if entry is None:
        nearest = difflib.get_close_matches(key, format_ids(any_shape=True), n=3, cutoff=0)
        raise ValueError(f"the format {name!r} is not supported; the nearest are {', '.join(nearest)}")
    entry = customised(entry, custom) if custom else entry
    custom_rules, level = tuple(entry.get("customRules", ())), entry.get("adjustLevel")
    return Format(
        id=f"{key}@@@{','.join(custom_rules)}" if custom_rules else key,
        base_id=key,
        custom_rules=custom_rules,
        played_levels=(level or 1, level or entry.get("adjustLevelDown", MAX_LEVEL)),
        rule_ids=frozenset(entry.get("rules", ())),
        max_team_size=entry["maxTeamSize"],
        max_move_count=entry["maxMoveCount"],
        min_level=entry["minLevel"],
        name=entry["name"],
        gen=entry["gen"],
        mod=entry["mod"],
        variant=variant_for(entry["mod"], SHAPES[entry["gameType"]]),
        game_type=entry["gameType"],
        max_level=max(entry["maxLevel"], level or 0),
        action_count=_action_count(entry),
        random_teams=entry.get("randomTeams", False),
        open_team_sheets="forceopenteamsheets" in entry.get("rules", ()),
        announced_rules=tuple(entry.get("announced", ())),
        rules=_rules(entry),
    )


def _action_count(entry: dict[str, Any]) -> int:
    gimmicks, shape = mechanics_of(entry["mod"]).numbered_gimmicks, entry["gameType"]
    return count_triples_actions(gimmicks) if shape == "triples" else count_actions(gimmicks, shape != "singles")


def _rules(entry: dict[str, Any]) -> Rules:
    rules, names = Rules(), entry.get("rules", ())
    bounded = not entry.get("unboundedNumbers")
    rules.long_mask, rules.short_mask, rules.speed_mask = (2**32 - 1, 2**16 - 1, 2**13 - 1) if bounded else (-1, -1, -1)
    shape, mechanics = SHAPES[entry["gameType"]], mechanics_of(entry["mod"])
    rules.variant, rules.slots = variant_for(entry["mod"], shape).number, shape.slots
    rules.picked_size = entry.get("pickedTeamSize", 0)
    rules.exact_hp = entry.get("debug", False)
    rules.team_preview = "teampreview" in names or rules.picked_size > 0
    if "teampreview" not in names:
        rules.preview = Preview.OWN_TEAM
    elif "speciesrevealclause" in names and mechanics.clause_reveals_formes:
        rules.preview = Preview.TRUE_FORMES
    rules.no_cancel = "cancelmod" not in names
    rules.inverse_mod, rules.guaranteed_secondary_mod = "inversemod" in names, "guaranteedsecondarymod" in names
    rules.sleep_clause, rules.freeze_clause = "sleepclausemod" in names, "freezeclausemod" in names
    rules.hp_shown = HpShown.EXACT if rules.exact_hp else mechanics.hp_shown
    if rules.hp_shown in (HpShown.COLOURED_PIXELS, HpShown.PIXELS) and "hppercentagemod" in names:
        rules.hp_shown = HpShown.PERCENT
    rules.endless_battle_clause = "endlessbattleclause" in names
    rules.terastal_clause, rules.dynamax_clause = "terastalclause" in names, "dynamaxclause" in names
    rules.rayquaza_evolves = (mechanics.rayquaza_evolves or "allowsPast" in entry) and "megarayquazaclause" not in names
    rules.national_dex = "natdexmod" in names
    rules.illusion_level_mod = "illusionlevelmod" in names
    rules.beat_up_nicknames_mod = "beatupnicknamesmod" in names
    rules.overflow_stat_mod, rules.level_clause_mod = "overflowstatmod" in names, "levelclausemod" in names
    rules.extended_layouts = to_id(entry["name"]) not in _PLAIN_LAYOUTS
    rules.guess_traps = "obtainableabilities" in names or "randomTeams" in entry
    for place, key in enumerate(("arenatrap", "magnetpull", "shadowtag")):
        rules.banned_traps[place] = ABILITY_IDS[key] if key in entry.get("bannedAbilities", ()) else 0
    return rules
