"""A battle in words, for the player p1. Of the foe it reads only the lines that this player was sent."""

from collections.abc import Iterator
from typing import Any

from vecbattle import dex
from vecbattle.actions.numbering import is_move, move_slot_of
from vecbattle.dex.ids import NAMES, TYPE_NAMES
from vecbattle.dex.variants import MECHANICS, active_mod
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import party
from vecbattle.protocol.reading_lines import split_line
from vecbattle.replay.cards import snapshot
from vecbattle.replay.scene import Scene
from vecbattle.replay.words import Part, apply_and_tell
from vecbattle.search.text import slot_text


def _listed(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)


def _on_field(card: dict[str, Any]) -> str:
    stages = (f"{stage:+} {stat}" for stat, stage in card["boosts"].items())
    return _listed("/".join(card["types"]), card["tera"] and f"Tera {card['tera']}", *stages, *card["effects"])


def _line(slot: int | None, name: str, *parts: str) -> str:
    return f"  {' ' if slot is None else slot + 1} {name}: {'; '.join(filter(None, parts))}"


class Screen:
    """Its methods run with the battle's variant in use."""

    def __init__(self) -> None:
        self._scene, self._told = Scene(), 0

    def news(self, log: str) -> Iterator[str]:
        """A sentence for each event since the last call."""
        lines = log.split("\n")
        for line in map(split_line, lines[self._told :]):
            if sentence := apply_and_tell(self._scene, line):
                yield "".join(self._worded(part, line.kind) for part in sentence)
        self._told = len(lines)

    def _worded(self, part: Part, kind: str) -> str:
        if isinstance(part, str):
            return part
        name, side = part
        return f"Foe {name}" if side and kind != "switch" and name not in self._scene.players else name

    def position(self, battle: Battle) -> Iterator[str]:
        state, turn = snapshot(self._scene), self._scene.view.turn
        yield ""
        yield f"== {_listed(f'Turn {turn}' if turn else 'Team preview', *state['field'])} =="
        for side in (1, 0):
            facts = state[f"{side}"]
            cards = [state[f"{side}.{index}"] for index in range(facts["count"])]
            layers = (name + f" x{count}" * (count > 1) for name, count in facts["conditions"].items())
            unseen = side and facts["size"] > len(cards) and f"{facts['size'] - len(cards)} not yet seen"
            yield _listed("Foe" if side else "You", unseen, *layers)
            if side:
                yield from map(self._foe, cards)
            else:
                standing = {card["slot"]: card for card in cards}
                yield from (self._own(mon, standing, turn) for mon in party(battle, battle.sides[0]))

    def _foe(self, card: dict[str, Any]) -> str:
        name = card["forme"] or card["species"]
        if not card["hp"]:
            return _line(None, name, "fainted")
        health = _listed(f"{max(1, round(100 * card['hp'] / card['max_hp']))}% HP", card["status"])
        held = _listed(card["ability"], not card["item_gone"] and card["item"])
        here = "" if card["slot"] is None else _on_field(card)
        return _line(card["slot"], name, health, here, held, _listed(*card["moves"]))

    def _own(self, mon: Mon, standing: dict[int | None, dict[str, Any]], turn: int) -> str:
        name, slot = NAMES[mon.shown_species], mon.position if mon.is_active and turn else None
        if not mon.hp:
            return _line(None, name, "fainted")
        health = _listed(f"{mon.hp}/{mon.max_hp} HP", NAMES[mon.status])
        tera = MECHANICS.terastal and not mon.terastallized and f"Tera type {TYPE_NAMES[mon.tera_type]}"
        held = _listed(MECHANICS.has_abilities and NAMES[mon.ability], NAMES[mon.item], tera)
        if slot is not None and slot in standing:
            return _line(slot, name, health, _on_field(standing[slot]), held)
        return _line(None, name, health, held, _listed(*(NAMES[each.move] for each in mon.moves)))


def option_text(battle: Battle, slot: int, action: int) -> str:
    side = battle.sides[0]
    text, request = slot_text(battle, side, slot, action), side.request.slots[slot]
    if not is_move(battle, action) or request.locked or request.struggling:
        return text
    known = battle.mons[side.party[slot] - 1].moves[move_slot_of(battle, action)]
    move = dex.move(NAMES[known.move], gen=active_mod())
    power = f"{move.category.lower()} {move.base_power or ''}".strip()
    return f"{text} ({_listed(move.type, power, f'{known.pp}/{known.max_pp} PP')})"
