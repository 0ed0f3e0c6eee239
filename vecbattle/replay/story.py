"""A battle as the data that its page shows.

A *beat* is one press of the arrow key: a switch, a move with all that follows from it, or the end of a turn. It lists
only the parts of the snapshot that it changed.
"""

from typing import Any

from vecbattle.dex.shapes import DOUBLES, SHAPES, SINGLES_OR_DOUBLES
from vecbattle.dex.variants import MODS, SHAPE, variant_for
from vecbattle.jit import using
from vecbattle.protocol.logs import BattleLog
from vecbattle.protocol.reading_lines import ProtocolLine, split_line
from vecbattle.replay.cards import hp_share, snapshot
from vecbattle.replay.scene import Scene
from vecbattle.replay.words import Sentence, apply_and_tell

# A line with no kind parts the actions from the end of the turn.
_OPENERS = ("", "turn", "start", "switch", "drag", "move", "cant", "-terastallize", "win", "tie")


class _Teller:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._shown = scene, dict[str, Any]()
        self._sentences: list[Sentence] = []
        self._is_upkeep = False
        self.beats: list[dict[str, Any]] = []

    def tell(self, line: ProtocolLine) -> None:
        is_lead = line.kind == "switch" and not self._scene.view.turn
        if line.kind in _OPENERS and self._sentences and not is_lead:
            self.end_beat()
        if line.kind in _OPENERS:
            self._is_upkeep = not line.kind and self._scene.view.turn > 0
        if sentence := apply_and_tell(self._scene, line):
            if self._is_upkeep and not self._sentences:
                self._sentences.append(["The turn ends."])
            self._sentences.append(sentence)

    def end_beat(self) -> None:
        state = snapshot(self._scene)
        changes = {key: value for key, value in state.items() if self._shown.get(key) != value}
        shares = [round(100 * hp_share(team), 1) for team in self._scene.view.teams]
        self.beats.append({"turn": self._scene.view.turn, "words": self._sentences, "changes": changes, "hp": shares})
        self._shown, self._sentences = state, []


def _mod_of(headers: dict[str, str]) -> str:
    """A log with no `|gen|` line, or from a generation to come, is read as Gen 9's."""
    mod = "champions" if "Champions]" in headers.get("tier", "") else f"gen{headers.get('gen')}"
    return mod if mod in MODS else "gen9"


def story_of(log: BattleLog) -> dict[str, Any]:
    lines = (split_line(line) for line in log.lines if line.startswith(("|gen|", "|tier|", "|gametype|")))
    headers = {line.kind: line.field(0) for line in lines}
    shape = SHAPES.get(headers.get("gametype", ""), DOUBLES)
    with using(variant_for(_mod_of(headers), shape if shape.is_wide else SINGLES_OR_DOUBLES)):
        return _story_in_generation(log)


def _story_in_generation(log: BattleLog) -> dict[str, Any]:
    scene = Scene(log.requests)
    teller = _Teller(scene)
    for line in log.lines:
        teller.tell(split_line(line))
    teller.end_beat()
    if len(teller.beats) > 1 and not teller.beats[-1]["words"] and not teller.beats[-1]["changes"]:
        teller.beats.pop()
    story = {"format": scene.title, "players": scene.players, "slots": scene.view.slots, "beats": teller.beats}
    return story | {"teams": [[0, 2], [1, 3]] if SHAPE.is_multi else [[side] for side in range(SHAPE.sides)]}
