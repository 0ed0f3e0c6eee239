"""The lines that come before the first turn: the format, its rules and open team sheets."""

import html
from dataclasses import replace

from vecbattle.dex.formats import Format, Rules
from vecbattle.dex.ids import GENDER_LETTERS, TYPE_NAMES, Gender, Move
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Battle, Mon, Side
from vecbattle.engine.state.groups import party
from vecbattle.engine.state.queries import knows
from vecbattle.teams.packed import pack_team
from vecbattle.teams.sets import PokemonSet, Team

_RULE_DESCRIPTIONS = {
    "Accuracy Moves Clause": "No moves that lower accuracy",
    "Baton Pass Clause": "One Baton Passer, which may not pass Speed along with another stat",
    "Baton Pass Stat Clause": "No Baton Passer that can raise its stats",
    "Baton Pass Stat Trap Clause": "No Baton Passer that can raise its stats or trap",
    "Beat Up Nicknames Mod": "Beat Up does not name the party",
    "Deoxys Camouflage Clause Mod": "The forme of Deoxys is shown as it comes in",
    "Desync Clause Mod": "A move that would put the two games out of step fails",
    "Dynamax Clause": "No Dynamax",
    "Endless Battle Clause": "Whoever makes a battle unable to end loses it",
    "Evasion Abilities Clause": "No abilities that raise evasion",
    "Evasion Clause": "No moves, abilities or items that raise evasion",
    "Evasion Items Clause": "No items that raise evasion",
    "Evasion Moves Clause": "No moves that raise evasion",
    "Freeze Clause Mod": "A player may have only one foe frozen at a time",
    "Gravity Sleep Clause": "No Gravity together with inaccurate sleep moves",
    "HP Percentage Mod": "The foe's HP appears out of 100",
    "Illusion Level Mod": "A disguise also hides the level",
    "Inverse Mod": "Types are weak to what they would resist, and resist what they would be weak to",
    "Item Clause": "A team may hold each item only so often",
    "Level Clause Mod": "Stats follow the level, which need not be 50",
    "Mega Rayquaza Clause": "Rayquaza may not Mega Evolve",
    "OHKO Clause": "No one-hit knock-out moves",
    "One Baton Pass Clause": "One Baton Passer in a team",
    "One Boost Passer Clause": "One Baton Passer in a team may have a way to raise its stats",
    "Pomeg Glitch Clause": "No moves learned through the Pomeg Berry glitch",
    "Same Type Clause": "One type is common to the whole team",
    "Sleep Clause Mod": "A player may have only one foe put to sleep at a time",
    "Sleep Moves Clause": "No moves that put the foe to sleep",
    "Species Clause": "No species twice in a team",
    "Species Reveal Clause": "Team preview shows true formes",
    "Switch Priority Clause Mod": "The faster Pokémon switches first",
    "Terastal Clause": "No Terastallization",
}
_RULES_SHOWN_OPEN = 5  # a longer list of custom rules starts folded
# A sheet shows these as they will be in battle, and Showdown spells their new move as an id.
_CROWNED = {("Zacian", "Rusted Sword"): "behemothblade", ("Zamazenta", "Rusted Shield"): "behemothbash"}


def format_lines(battle_format: Format, rated: str | bool) -> list[str]:
    """`rated` is true, or a note that stands in for "Rated battle"."""
    lines = [f"|gen|{battle_format.gen}", f"|tier|{battle_format.name}"]
    if rated:
        lines.append(f"|rated|{'' if rated in (True, 'Rated battle') else rated}")
    lines += [f"|rule|{rule}: {_RULE_DESCRIPTIONS[rule]}" for rule in battle_format.announced_rules]
    if custom := battle_format.custom_rules:
        title = f"<summary><strong>{len(custom)} custom rule{'s' * (len(custom) > 1)}:</strong></summary>"
        details = f'<details class="readmore"{" open" * (len(custom) <= _RULES_SHOWN_OPEN)}>'
        lines.append(f'|raw|<div class="infobox">{details}{title} {html.escape(", ".join(custom))}</details></div>')
    return lines


def _sheet_entry(pokemon: PokemonSet, mon: Mon, rules: Rules) -> str:
    shown = PokemonSet(
        pokemon.species,
        item=pokemon.item,
        ability=pokemon.ability,
        moves=pokemon.moves,
        gender=GENDER_LETTERS[mon.gender] if mon.gender != Gender.NONE else "",
        level=pokemon.level,
        nature=pokemon.nature if MECHANICS.sheets_show_natures else "",
        hidden_power_type=TYPE_NAMES[mon.build.hidden_power_type] if knows(mon, Move.HIDDEN_POWER) else "",
        tera_type=pokemon.tera_type if MECHANICS.sheets_show_tera_types and not rules.terastal_clause else "",
        gigantamax=pokemon.gigantamax and MECHANICS.dynamax and not rules.dynamax_clause,
    )
    if signature_move := _CROWNED.get((pokemon.species, pokemon.item)):
        return pack_team([replace(shown, species=f"{pokemon.species}-Crowned")]).replace("IronHead", signature_move, 1)
    return pack_team([shown])


def team_sheet_line(battle: Battle, side: Side, team: Team) -> str:
    """During team preview: everything about the team but its nicknames and stats."""
    entries = [_sheet_entry(team[mon.position], mon, battle.rules) for mon in party(battle, side)]
    return f"|showteam|p{side.index + 1}|{']'.join(entries)}"
