"""The other held items, which last."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.effects.abilities.defense import is_powdered
from vecbattle.effects.abilities.move_changes import GO_FIRST
from vecbattle.effects.common import always, log_activation
from vecbattle.effects.items.berries import in_a_pinch
from vecbattle.effects.registry import X1_3_LOW, Setting, on
from vecbattle.engine.events.dispatch import multiply, run_event
from vecbattle.engine.pokemon.conditions import add_volatile, inflict_status
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.pokemon.items import eat_item, give_item, makes_contact, take_item
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import active_move, field_has, has_volatile, is_ability, is_berry, is_move
from vecbattle.engine.state.records import Line, Word, titled
from vecbattle.engine.state.rng import chance
from vecbattle.engine.state.suppression import has_ability, ignoring_item, is_rain, is_sun, weather
from vecbattle.jit import compiled

always(Event.NEGATE_IMMUNITY, FAILED, Item.RING_TARGET)


@on(Event.RESIDUAL, Item.BLACK_SLUDGE)
def feed_or_sicken(battle: Battle, holder: Mon) -> None:
    if has_type(battle, holder, Type.POISON):
        heal(battle, holder, base_max_hp(battle, holder) // 16)
    else:
        hurt(battle, holder, base_max_hp(battle, holder) // 8)


@on(Event.RESIDUAL, {Item.FLAME_ORB: Cond.BURN, Item.TOXIC_ORB: Cond.TOXIC})
def afflict_holder(battle: Battle, holder: Mon, status: Setting) -> None:
    inflict_status(battle, holder, status, holder)


@on(Event.AFTER_MOVE_SECONDARY_SELF, Item.SHELL_BELL)
def ring_with_damage(battle: Battle, holder: Mon, move: MoveData, defender: Mon) -> None:
    if move.total_damage and not holder.force_switch:
        heal(battle, holder, move.total_damage // 8, defender)


@on(Event.TRY_HEAL, Item.BIG_ROOT)
def drink_deeper(battle: Battle, cause: int) -> None:
    if cause in (Cond.DRAIN, Cond.LEECH_SEED, Cond.INGRAIN, Cond.AQUA_RING, Move.STRENGTH_SAP):
        multiply(battle, X1_3_LOW)


@on(Event.DAMAGING_HIT, Item.ROCKY_HELMET)
def bruise_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker):
        hurt(battle, attacker, base_max_hp(battle, attacker) // 6, holder)


@on(Event.HIT, Item.STICKY_BARB)
def stick_to_attacker(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if attacker != holder and not attacker.item and makes_contact(battle, move, attacker):
        barb = take_item(battle, holder, holder)
        if barb > 0:
            give_item(battle, attacker, barb)


@on(Event.DAMAGE, Item.FOCUS_BAND)
def hang_on_by_luck(battle: Battle, holder: Mon, cause: int, damage: int) -> int | None:
    if chance(battle, 1, 10) and is_move(cause) and damage >= holder.hp:
        log_activation(battle, holder)
        return holder.hp - 1


@on(Event.FRACTIONAL_PRIORITY, Item.QUICK_CLAW, Item.CUSTAP_BERRY)
def jump_the_queue(battle: Battle, holder: Mon, this: int, move: MoveData, fraction: int) -> int | None:
    if fraction > 0 or (move.category == Category.STATUS and has_ability(battle, holder, Ability.MYCELIUM_MIGHT)):
        return None
    if chance(battle, 1, 5) if this == Item.QUICK_CLAW else in_a_pinch(battle, holder) and eat_item(battle, holder):
        log_activation(battle, holder, Word.CONSUMED if is_berry(this) else 0)
        return GO_FIRST


@on(Event.EFFECTIVENESS, Item.IRON_BALL)
def ground_flyer_neutrally(battle: Battle, holder: Mon, move: MoveData) -> int | None:
    held_down = has_volatile(battle, holder, Cond.INGRAIN) or has_volatile(battle, holder, Cond.SMACK_DOWN)
    if move.type == Type.GROUND and not held_down and not field_has(battle, Cond.GRAVITY):
        return 0 if has_type(battle, holder, Type.FLYING) else None


@on(Event.TRY_HIT, Item.SAFETY_GOGGLES)
def keep_powder_out(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if is_powdered(battle, move, attacker, holder):
        log_activation(battle, holder, move.id)
        return BLOCKED


@on(Event.TRAP_POKEMON, Item.SHED_SHELL)
def slip_free(holder: Mon) -> None:
    holder.trapped = Secrecy.NO


@on(Event.MAYBE_TRAP_POKEMON, Item.SHED_SHELL)
def know_it_is_free(holder: Mon) -> None:
    holder.maybe_trapped = False


@on(Event.SET_ABILITY, Item.ABILITY_SHIELD)
def shield_ability(battle: Battle, holder: Mon, this: int, source: Mon, cause: int) -> int:
    if is_ability(cause) and cause != Ability.TRACE:
        log(battle, Line.ABILITY, source, cause)
    log(battle, Line.BLOCK, holder, titled(this))
    return BLOCKED


@on(Event.ATTRACT, Item.DESTINY_KNOT)
def share_infatuation(battle: Battle, holder: Mon, source: Mon) -> None:
    if source != holder and not has_volatile(battle, source, Cond.ATTRACT):
        add_volatile(battle, source, Cond.ATTRACT, holder)


@compiled
def _notice_weather(battle: Battle, holder: Mon) -> None:
    if is_sun(weather(battle)) or is_rain(weather(battle)):
        run_event(battle, Event.WEATHER_CHANGE, holder, holder, Item.UTILITY_UMBRELLA)


@on(Event.START, Item.UTILITY_UMBRELLA)
def get_useless_umbrella(battle: Battle, holder: Mon) -> None:
    if ignoring_item(battle, holder):
        _notice_weather(battle, holder)


@on(Event.END, Item.UTILITY_UMBRELLA)
def fold_umbrella(battle: Battle, holder: Mon, state: EffectState) -> None:
    _notice_weather(battle, holder)
    state.flag = True


@on(Event.UPDATE, Item.UTILITY_UMBRELLA)
def reopen_umbrella(battle: Battle, holder: Mon, state: EffectState) -> None:
    if state.flag:
        state.flag = False
        _notice_weather(battle, holder)


@on(Event.TAKE_ITEM, Item.MAIL)
def stay_unless_seized(battle: Battle) -> int | None:
    return None if active_move(battle).id in (Move.KNOCK_OFF, Move.THIEF, Move.COVET) else FAILED
