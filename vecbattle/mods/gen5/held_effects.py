"""The abilities and items that work otherwise in Gen 5."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Move
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.entry import is_threat
from vecbattle.effects.common import has_typed_name
from vecbattle.effects.items.berries import RESIST_BERRIES
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.groups import draw_member, foe_group, foes
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import move_slots
from vecbattle.engine.state.records import Line, Token, Word, because, of, titled, token

_SUBSTITUTE = "see `Mechanics.infiltrator_passes_substitute`"

as_inherited(Event.MODIFY_DAMAGE, *RESIST_BERRIES, scope=Scope.SOURCE, because=_SUBSTITUTE)
as_inherited(Event.EFFECTIVENESS, Ability.DISGUISE, Ability.ICE_FACE, because=_SUBSTITUTE)
as_inherited(Event.CRITICAL_HIT, Ability.DISGUISE, because=_SUBSTITUTE)


@on(Event.START, Ability.ANTICIPATION)
def shudder_at_listed_types(battle: Battle, holder: Mon, this: int) -> None:
    for foe in foes(battle, holder):
        for slot in move_slots(foe):
            move = DEX.moves[slot.move]
            if is_threat(battle, holder, move, hidden_power_type(foe) if has_typed_name(foe, move.id) else move.type):
                log(battle, Line.ABILITY, holder, this)
                return


@on(Event.START, Ability.FRISK)
def frisk_one_foe(battle: Battle, holder: Mon, this: int) -> None:
    foe = draw_member(battle, foe_group(battle, holder))
    if foe.item:
        log(battle, Line.ITEM, NOBODY, Word.EMPTY, foe.item, because(this), of(holder))


@on(Event.UPDATE, Ability.OBLIVIOUS)
def lose_interest_quietly(battle: Battle, holder: Mon, this: int) -> None:
    if remove_volatile(battle, holder, Cond.ATTRACT):
        log(battle, Line.END, holder, titled(Move.ATTRACT), because(this))


@on(Event.TRY_HIT, Ability.OBLIVIOUS)
def ignore_captivate(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    if move.id == Move.CAPTIVATE:
        log(battle, Line.IMMUNE, holder, token(Token.FROM_NAME, this))
        return BLOCKED


@on(Event.IMMUNITY, Ability.OVERCOAT)
def ignore_weather(condition: int) -> int | None:
    return FAILED if condition in (Cond.SANDSTORM, Cond.HAIL) else None


@on(Event.MODIFY_MOVE, Ability.SERENE_GRACE)
def grace_secondaries(move: MoveData) -> None:
    if move.id != Move.SECRET_POWER:
        for index in range(move.secondary_count):
            move.secondaries[index].chance *= 2
