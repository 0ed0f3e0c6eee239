"""A battle as the data that its page shows.

A *beat* is one press of the arrow key: a switch, a move with all that follows from it, or the end of a turn. It lists
only what it changed, by key: `field`, a side's number, or a side's and a member's.
"""

from typing import Any

from vecbattle.replay.events import Event, event_in
from vecbattle.replay.logs import BattleLog
from vecbattle.replay.roster import list_teams
from vecbattle.replay.scene import Scene
from vecbattle.replay.words import Sentence, sentence_for

# A line with no kind parts the actions from the end of the turn.
_OPENERS = ("", "turn", "start", "switch", "drag", "move", "cant", "-terastallize", "win", "tie")
_MEMBER_LIMIT = 48  # a side's; Custom Game allows 24


def _snapshot(scene: Scene) -> dict[str, Any]:
    state: dict[str, Any] = {"field": [*filter(None, [scene.weather]), *scene.field]}
    for side, team in enumerate(scene.teams):
        if len(team.members) > _MEMBER_LIMIT:
            raise ValueError(f"the log gives p{side + 1} more than {_MEMBER_LIMIT} Pokémon")
        state[f"{side}"] = {"size": team.size, "count": len(team.members), "conditions": team.conditions}
        for index, member in enumerate(team.members):
            state[f"{side}.{index}"] = vars(member) | {"types": member.types}
    return state


class _Teller:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._shown = scene, dict[str, Any]()
        self._sentences: list[Sentence] = []
        self._is_upkeep = False
        self.beats: list[dict[str, Any]] = []

    def tell(self, event: Event) -> None:
        is_lead = event.kind == "switch" and not self._scene.turn
        if event.kind in _OPENERS and self._sentences and not is_lead:
            self.end_beat()
        if event.kind in _OPENERS:
            self._is_upkeep = not event.kind and self._scene.turn > 0
        if sentence := sentence_for(self._scene, event):
            if self._is_upkeep and not self._sentences:
                self._sentences.append(["The turn ends."])
            self._sentences.append(sentence)
        self._scene.apply(event)

    def end_beat(self) -> None:
        state = _snapshot(self._scene)
        changes = {key: value for key, value in state.items() if self._shown.get(key) != value}
        shares = [round(100 * team.share, 1) for team in self._scene.teams]
        self.beats.append({"turn": self._scene.turn, "words": self._sentences, "changes": changes, "hp": shares})
        self._shown, self._sentences = state, []


def story_of(log: BattleLog) -> dict[str, Any]:
    scene = Scene()
    list_teams(scene.teams, log.requests)
    teller = _Teller(scene)
    for line in log.lines:
        teller.tell(event_in(line))
    teller.end_beat()
    if len(teller.beats) > 1 and not teller.beats[-1]["words"] and not teller.beats[-1]["changes"]:
        teller.beats.pop()
    players = [team.player for team in scene.teams]
    return {"format": scene.title, "players": players, "slots": scene.slots, "beats": teller.beats}
