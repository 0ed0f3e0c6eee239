"""Lines in plain words. A sentence is a list of parts, so that a name is never read as anything but text."""

import re
from string import Formatter

from vecbattle.dex.ids import MOVE_IDS, NAMES, to_id
from vecbattle.dex.variants import SHAPE
from vecbattle.protocol.reading_lines import ProtocolLine, parse_ident, split_effect
from vecbattle.replay.cards import weather_name
from vecbattle.replay.scene import Scene
from vecbattle.tracking.places import is_singles

Part = str | tuple[str, int]  # a name comes with its side
Sentence = list[Part]

_STATS = {"atk": "Attack", "def": "Defense", "spa": "Sp. Atk", "spd": "Sp. Def", "spe": "Speed"}
_STATUSES = {"brn": "burn", "par": "paralysis", "slp": "sleep", "frz": "freeze", "psn": "poison", "tox": "bad poison"}
_CAUSES = _STATUSES | {
    "Recoil": "recoil",
    "drain": "draining",
    "flinch": "flinching",
    "recharge": "recharging",
    "nopp": "no PP",
    "partiallytrapped": "being bound",
    "lockedmove": "",
    "stealeat": "eaten",
}
_LABELS = {"quarkdrive": "Quark Drive", "throatchop": "Throat Chop"}
_COUNTED = re.compile(r"(perish|stockpile|fallen|protosynthesis|quarkdrive)(.*)")
_HEALTH_LINES = ("-damage", "-heal", "-sethp")
_AFFLICTIONS = {
    "brn": "{who} is burned",
    "par": "{who} is paralyzed",
    "slp": "{who} falls asleep",
    "frz": "{who} is frozen",
    "psn": "{who} is poisoned",
    "tox": "{who} is badly poisoned",
}
# By kind of line, or by kind and effect. An empty one says nothing.
_TEMPLATES = {
    "teampreview": "The players study each other's teams",
    "start": "{p1} and {p2} begin",
    "win": "{winner} wins",
    "tie": "The battle ends in a tie",
    "switch": "{player} sends in {newcomer}",
    "drag": "{newcomer} is pulled onto the field",
    "replace": "It was {newcomer} in disguise",
    "swap": "{who} trades places with its ally",
    "faint": "{who} faints",
    "move": "{who} uses {effect}",
    "cant": "{who} loses its move to {reason}",
    "detailschange": "{who} becomes {species}",
    "-formechange": "{who} becomes {species}",
    "-transform": "{who} turns into a copy of {other}",
    "-terastallize": "{who} Terastallizes to {effect}",
    "-mega": "{who} Mega Evolves",
    "-primal": "{who} returns to its primal form",
    "-burst": "{who} uses Ultra Burst",
    "-zpower": "{who} gathers its Z-Power",
    "-zbroken": "{who}'s guard stops only a part of the hit",
    "-cureteam": "{player}'s whole team is cured",
    "-clearpositiveboost": "{who} loses its raised stats",
    "-center": "The last two Pokémon move to the centre",
    "-start Dynamax": "{who} Dynamaxes",
    "-end Dynamax": "{who} returns to its usual size",
    "-crit": "{who} takes a critical hit",
    "-supereffective": "{who} is weak to it",
    "-resisted": "{who} resists it",
    "-immune": "{who} is immune",
    "-miss": "{who} misses",
    "-fail": "It fails",
    "-fail Unboost": "{who} keeps its stats",
    "-notarget": "There is no target",
    "-nothing": "It does nothing",
    "-ohko": "One hit is enough",
    "-hitcount": "Hits landed: {effect}",
    "-block": "{effect} shields {who}",
    "-prepare": "{who} gets ready for {effect}",
    "-mustrecharge": "{who} needs a turn to recharge",
    "-waiting": "{who} waits for {other}",
    "-combine": "The two moves join",
    "-curestatus": "{who} recovers from {reason}",
    "-setboost": "{who}'s {stat} goes to {stage}",
    "-swapboost": "{who} and {other} trade stat changes",
    "-copyboost": "{who} copies {other}'s stat changes",
    "-invertboost": "{who}'s stat changes are reversed",
    "-clearboost": "{who} loses its stat changes",
    "-clearnegativeboost": "{who}'s lowered stats return to normal",
    "-clearallboost": "Everyone's stat changes are wiped",
    "-fieldstart": "{first} takes hold of the field",
    "-fieldend": "{first} ends",
    "-fieldactivate": "{first} affects everyone",
    "-sidestart": "{player}'s side gets {effect}",
    "-sideend": "{effect} leaves {player}'s side",
    "-swapsideconditions": "The sides trade their conditions",
    "-item": "{who} holds {effect}",
    "-enditem": "{who}'s {effect} is used up",
    "-ability": "{who} has {effect}",
    "-endability": "{who}'s ability stops working",
    "-start": "{effect} starts on {who}",
    "-start Confusion": "{who} is confused",
    "-start Substitute": "{who} hides behind a Substitute",
    "-start Typechange": "{who}'s type changes to {third}",
    "-start Typeadd": "{who} gains the {third} type",
    "-start Disable": "{who}'s {third} is disabled",
    "-start Perish": "{who} faints in {count}",
    "-start Future Sight": "{who} sets up a later attack",
    "-start Doom Desire": "{who} sets up a later attack",
    "-end": "{effect} ends for {who}",
    "-end Substitute": "{who}'s Substitute breaks",
    "-end Future Sight": "Future Sight strikes {who}",
    "-end Doom Desire": "Doom Desire strikes {who}",
    "-end Illusion": "",
    "-singleturn": "{who} has {effect} for this turn",
    "-singleturn Protect": "{who} guards itself",
    "-singlemove": "{who} has {effect} until it next moves",
    "-activate": "{effect} takes effect for {who}",
    "-activate Protect": "{who}'s guard holds",
    "-activate Substitute": "{who}'s Substitute takes the hit",
    "-activate Confusion": "{who} is still confused",
    "-activate Struggle": "{who} has no move left to use",
    "-activate Trapped": "{who} is trapped",
    "-activate ": "",
}


