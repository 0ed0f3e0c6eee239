"""A battle's true state for people, as a few lines of text or as a picture."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.checks import ALL_PLAYERS
from vecbattle.dex.ids import NAMES, SHOWDOWN_IDS, STAT_IDS, TYPE_NAMES
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, ConditionList, Mon, Winner, is_over, winning_side
from vecbattle.engine.state.groups import each_side, party, side_conditions
from vecbattle.engine.state.queries import each_condition

_WIDTH, _HEIGHT = 640, 320  # multiples of 16, as video codecs want
_MARGIN, _LINE, _BAR_WIDTH = 8, 20, 96


def _name(effect: int) -> str:
    return NAMES[effect] or SHOWDOWN_IDS[effect]


def _conditions(battle: Battle, *lists: ConditionList) -> str:
    names = [_name(battle.conditions[place].effect) for each in lists for place in each_condition(battle, each)]
    return f" ({', '.join(names)})" if names else ""


def _health(mon: Mon) -> str:
    if not mon.hp:
        return f"{_name(mon.species)} fainted"
    return f"{_name(mon.species)} {mon.hp}/{mon.max_hp}" + f" {SHOWDOWN_IDS[mon.status]}" * (mon.status != 0)


def _changes(mon: Mon) -> list[str]:
    tera = [f"Tera {TYPE_NAMES[mon.terastallized]}"] if mon.terastallized else []
    return tera + [f"{stage:+} {stat}" for stat, stage in zip(STAT_IDS, mon.boosts, strict=True) if stage]


def _heading(battle: Battle) -> str:
    heading = f"Turn {battle.turn}" if battle.turn else "Team preview"
    if is_over(battle):
        heading += ": a tie" if battle.winner == Winner.TIE else f": {ALL_PLAYERS[winning_side(battle.winner)]} has won"
    return heading + _conditions(battle, battle.weather_list, battle.terrain_list, battle.field_conditions)


def _sides(battle: Battle) -> Iterator[tuple[str, list[Mon], list[Mon]]]:
    """Each side's heading, active Pokémon and bench."""
    for name, side in zip(ALL_PLAYERS, each_side(battle), strict=False):
        team, active = list(party(battle, side)), list(side.active)
        bench = [mon for mon in team if mon.id not in active]
        heading = name + _conditions(battle, side_conditions(battle, side))
        yield heading, [mon for mon in team if mon.id in active], bench


def describe(battle: Battle) -> str:
    lines = [_heading(battle)]
    for heading, active, bench in _sides(battle):
        lines.append(heading)
        for mon in active:
            moves = " / ".join(_name(slot.move) for slot in mon.moves if slot.move)
            lines.append(f"  {', '.join([_health(mon), *_changes(mon)])}: {moves}")
        if bench:
            lines.append(f"  bench: {', '.join(map(_health, bench))}")
    return "\n".join(lines)


@cache
def _font() -> Any:
    from PIL import ImageFont

    return ImageFont.load_default(13)


def draw(battle: Battle) -> NDArray[np.uint8]:
    """An RGB picture with a line and an HP bar for each Pokémon. The bench is grey."""
    from PIL import Image, ImageDraw  # here, so that training does not wait for it

    image = Image.new("RGB", (_WIDTH, _HEIGHT * SHAPE.sides // 2), "white")
    pen, top = ImageDraw.Draw(image), _MARGIN
    pen.text((_MARGIN, top), _heading(battle), "black", _font())
    for heading, active, bench in _sides(battle):
        pen.text((_MARGIN, top := top + _LINE), heading, "navy", _font())
        for mon in active + bench:
            top, share = top + _LINE, mon.hp / mon.max_hp
            colour = "green" if share > 0.5 else "orange" if share > 0.2 else "red"
            pen.rectangle((_MARGIN, top + 3, _MARGIN + _BAR_WIDTH, top + 13), "gainsboro")
            if mon.hp:
                pen.rectangle((_MARGIN, top + 3, _MARGIN + _BAR_WIDTH * share, top + 13), colour)
            label = ", ".join([_health(mon), *_changes(mon)])
            pen.text((2 * _MARGIN + _BAR_WIDTH, top), label, "black" if mon in active else "gray", _font())
    return np.array(image)
