"""The moves that work otherwise in Gen 8."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, MoveData, Target
from vecbattle.dex.stages import stages
from vecbattle.effects.common import log_activation
from vecbattle.effects.moves.sides import steps_on_hazards
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.outcomes import ok_if
from vecbattle.engine.state.queries import source_of
from vecbattle.engine.state.suppression import weather

as_inherited(Event.TRY_MOVE, Move.FLY, because="it adds a hint, with four sides")


@on(Event.TRY, Move.AURORA_VEIL)
def need_hail(battle: Battle) -> int:
    return ok_if(weather(battle) == Cond.HAIL)


@on(Event.MODIFY_MOVE, Move.BLIZZARD)
def sure_in_hail(battle: Battle, move: MoveData) -> None:
    if weather(battle) == Cond.HAIL:
        move.accuracy = ALWAYS_HITS


@on((Event.AFTER_MOVE, Event.MOVE_ABORTED), Cond.CHARGE)
def discharge_on_any_move(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if move.id != Move.CHARGE:
        remove_volatile(battle, holder, this)


@on(Event.MODIFY_MOVE, Move.CURSE)
def aim_curse(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if not has_type(battle, attacker, Type.GHOST):
        move.target = Target.SELF


@on(Event.SWITCH_IN, Cond.STICKY_WEB)
def entangle(battle: Battle, holder: Mon, state: EffectState) -> None:
    """Whoever spun the web stays its source, even after Court Change."""
    if steps_on_hazards(battle, holder):
        log_activation(battle, holder)
        boost(battle, holder, stages(Stat.SPE, -1), source_of(battle, state), Move.STICKY_WEB)
