"""Turns a move in use into its Z-Move or Max Move."""

from vecbattle.dex.events import Event
from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import Move, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.gimmicks.dynamax import max_move_of
from vecbattle.engine.gimmicks.z_moves import z_move_for, z_move_of
from vecbattle.engine.pokemon.abilities import break_illusion
from vecbattle.engine.state.battle import Battle, Gimmick, Mon
from vecbattle.engine.state.gimmicks import spend
from vecbattle.engine.state.groups import side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.records import Line
from vecbattle.jit import compiled, copy, inlined

_OF_FIXED_POWER = (Move.G_MAX_DRUM_SOLO, Move.G_MAX_FIREBALL, Move.G_MAX_HYDROSNIPE)


@inlined
def powers_move(gimmick: int) -> bool:
    return gimmick in (Gimmick.Z_MOVE, Gimmick.DYNAMAX)


@compiled(cold=True)
def powered_id(mon: Mon, move: int, gimmick: int) -> int:
    """As far as it is known before the move is used."""
    return (z_move_of(mon, move) if gimmick == Gimmick.Z_MOVE else max_move_of(mon, DEX.moves[move])) or move


@compiled(cold=True)
def power_up(move: MoveData, user: Mon, gimmick: int) -> None:
    base, category, place = move.id, move.category, move.place
    powered = z_move_for(move, user) if gimmick == Gimmick.Z_MOVE else max_move_of(user, move)
    if powered == Move.STRUGGLE:
        return
    copy(move, DEX.moves[powered])
    move.base_move, move.place, move.is_z = base, place, gimmick == Gimmick.Z_MOVE
    if category == Category.STATUS or powered == GIMMICKS.crystals[user.item].z_move:
        return
    move.category = category
    if powered not in _OF_FIXED_POWER:
        move.power = GIMMICKS.moves[base].z_power if move.is_z else GIMMICKS.moves[base].max_power


@compiled(cold=True)
def unleash(battle: Battle, planned: MoveData, move: MoveData, user: Mon, target: Mon) -> None:
    """Once the user gets to make the `planned` move, a fresh copy of the base move settles its type and is powered."""
    if planned.is_z:
        break_illusion(battle, user)
        log(battle, Line.ZPOWER, user)
        spend(side_of(battle, user), Gimmick.Z_MOVE)
        if move.id == Move.WEATHER_BALL:
            move_event(battle, move, Event.MODIFY_TYPE, user, target)
    elif move.category != Category.STATUS:
        move_event(battle, move, Event.MODIFY_TYPE, user, target)
        run_event(battle, Event.MODIFY_TYPE, user, target, move.id)
    cause = move.id if planned.is_z and move.type != Type.NORMAL and move.id == Move.WEATHER_BALL else 0
    user.last_type_used = move.type
    power_up(move, user, Gimmick.Z_MOVE if planned.is_z else Gimmick.DYNAMAX)
    move.priority, move.prankster_boosted, move.spends_z_power = (
        planned.priority,
        planned.prankster_boosted,
        planned.is_z,
    )
    if cause or planned.cause:
        move.cause, move.ignore_ability = cause or planned.cause, False
