"""How each side stands, as one player knows it: what shaped rewards are made of."""

from vecbattle.engine.state.battle import Battle, Side, side_at
from vecbattle.engine.state.groups import party
from vecbattle.jit import F32, U8, Struct, compiled, inlined
from vecbattle.tracking.state import SideFacts, Views


class Standing(Struct):
    hp: F32  # the sum of its Pokémon's fractions; those not seen yet count as whole
    size: U8
    fainted: U8
    statused: U8


@inlined
def own_standing(battle: Battle, side: Side, standing: Standing) -> None:
    hp, fainted, statused = 0.0, 0, 0
    for mon in party(battle, side):
        hp += mon.hp / mon.max_hp
        fainted += int(mon.hp == 0)
        statused += int(mon.hp != 0) & int(mon.status != 0)
    standing.hp, standing.size, standing.fainted, standing.statused = hp, side.size, fainted, statused


@inlined
def seen_standing(team: SideFacts, standing: Standing) -> None:
    lost, statused = 0, 0
    for index in range(len(team.members)):
        lost += (100 - team.members[index].percent) * int(index < team.count)
        statused += int(team.members[index].status != 0) & int(index < team.count)
    standing.hp = max(0, 100 * team.size - lost) * 0.01
    standing.size, standing.fainted, standing.statused = team.size, team.fainted, statused


@compiled
def find_standing(views: Views, battle: Battle, player: int, side: int, standing: Standing) -> None:
    if side == player:
        own_standing(battle, side_at(battle, side), standing)
    else:
        seen_standing(views.public.teams[side], standing)