def _name(line: ProtocolLine, index: int) -> str:
    return split_effect(line.field(index))[1]


def _cause(line: ProtocolLine) -> str:
    return split_effect(line.tag("from") or "")[1]


def _effect_label(line: ProtocolLine) -> tuple[str, str]:
    """A name and any count: `perish2` is Perish and 2."""
    name, count = found.groups() if (found := _COUNTED.fullmatch(_name(line, 1))) else (_name(line, 1), "")
    return _LABELS.get(name, name[:1].upper() + name[1:]), count if count.isdigit() else ""


def _total_hp(scene: Scene) -> float:
    return sum(seen.hp / seen.max_hp for team in scene.view.teams for seen in team.members[: team.count])


def _health_change(line: ProtocolLine, change: float) -> str:
    amount = f"{abs(change):.0f}%" if abs(change) >= 1 else "under 1%"
    return f"{{who}} {'regains' if change > 0 or line.kind == '-heal' else 'loses'} {amount} of its HP"


def _stage_change(line: ProtocolLine) -> str:
    rises = line.kind == "-boost"
    if not line.number(2):
        return f"{{who}}'s {{stat}} is at its {'highest' if rises else 'lowest'}"
    return f"{{who}}'s {{stat}} {'rises' if rises else 'drops'} by {line.number(2)}"


def _template(scene: Scene, line: ProtocolLine) -> str:
    match line.kind:
        case "-boost" | "-unboost":
            return _stage_change(line)
        case _ if line.tag("silent") is not None or line.tag("upkeep") is not None:
            return ""
        case "start" if len(scene.players) > 2:
            return "The four players begin"
        case "win" if SHAPE.is_multi:
            return "{winner} win"
        case "cant" if line.tag("of") is not None:
            return "{who}'s {reason} stops {third}"
        case "-status":
            return _AFFLICTIONS.get(line.field(1), "")
        case "-weather":
            return "The weather clears" if line.field(0) == "none" else "The weather turns to {weather}"
        case "-enditem" if line.tag("eat") is not None:
            return "{who} eats its {effect}"
        case "-enditem" if line.tag("weaken") is not None:
            return "The berry softens the hit"
        case "-enditem" if _cause(line):
            return "{who} loses its {effect}"
        case "-start" if line.field(1) == "typechange" and not line.field(2):
            return "{who}'s type changes"
        case "move" if not is_singles(scene.view) and line.tag("spread") is None and line.field(2) != line.field(0):
            return "{who} uses {effect} on {target}" if line.ident(2) else _TEMPLATES["move"]
    return _TEMPLATES.get(f"{line.kind} {_effect_label(line)[0]}", _TEMPLATES.get(line.kind, ""))


def _named(text: str) -> Part:
    return (who.name, who.side) if (who := parse_ident(text)) else text


def _blanks(scene: Scene, line: ProtocolLine) -> dict[str, Part]:
    subject, species = line.ident(0), line.field(1).partition(", ")[0]
    side, nickname = (subject.side, subject.name) if subject else (0, "")
    players = [(name, index) for index, name in enumerate(scene.players)]
    winner = "|".join(line.fields[:1])
    effect, count = _effect_label(line)
    return {
        "who": _named(line.field(0)),
        "other": _named(line.field(1)),
        "target": _named(line.field(2)),
        "newcomer": (species if species.startswith(nickname) else f"{nickname} ({species})", side),
        "player": players[side],
        "p1": players[0],
        "p2": players[1],
        "winner": next((player for player in players if player[0] == winner), winner),
        "species": species,
        "first": _name(line, 0),
        "effect": effect,
        "count": count,
        "third": line.field(2),
        "reason": _CAUSES.get(line.field(1), _name(line, 1)),
        "stat": _STATS.get(line.field(1), line.field(1)),
        "stage": f"{line.number(2):+}",
        "weather": weather_name(scene),
    }


def apply_and_tell(scene: Scene, line: ProtocolLine) -> Sentence:
    """Empty for a line that is not worth telling."""
    before = _total_hp(scene) if line.kind in _HEALTH_LINES and line.ident(0) else None
    if not scene.apply(line) and before is not None:
        return []
    template = (
        _template(scene, line) if before is None else _health_change(line, round(100 * (_total_hp(scene) - before), 6))
    )
    if not template:
        return []
    blanks = _blanks(scene, line)
    parts = [part for text, key, _, _ in Formatter().parse(template) for part in (text, blanks.get(key or "", ""))]
    cause = _cause(line)
    cause = _CAUSES.get(cause, cause if cause[:1].isupper() else NAMES[MOVE_IDS.get(to_id(cause), 0)] or cause)
    return [*filter(None, parts), f" ({cause})." if cause else "."]
