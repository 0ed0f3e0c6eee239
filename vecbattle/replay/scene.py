"""The state of a battle, as far as its log tells."""

import re

from vecbattle.replay.events import Event, details_in, health_in, name_in
from vecbattle.replay.roster import Member, Team

WEATHERS = {
    "SunnyDay": "Sun",
    "RainDance": "Rain",
    "Snowscape": "Snow",
    "DesolateLand": "Desolate Land",
    "PrimordialSea": "Primordial Sea",
    "DeltaStream": "Delta Stream",
}
_LABELS = {"perish": "Perish", "fallen": "Fallen", "quarkdrive": "Quark Drive", "throatchop": "Throat Chop"}
_COUNTED = re.compile(r"(perish|stockpile|fallen|protosynthesis|quarkdrive)(.*)")
_NOT_LASTING = ("Future Sight", "Doom Desire", "Mimic")
_NOT_OWN_MOVES = ("Struggle", "recharge")
_STAGE_LIMIT = 6


def effect_label(effect: str) -> tuple[str, str]:
    """A name and any count: `perish2` is Perish and 2."""
    name, count = found.groups() if (found := _COUNTED.fullmatch(effect)) else (effect, "")
    return _LABELS.get(name, name[:1].upper() + name[1:]), count if count.isdigit() else ""


