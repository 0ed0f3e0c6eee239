"""The abilities and items that work otherwise in Gen 7."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.formes import break_face, has_intact_face, take_hit_on_face
from vecbattle.effects.abilities.move_changes import drag_feet
from vecbattle.effects.abilities.stages import swing_moods
from vecbattle.effects.common import log_immunity
from vecbattle.effects.items.berries import FLAVOUR_BERRIES
from vecbattle.effects.moves.rolling import waste_roll
from vecbattle.effects.registry import OFFENSE, as_inherited, on
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.outcomes import BLOCKED
from vecbattle.engine.state.queries import is_move

on(Event.RESIDUAL, {Ability.MOODY: Stat.EVASION})(swing_moods)
as_inherited(Event.EAT, *FLAVOUR_BERRIES, because="see `Mechanics.flavour_berry_parts`")


@on(Event.DAMAGE, Ability.DISGUISE)
def take_hit_and_momentum(
    battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData, source: Mon, cause: int
) -> int | None:
    if is_move(cause) and has_intact_face(holder, this):
        waste_roll(battle, source, move)
    return take_hit_on_face(battle, holder, state, this, move, cause)


@on(Event.UPDATE, Ability.DISGUISE)
def lose_disguise_unharmed(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if break_face(battle, holder, state, this):
        holder.reverts_on_faint = True


@on(OFFENSE, Ability.SLOW_START)
def weaken_moves_listed_as_physical(battle: Battle, state: EffectState, move: MoveData) -> None:
    """The dex lists every plain Z-Move as physical, and Photon Geyser as special."""
    if DEX.moves[move.id].category == Category.PHYSICAL:
        drag_feet(battle, state)


@on(Event.TRY_HIT, Ability.SOUNDPROOF)
def be_deaf_even_to_oneself(battle: Battle, holder: Mon, move: MoveData) -> int | None:
    if move.sound:
        log_immunity(battle, holder)
        return BLOCKED


@on(Event.TYPE, Cond.ARCEUS)
def take_plate_type_or_normal(holder: Mon) -> int | None:
    if not holder.transformed:
        return (holder.ability == Ability.MULTITYPE) * DEX.effects[holder.item].plate_type or Type.NORMAL


@on(Event.TYPE, Cond.SILVALLY)
def take_memory_type_or_normal(holder: Mon) -> int | None:
    if not holder.transformed:
        return (holder.ability == Ability.RKS_SYSTEM) * DEX.effects[holder.item].memory_type or Type.NORMAL
