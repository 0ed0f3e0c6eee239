"""What the rest of the engine, and the effects, ask about Dynamax and about moves that a gimmick powered.

A *powered* move is one that Z-Power or Dynamax made out of a *base move*. A status move keeps its id under Z-Power.
"""

from vecbattle.dex.ids import Cond
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Side
from vecbattle.engine.state.queries import has_volatile, volatile
from vecbattle.jit import inlined


@inlined
def has_spent(side: Side, gimmick: int) -> bool:
    return side.gimmicks_spent >> gimmick & 1 != 0


@inlined
def spend(side: Side, gimmick: int) -> None:
    side.gimmicks_spent |= 1 << gimmick


@inlined
def is_dynamaxed(battle: Battle, mon: Mon) -> bool:
    return MECHANICS.dynamax and has_volatile(battle, mon, Cond.DYNAMAX)


@inlined
def set_base_max_hp(state: EffectState, max_hp: int) -> None:
    state.count = max_hp


@inlined
def set_hp_before_dynamax(mon: Mon, max_hp: int) -> None:
    """One that faints while Dynamaxed keeps its raised maximum HP, which shows if it is revived. 0 forgets that.

    The figure is kept in a field that a generation without Terastallization leaves free.
    """
    if MECHANICS.dynamax:
        mon.stellar_spent = max_hp


@inlined
def base_max_hp(battle: Battle, mon: Mon) -> int:
    """Without Dynamax. Most shares of the maximum HP that effects take or give are shares of this."""
    if is_dynamaxed(battle, mon):
        return volatile(battle, mon, Cond.DYNAMAX).count
    return mon.stellar_spent if MECHANICS.dynamax and mon.stellar_spent else mon.max_hp


@inlined
def undynamaxed(battle: Battle, mon: Mon, hp: int) -> int:
    """An amount of the Pokémon's HP, as it would be without Dynamax."""
    return (hp * base_max_hp(battle, mon) + mon.max_hp - 1) // mon.max_hp if is_dynamaxed(battle, mon) else hp


@inlined
def is_powered(move: MoveData) -> bool:
    return move.base_move != 0


@inlined
def is_gimmick_move(move: int, base_move: int) -> bool:
    """Of a move that was used: it was powered, or is a Z-Move or Max Move that a Custom Game's set holds."""
    return base_move != 0 or DEX.moves[move].is_z or DEX.moves[move].is_max


@inlined
def move_drawn_on(move: int, base_move: int) -> int:
    """The move that Spite, Encore and Copycat see behind one that was used. A Z-Move leaves none."""
    if DEX.moves[move].is_max:
        return base_move or move
    return 0 if base_move or DEX.moves[move].is_z else move


@inlined
def last_was_gimmick_move(mon: Mon) -> bool:
    return is_gimmick_move(mon.last_move, mon.last_base_move)


@inlined
def last_drawn_on(mon: Mon) -> int:
    return move_drawn_on(mon.last_move, mon.last_base_move)
