"""The abilities and items that work otherwise in Champions."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Item
from vecbattle.dex.layout import Category, MoveData
from vecbattle.effects.abilities.formes import has_intact_face, will_hit_face
from vecbattle.effects.common import log_activation
from vecbattle.effects.items.consumables import use_when_lowered
from vecbattle.effects.moves.protection import pierce_on_contact
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.pokemon.conditions import cure_status
from vecbattle.engine.queue import insert_in_order
from vecbattle.engine.state.battle import Act, Battle, EffectState, Mon
from vecbattle.engine.state.groups import adjacent_allies, members
from vecbattle.engine.state.queries import is_move
from vecbattle.engine.state.rng import chance

as_inherited(Event.SWITCH_OUT, Ability.NATURAL_CURE, because="the cure is always shown, as it is when nothing hides it")
as_inherited(Event.SWITCH_OUT, Ability.REGENERATOR, because="`Mechanics` says that the healing is shown")
on(Event.HIT_PROTECT, Ability.UNSEEN_FIST)(pierce_on_contact)
on(Event.WHITE_HERB, Item.WHITE_HERB)(use_when_lowered)


@on(Event.AFTER_MOVE, Item.WHITE_HERB, scope=Scope.ANY)
def wait_for_move_to_end(battle: Battle, holder: Mon) -> None:
    insert_in_order(battle, Act.WHITE_HERB, holder)


@on(Event.DAMAGE, Ability.BERSERK, Ability.ANGER_SHELL)
def hold_off_berry_despite_sheer_force(state: EffectState, move: MoveData, cause: int) -> None:
    state.flag = is_move(cause) and not move.min_hits


@on(Event.EFFECTIVENESS, Ability.DISGUISE)
def neutral_for_whole_move(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    """The tally is 1 once the disguise has met the move in progress."""
    if move.category == Category.STATUS:
        return None
    if move.hit == 1 or not state.tally:
        state.tally = int(has_intact_face(holder, this) and will_hit_face(battle, holder, this, move))
    return 0 if state.tally else None


@on(Event.RESIDUAL, Ability.HEALER)
def tend_partner_often(battle: Battle, holder: Mon) -> None:
    for partner in members(battle, adjacent_allies(battle, holder)):
        if partner.status and chance(battle, 1, 2):
            log_activation(battle, holder)
            cure_status(battle, partner)
