"""A battle's true state in a few lines, for people."""

from vecbattle.batch.checks import PLAYERS
from vecbattle.dex.ids import NAMES, SHOWDOWN_IDS, STAT_IDS, TYPE_NAMES
from vecbattle.engine.state.battle import Battle, ConditionList, Mon, Winner, is_over
from vecbattle.engine.state.groups import party
from vecbattle.engine.state.queries import each_condition


def _name(effect: int) -> str:
    return NAMES[effect] or SHOWDOWN_IDS[effect]


def _conditions(battle: Battle, *lists: ConditionList) -> str:
    names = [_name(battle.conditions[place].effect) for each in lists for place in each_condition(battle, each)]
    return f" ({', '.join(names)})" if names else ""


def _health(mon: Mon) -> str:
    if not mon.hp:
        return f"{_name(mon.species)} fainted"
    return f"{_name(mon.species)} {mon.hp}/{mon.max_hp}" + f" {SHOWDOWN_IDS[mon.status]}" * (mon.status != 0)


def _active(mon: Mon) -> str:
    tera = [f"Tera {TYPE_NAMES[mon.terastallized]}"] if mon.terastallized else []
    boosts = [f"{stage:+} {stat}" for stat, stage in zip(STAT_IDS, mon.boosts, strict=True) if stage]
    moves = " / ".join(_name(slot.move) for slot in mon.moves if slot.move)
    return f"{', '.join([_health(mon), *tera, *boosts])}: {moves}"


def describe(battle: Battle) -> str:
    heading = f"Turn {battle.turn}" if battle.turn else "Team preview"
    if is_over(battle):
        heading += ": a tie" if battle.winner == Winner.TIE else f": {PLAYERS[battle.winner]} has won"
    lines = [heading + _conditions(battle, battle.weather_list, battle.terrain_list, battle.field_conditions)]
    for name, side in zip(PLAYERS, battle.sides, strict=True):
        team, active = list(party(battle, side)), list(side.active)
        lines.append(name + _conditions(battle, side.conditions))
        lines += [f"  {_active(mon)}" for mon in team if mon.id in active]
        if bench := [_health(mon) for mon in team if mon.id not in active]:
            lines.append(f"  bench: {', '.join(bench)}")
    return "\n".join(lines)
