"""Events in plain words. A sentence is a list of parts, so that a name is never read as anything but text."""

from string import Formatter

from vecbattle.replay.events import Event, details_in, health_in, known_name, name_in
from vecbattle.replay.scene import WEATHERS, Scene, effect_label

Part = str | tuple[str, int]  # a name comes with its side
Sentence = list[Part]

_STATS = {
    "atk": "Attack",
    "def": "Defense",
    "spa": "Sp. Atk",
    "spd": "Sp. Def",
    "spe": "Speed",
}
_STATUSES = {"brn": "burn", "par": "paralysis", "slp": "sleep", "frz": "freeze", "psn": "poison", "tox": "bad poison"}
_CAUSES = _STATUSES | {
    "Recoil": "recoil",
    "drain": "draining",
    "flinch": "flinching",
    "recharge": "recharging",
    "nopp": "no PP",
    "lockedmove": "",
    "stealeat": "eaten",
}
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


def _health_change(scene: Scene, event: Event) -> str:
    member, health = scene.member(event.field(0), fainted=event.kind == "-heal"), health_in(event.field(1))
    if not member or not health:
        return ""
    change = 100 * (health.hp / (health.max_hp or member.max_hp) - member.share)
    amount = f"{abs(change):.0f}%" if abs(change) >= 1 else "under 1%"
    return f"{{who}} {'regains' if change > 0 or event.kind == '-heal' else 'loses'} {amount} of its HP"


def _stage_change(event: Event) -> str:
    rises = event.kind == "-boost"
    if not event.number(2):
        return f"{{who}}'s {{stat}} is at its {'highest' if rises else 'lowest'}"
    return f"{{who}}'s {{stat}} {'rises' if rises else 'drops'} by {event.number(2)}"


def _template(scene: Scene, event: Event) -> str:
    match event.kind:
        case "-damage" | "-heal" | "-sethp":
            return _health_change(scene, event)
        case "-boost" | "-unboost":
            return _stage_change(event)
        case _ if "silent" in event.tags or "upkeep" in event.tags:
            return ""
        case "cant" if "of" in event.tags:
            return "{who}'s {reason} stops {third}"
        case "-status":
            return _AFFLICTIONS.get(event.field(1), "")
        case "-weather":
            return "The weather clears" if event.field(0) == "none" else "The weather turns to {weather}"
        case "-enditem" if "eat" in event.tags:
            return "{who} eats its {effect}"
        case "-enditem" if "weaken" in event.tags:
            return "The berry softens the hit"
        case "-enditem" if event.cause:
            return "{who} loses its {effect}"
        case "-start" if event.field(1) == "typechange" and not event.field(2):
            return "{who}'s type changes"
        case "move" if scene.slots > 1 and "spread" not in event.tags and event.field(2) != event.field(0):
            return "{who} uses {effect} on {target}" if scene.member(event.field(2)) else _TEMPLATES["move"]
    return _TEMPLATES.get(f"{event.kind} {effect_label(event.effect(1))[0]}", _TEMPLATES.get(event.kind, ""))


def _named(text: str) -> Part:
    return (name.text, name.side) if (name := name_in(text)) else text


def _blanks(scene: Scene, event: Event) -> dict[str, Part]:
    subject, species = name_in(event.field(0)), details_in(event.field(1)).species
    side, nickname = (subject.side, subject.text) if subject else (0, "")
    players = [(team.player, index) for index, team in enumerate(scene.teams)]
    effect, count = effect_label(event.effect(1))
    return {
        "who": _named(event.field(0)),
        "other": _named(event.field(1)),
        "target": _named(event.field(2)),
        "newcomer": (species if species.startswith(nickname) else f"{nickname} ({species})", side),
        "player": players[side],
        "p1": players[0],
        "p2": players[1],
        "winner": next((player for player in players if player[0] == event.field(0)), event.field(0)),
        "species": species,
        "first": event.effect(0),
        "effect": effect,
        "count": count,
        "third": event.field(2),
        "reason": _CAUSES.get(event.field(1), event.effect(1)),
        "stat": _STATS.get(event.field(1), event.field(1)),
        "stage": f"{event.number(2):+}",
        "weather": WEATHERS.get(event.field(0), event.field(0)),
    }


def sentence_for(scene: Scene, event: Event) -> Sentence:
    """Empty for a line that is not worth telling. The scene is as it was before the event."""
    if not (template := _template(scene, event)):
        return []
    blanks = _blanks(scene, event)
    parts = [part for text, key, _, _ in Formatter().parse(template) for part in (text, blanks.get(key or "", ""))]
    cause = _CAUSES.get(event.cause, event.cause if event.cause[:1].isupper() else known_name("moves", event.cause))
    return [*filter(None, parts), f" ({cause})." if cause else "."]