def _without(effects: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(effect for effect in effects if effect.rstrip(" 0123456789") != name)


def _set_stages(member: Member, stages: dict[str, int]) -> None:
    merged = (member.boosts | stages).items()
    member.boosts = {stat: max(-_STAGE_LIMIT, min(_STAGE_LIMIT, stage)) for stat, stage in merged if stage}


class Scene:
    def __init__(self) -> None:
        self.teams = [Team(0), Team(1)]
        self.title, self.turn, self.slots = "", 0, 1
        self.weather = ""
        self.field: tuple[str, ...] = ()

    def member(self, text: str, fainted: bool = False) -> Member | None:
        name = name_in(text)
        return name and self.teams[name.side].find(name, fainted)

    def apply(self, event: Event) -> None:
        name = name_in(event.field(0))
        if name is None:
            self._about_field(event)
        elif event.kind in ("switch", "drag") and name.slot is not None:
            self._send_in(event)
        elif event.kind in ("player", "teamsize", "poke", "showteam", "-sidestart", "-sideend", "replace", "swap"):
            self._about_team(self.teams[name.side], event)
        elif member := self.member(event.field(0), fainted=event.kind == "-heal"):
            self._about_member(member, event)
        self._note_cause(event)

    def _send_in(self, event: Event) -> None:
        if not (name := name_in(event.field(0))):
            return
        team, leaving = self.teams[name.side], self.teams[name.side].in_slot(name.slot)
        boosts, effects = (leaving.boosts, leaving.effects) if leaving else ({}, ())
        member = team.send_in(name, details_in(event.field(1)), health_in(event.field(2)))
        self.slots = max(self.slots, (name.slot or 0) + 1)
        if event.cause == "Baton Pass":
            member.boosts, member.effects = boosts, effects
        elif event.cause == "Shed Tail":
            member.effects = ("Substitute",)

    def _about_field(self, event: Event) -> None:
        match event.kind:
            case "turn":
                self.turn = event.number(0)
            case "tier":
                self.title = event.field(0)
            case "-weather":
                self.weather = WEATHERS.get(event.field(0), event.field(0)) if event.field(0) != "none" else ""
            case "-fieldstart":
                replaced = " Terrain" if event.effect(0).endswith(" Terrain") else event.effect(0)
                self.field = (*(each for each in self.field if not each.endswith(replaced)), event.effect(0))
            case "-fieldend":
                self.field = _without(self.field, event.effect(0))
            case "-swapsideconditions":
                first, second = self.teams
                first.conditions, second.conditions = second.conditions, first.conditions
            case "-clearallboost":
                for member in (*self.teams[0].members, *self.teams[1].members):
                    member.boosts = {}

    def _about_team(self, team: Team, event: Event) -> None:
        condition, name = event.effect(1), name_in(event.field(0))
        match event.kind:
            case "player":
                team.player = event.field(1) or team.player
            case "teamsize":
                team.size = max(1, min(event.number(1), 24))
            case "poke":
                team.preview(details_in(event.field(1)))
            case "showteam":
                team.show_sheet("|".join(event.fields[1:]))
            case "-sidestart":
                team.conditions = team.conditions | {condition: team.conditions.get(condition, 0) + 1}
            case "-sideend":
                team.conditions = {each: layers for each, layers in team.conditions.items() if each != condition}
            case "replace" if name:
                team.unmask(name, details_in(event.field(1)))
            case "swap" if name and (mover := team.in_slot(name.slot)):
                if other := team.in_slot(event.number(1)):
                    other.slot = mover.slot
                mover.slot = event.number(1)

    def _about_member(self, member: Member, event: Event) -> None:
        match event.kind:
            case "-damage" | "-heal" | "-sethp":
                member.take_health(health_in(event.field(1)))
            case "faint":
                member.hp, member.status, member.tera = 0, "", ""
                member.forget_stay()
            case "-status" | "-curestatus":
                member.status = event.field(1) if event.kind == "-status" else ""
            case "move" if "from" not in event.tags and not member.transformed:
                if event.field(1) not in (*member.moves, *_NOT_OWN_MOVES):
                    member.moves = (*member.moves, event.field(1))
            case "-item" | "-enditem":
                member.item, member.item_gone = event.field(1), event.kind == "-enditem"
            case "-ability" if "from" not in event.tags:
                member.ability = member.ability or event.field(1)
            case "-terastallize":
                member.tera = event.field(1)
            case "detailschange":
                member.take_details(details_in(event.field(1)))
            case "-formechange":
                member.forme, member.changed_types = event.field(1), ()
            case "-transform" if model := self.member(event.field(1)):
                member.forme, member.transformed = model.forme or model.species, True
                member.boosts, member.changed_types = model.boosts, model.changed_types
            case "-start" | "-end":
                self._about_effect(member, event)
            case _:
                self._about_stages(member, event)

    def _about_effect(self, member: Member, event: Event) -> None:
        name, count = effect_label(event.effect(1))
        if event.effect(1) == "typechange":
            model = self.member(event.tags.get("of", "")) if not event.field(2) else None
            member.changed_types = model.types if model else tuple(filter(None, event.field(2).split("/")))
        elif event.effect(1) == "typeadd":
            member.changed_types = (*member.types, event.field(2))
        elif name not in _NOT_LASTING:
            member.effects = _without(member.effects, name) + (f"{name} {count}".strip(),) * (event.kind == "-start")

    def _about_stages(self, member: Member, event: Event) -> None:
        stat, other = event.field(1), self.member(event.field(1))
        match event.kind:
            case "-boost" | "-unboost":
                change = event.number(2) if event.kind == "-boost" else -event.number(2)
                _set_stages(member, {stat: member.boosts.get(stat, 0) + change})
            case "-setboost":
                _set_stages(member, {stat: event.number(2)})
            case "-clearboost":
                member.boosts = {}
            case "-clearnegativeboost":
                member.boosts = {stat: stage for stat, stage in member.boosts.items() if stage > 0}
            case "-invertboost":
                member.boosts = {stat: -stage for stat, stage in member.boosts.items()}
            case "-copyboost" if other:
                member.boosts = other.boosts
            case "-swapboost" if other:
                stats = event.field(2).split(", ") if event.field(2) else [*member.boosts, *other.boosts]
                given = {stat: member.boosts.get(stat, 0) for stat in stats}
                _set_stages(member, {stat: other.boosts.get(stat, 0) for stat in stats})
                _set_stages(other, given)

    def _note_cause(self, event: Event) -> None:
        """An ability or an item is `[of]` its holder, except where `[of]` names who set it off."""
        activated = event.kind == "-activate"
        kind, _, name = (event.field(1) if activated else event.tags.get("from", "")).partition(": ")
        is_own = activated or (event.kind in ("-heal", "-ability", "-item") and name not in ("Hospitality", "Frisk"))
        holder = (None if is_own else self.member(event.tags.get("of", ""))) or self.member(event.field(0))
        if holder and "silent" not in event.tags:
            holder.ability = holder.ability or (name if kind == "ability" else "")
            holder.item = holder.item or (name if kind == "item" else "")
