"""Asks about described Pokémon, or about the rows of a batch."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.battles import Battles
from vecbattle.batch.checks import checked_flag, checked_rows
from vecbattle.calc import inputs, kernels
from vecbattle.calc.field import Field
from vecbattle.calc.generations import check_numbered, has_z_moves, refuse_unless, rules_of
from vecbattle.calc.inputs import mod_for, parts_of
from vecbattle.calc.layout import TYPED_HIDDEN_POWER, InputArrays, QueryInputs
from vecbattle.calc.results import QUERY_DTYPE, Damage
from vecbattle.dex.formats import find_format
from vecbattle.dex.generations import Generation, uses_dvs
from vecbattle.dex.ids import Move
from vecbattle.dex.variants import variant_for
from vecbattle.engine.state.battle import Battle, Gimmick
from vecbattle.jit import size_of
from vecbattle.jit.structs import dtype_of
from vecbattle.protocol.self_check import check_machine
from vecbattle.teams.builds import MOVE_SLOTS

_MOST_QUESTIONS = 50_000_000  # about 5 GB


def damage(
    attackers: Any, defenders: Any, moves: Any = None, field: Any = None, *, gen: Generation | None = None
) -> Damage:
    """What each move does from each attacker to each defender. All four arguments broadcast as in numpy.

    A side is a name, a pasted set or team, a `calc.Pokemon` or a dict of its keywords; a field is a `calc.Field` or a
    dict. Each may be nested in lists, or prebuilt. With no moves, a last axis holds each attacker's own four.

    `gen` is a generation or a format. By default it is that of the Pokémon given, or else Gen 9.
    """
    mod = mod_for(gen, attackers, defenders)
    return damage_in(mod, attackers, defenders, moves, field, is_checked=mod == "gen9")


def _check_contents(mod: str, moves: NDArray[Any], setups: NDArray[Any]) -> None:
    for effect in np.unique(np.concatenate([moves.flat, setups["conditions"].flat, setups["allies"].flat])).tolist():
        check_numbered(Move.HIDDEN_POWER if effect > TYPED_HIDDEN_POWER else effect, mod)
    refuse_unless(not setups["z_move"].any() or has_z_moves(mod), "Z-Moves", mod)
    refuse_unless(not (setups["doubles"] | setups["helping_hand"]).any() or not uses_dvs(mod), "double battles", mod)


def damage_in(mod: str, attackers: Any, defenders: Any, moves: Any, field: Any, *, is_checked: bool) -> Damage:
    return Damage(*ask(mod, attackers, defenders, moves, field, is_checked=is_checked))


def ask(
    mod: str, attackers: Any, defenders: Any, moves: Any, field: Any, *, is_checked: bool = False
) -> tuple[InputArrays, NDArray[np.void]]:
    check_machine(variant_for(mod))
    first, attacker = parts_of(inputs.sides_in(mod, attackers))
    second, defender = parts_of(inputs.sides_in(mod, defenders))
    setups, setup = parts_of(inputs.fields(field))
    if moves is None:
        move = first["mon"]["build"]["moves"][attacker]
        attacker, defender, setup = attacker[..., None], defender[..., None], setup[..., None]
    else:
        move = parts_of(inputs.moves(moves))[1]
    if not is_checked:
        _check_contents(mod, move, setups)
    try:
        shape = np.broadcast(attacker, defender, move, setup).shape
    except ValueError:
        shapes = f"attackers {attacker.shape}, defenders {defender.shape}, moves {move.shape} and field {setup.shape}"
        raise ValueError(f"the shapes of {shapes} do not broadcast") from None
    if math.prod(shape) > _MOST_QUESTIONS:
        raise MemoryError(f"the shape {shape} makes over {_MOST_QUESTIONS:,} questions; ask in parts")
    queries = np.empty(shape, QUERY_DTYPE)
    queries["attacker"], queries["defender"], queries["move"], queries["setup"] = attacker, defender, move, setup
    return InputArrays(first, second, setups, None, rules_of(mod)), queries


def batch_damage(
    battles: Battles,
    rows: ArrayLike | slice | None = None,
    *,
    tera: bool = False,
    critical: bool = False,
    mega: bool = False,
    z_move: bool = False,
    dynamax: bool = False,
) -> Damage:
    """Every move on offer against the foe, with both sides' secrets known.

    The shape is [rows, player, move] in singles, and [rows, player, slot, move, foe's slot] in doubles. Where no move
    is on offer, `moves` is "" and the rest is 0. With `tera`, `mega`, `z_move` or `dynamax`, each attacker that
    still can uses that.
    """
    if not isinstance(battles, Battles):
        raise TypeError(f"expected Battles, not {type(battles).__name__}")
    rules, picked = find_format(battles.format).rules, checked_rows(rows, len(battles))
    with battles._lock:
        states = battles._store._battles[picked, : size_of(Battle)]  # a copy, which outlasts the next step
    setups = parts_of(inputs.fields(Field(critical=critical, z_move=z_move)))[0]
    wanted = {Gimmick.TERA: tera, Gimmick.MEGA: mega, Gimmick.DYNAMAX: dynamax}
    gimmicks = sum(checked_flag(gimmick.name.lower(), flag) << gimmick for gimmick, flag in wanted.items())
    asked = InputArrays(None, None, setups, states.view(dtype_of(Battle)), rules, gimmicks)
    queries = np.empty((len(picked), 2, *((MOVE_SLOTS,) if rules.slots == 1 else (2, MOVE_SLOTS, 2))), QUERY_DTYPE)
    kernels.run(kernels.list_queries, QueryInputs(*asked), queries, len(picked))
    return Damage(asked, queries)
