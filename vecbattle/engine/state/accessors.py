"""The parts of effects' states that the engine itself uses. Every other accessor is beside its effect."""

from vecbattle.engine.state.battle import EffectState
from vecbattle.jit import inlined


@inlined
def copy_memory(state: EffectState, model: EffectState) -> None:
    state.count, state.move, state.tally, state.flag = model.count, model.move, model.tally, model.flag


@inlined
def forget(state: EffectState) -> None:
    state.count, state.flag = 0, False


@inlined
def is_ending(state: EffectState) -> bool:
    """Neutralizing Gas, Air Lock and Cloud Nine stop working as they begin to leave."""
    return state.flag


@inlined
def set_ending(state: EffectState, ending: bool) -> None:
    state.flag = ending


@inlined
def is_resisting(state: EffectState) -> bool:
    """Tera Shell resists every hit of a move once it has resisted the first."""
    return state.flag


@inlined
def set_resisting(state: EffectState, resisting: bool) -> None:
    state.flag = resisting


@inlined
def critical_stages(state: EffectState) -> int:
    """Of Focus Energy and Dragon Cheer."""
    return state.tally


@inlined
def set_critical_stages(state: EffectState, stages: int) -> None:
    state.tally = stages


@inlined
def types_before_roost(state: EffectState) -> int:
    return state.count


@inlined
def set_types_before_roost(state: EffectState, types: int) -> None:
    state.count = types


@inlined
def charged_move(state: EffectState) -> int:
    return state.move


@inlined
def charge_target(state: EffectState) -> int:
    return state.tally


@inlined
def set_charge(state: EffectState, move: int, target_loc: int) -> None:
    state.move, state.tally = move, target_loc
