"""Events in which Showdown multiplies in floats: those for accuracy, and the second phase of damage."""

from vecbattle.engine.events.dispatch import ONE, modified, run_event
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.jit import compiled, inlined


@inlined
def multiply_unrounded(battle: Battle, factor: float) -> None:
    battle.workspace.unrounded *= factor


@compiled
def run_unrounded_event(battle: Battle, event: int, target: Mon, source: Mon, cause: int, value: float) -> float:
    """What its listeners pass to `multiply` counts only if the rest leaves a whole number."""
    battle.workspace.unrounded = value
    modifier = run_event(battle, event, target, source, cause, ONE)
    value = battle.workspace.unrounded
    return float(modified(battle, int(value), modifier)) if float(int(value)) == value else value
