"""Z-Moves."""

from vecbattle.dex.gimmicks import GIMMICKS, ZEffect
from vecbattle.dex.ids import Cond, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.engine.field.conditions import add_slot_condition
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, Gimmick, Mon, Secrecy, SlotRequest
from vecbattle.engine.state.gimmicks import has_spent
from vecbattle.engine.state.groups import side_of
from vecbattle.engine.state.log import log, tag_move
from vecbattle.engine.state.queries import move_slots, pp_left
from vecbattle.engine.state.records import Line, Token, Word, because, token, who
from vecbattle.jit import compiled, inlined


@compiled
def z_move_of(mon: Mon, move: int, move_type: int = 0) -> int:
    """What the Pokémon's crystal makes of a move, or 0. A status move stays itself."""
    crystal, data = GIMMICKS.crystals[mon.item], DEX.moves[move]
    if crystal.base_move:
        return crystal.z_move if move == crystal.base_move else 0
    if not crystal.type or crystal.type != (move_type or data.type):
        return 0
    if data.category == Category.STATUS:
        return move
    return GIMMICKS.z_moves[crystal.type] if GIMMICKS.moves[move].z_power else 0


@inlined
def has_z_power(battle: Battle, mon: Mon) -> bool:
    fits = not GIMMICKS.crystals[mon.item].base_move or GIMMICKS.species[mon.species].own_crystal == mon.item
    return fits and not has_spent(side_of(battle, mon), Gimmick.Z_MOVE)


@compiled(cold=True)
def usable_z_move(battle: Battle, mon: Mon, move: int) -> int:
    """Z-Power gets past whatever has disabled the move."""
    return z_move_of(mon, move) if has_z_power(battle, mon) and pp_left(mon, move) else 0


@compiled(cold=True)
def offer_z_moves(battle: Battle, mon: Mon, request: SlotRequest) -> None:
    can_move = False
    for slot in move_slots(mon):
        can_move = can_move or (slot.pp > 0 and slot.disabled == Secrecy.NO)
    if (
        not can_move
        or not has_z_power(battle, mon)
        or (mon.transformed and GIMMICKS.species[mon.species].is_transcended)
    ):
        return
    for index in range(request.count):
        slot = mon.moves[index]
        # Showdown offers a Hidden Power that Transform copied by its real type, and takes it only as a Normal move.
        shown_type = hidden_power_type(mon) if mon.transformed and slot.move == Move.HIDDEN_POWER else 0
        if slot.pp and (z_move := z_move_of(mon, slot.move, shown_type)):
            request.powered_moves[index] = z_move
            request.gimmicks |= 1 << Gimmick.Z_MOVE


@inlined
def z_move_for(move: MoveData, user: Mon) -> int:
    """For a move in use, whose type may have changed, and which a Z-Move may have called."""
    crystal = GIMMICKS.crystals[user.item]
    if move.id == crystal.base_move:
        return crystal.z_move
    return move.id if move.category == Category.STATUS else GIMMICKS.z_moves[move.type]


@inlined
def _add_z_effect(battle: Battle, move: MoveData, user: Mon) -> None:
    changes, effect = GIMMICKS.moves[move.id].z_stages, GIMMICKS.moves[move.id].z_effect
    if effect == ZEffect.CURSE and not has_type(battle, user, Type.GHOST):
        changes = stages(Stat.ATK, 1)
    if changes:
        boost(battle, user, changes, user, Cond.Z_POWER)
    elif effect in (ZEffect.HEAL, ZEffect.CURSE):
        heal(battle, user, user.max_hp, user, Cond.Z_POWER)
    elif effect == ZEffect.HEALREPLACEMENT:
        add_slot_condition(battle, user, Cond.HEAL_REPLACEMENT, user, move.id)
    elif effect == ZEffect.CLEARNEGATIVEBOOST:
        for stat in range(Stat.ATK, Stat.EVASION + 1):
            user.boosts[stat] = max(0, user.boosts[stat])
        log(battle, Line.CLEARNEGATIVEBOOST, user, Word.ZEFFECT)
    elif effect:
        add_volatile(
            battle, user, Cond.FOLLOW_ME if effect == ZEffect.REDIRECT else Cond.FOCUS_ENERGY, user, Cond.Z_POWER
        )


@compiled(cold=True)
def announce_z_move(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    """A status move's extra effect comes first, even if the move then fails."""
    aimed_at = who(target) or Word.NULL
    if move.id == move.base_move:
        name, animation = token(Token.Z_NAME, move.id), token(Token.Z_ANIMATION, move.id)
        log(battle, Line.MOVE, user, name, aimed_at, animation, because(move.cause))
        _add_z_effect(battle, move, user)
    else:
        log(battle, Line.MOVE, user, move.id, aimed_at, because(move.cause))
        if move.category != Category.STATUS:
            tag_move(battle, Word.ZEFFECT)
