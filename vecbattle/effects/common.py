"""Handlers that many effects share."""

from typing import Any

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.files import table
from vecbattle.dex.ids import ITEM_IDS, Ability, Cond, Move, Stat
from vecbattle.dex.layout import Category, ConditionKind, MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.registry import Events, Setting, on
from vecbattle.engine.events.dispatch import ONE, multiply
from vecbattle.engine.pokemon.boosts import MAX_STAGE, boost
from vecbattle.engine.pokemon.items import give_item, item_allows_transfer, put_item, take_item
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import is_ability, move_slots
from vecbattle.engine.state.records import Line, Token, Word, because, of, on_side, titled, token
from vecbattle.engine.state.rng import draw_bit
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import clear, compiled, inlined

_LINE_SHIFT, _SILENT = 16, 1 << 24
_LABEL = ~(_SILENT | 255 << _LINE_SHIFT)


def _announce(battle: Battle, holder: Mon, state: EffectState, this: int, message: Setting) -> None:
    line, label = message >> _LINE_SHIFT & 255, message & _LABEL
    if DEX.effects[this].kind == ConditionKind.SIDE:
        log(battle, line, NOBODY, on_side(state.side), label)
    else:
        log(battle, line, holder, label, Word.SILENT if message & _SILENT else 0)


def says(event: Event, effect: int, line: int, label: int = 0, *, silent: bool = False) -> None:
    """Declares that all an effect does on this event is to log a line with its name, or with `label`."""
    on(event, {effect: (label or effect) | line << _LINE_SHIFT | (_SILENT if silent else 0)})(_announce)


def _answer(answer: Setting) -> int:
    return answer


def always(events: Events, answer: int, *effects: int) -> None:
    """Declares that the effects always give one answer."""
    on(events, dict.fromkeys(effects, answer))(_answer)


def _scale(battle: Battle, factor: Setting) -> None:
    multiply(battle, factor / ONE)


def multiplies(events: Events, factor: float, *effects: int, scope: Scope = Scope.SELF) -> None:
    """Declares that the effects always scale the event's value."""
    on(events, dict.fromkeys(effects, int(factor * ONE)), scope=scope)(_scale)


def _last_longer(battle: Battle, source: Mon, item: Setting) -> int | None:
    return 8 if has_item(battle, source, item) else None


def extended_by(item: int, *conditions: int) -> None:
    """Declares that the conditions last 8 turns when whoever sets them holds the item."""
    on(Event.DURATION_CALLBACK, dict.fromkeys(conditions, item))(_last_longer)


def items_with(field: str) -> dict[int, dict[str, Any]]:
    """The items whose exported entries have the field, each with its entry."""
    return {ITEM_IDS[key]: entry for key, entry in table("gen9/items").items() if field in entry}


@inlined
def credit(cause: int) -> int:
    """The token that names the cause, if it is an ability."""
    return because(cause) if is_ability(cause) else 0


@inlined
def credit_holder(cause: int, source: Mon) -> int:
    return of(source) if is_ability(cause) else 0


@inlined
def log_immunity(battle: Battle, mon: Mon) -> None:
    log(battle, Line.IMMUNE, mon, because(battle.effect))


@inlined
def log_activation(battle: Battle, mon: Mon, detail: int = 0) -> None:
    log(battle, Line.ACTIVATE, mon, titled(battle.effect), detail)


@inlined
def has_typed_name(mon: Mon, move: int) -> bool:
    """Transform writes Hidden Power's type into its name, and the dex lists that name with the type and full power."""
    return move == Move.HIDDEN_POWER and mon.transformed


@inlined
def slot_name(mon: Mon, move: int) -> int:
    """The token for a move that the Pokémon knows."""
    return token(Token.TYPED_MOVE, move | hidden_power_type(mon) << 13) if has_typed_name(mon, move) else move


@inlined
def is_plain_move(move: MoveData) -> bool:
    """A move with no secondary effect. When its effect is blocked, the log says by what."""
    return move.id != 0 and not move.secondary_count


@inlined
def copies_stages(cause: int) -> bool:
    return cause in (Ability.COSTAR, Ability.IMPOSTER, Move.PSYCH_UP, Move.TRANSFORM)


@inlined
def counts_as_attack(move: MoveData) -> bool:
    """For Taunt, Assault Vest and Sucker Punch."""
    return move.category != Category.STATUS or move.id == Move.ME_FIRST


@inlined
def is_yet_to_move(battle: Battle, mon: Mon) -> bool:
    """One that has just come in counts."""
    return mon.newly_switched or will_move(battle, mon)


@compiled
def stats_with_room(mon: Mon, last_stat: int, limit: int) -> int:
    """A bit for each stat up to `last_stat` whose stage is not yet at the limit."""
    options = 0
    for stat in range(Stat.ATK, last_stat + 1):
        if mon.boosts[stat] != limit:
            options |= 1 << stat
    return options


@compiled
def raise_random_stat(battle: Battle, mon: Mon, last_stat: int, source: Mon) -> bool:
    options = stats_with_room(mon, last_stat, MAX_STAGE)
    if options:
        boost(battle, mon, stages(draw_bit(battle, options), 2), source)
    return options != 0


@inlined
def rounded_damage(move: MoveData, hundredths: int) -> int:
    """For damage that Showdown leaves unrounded until it reaches a Pokémon."""
    damage = max(1, hundredths // 100)
    move.rounded_off = hundredths - 100 * damage if hundredths else 0
    return damage


@compiled
def add_secondary(move: MoveData, condition: int, percent: int) -> None:
    hit_effect = move.secondaries[move.secondary_count]
    clear(hit_effect)
    hit_effect.condition, hit_effect.chance = condition, percent
    move.secondary_count += 1


@compiled
def double_chances(move: MoveData, spare_flinch: bool) -> None:
    for i in range(move.secondary_count):
        if not (spare_flinch and move.secondaries[i].condition == Cond.FLINCH):
            move.secondaries[i].chance *= 2
    move.self_effect.chance *= 2


@compiled
def steal_item(battle: Battle, thief: Mon, victim: Mon, picky: bool, offered: bool = False) -> int:
    """Gives the item, or 0. A picky thief also leaves one that could not pass to it."""
    item = take_item(battle, victim, victim if offered else thief)
    if item <= 0:
        return 0
    if (picky and not item_allows_transfer(battle, item, thief, victim)) or not give_item(battle, thief, item):
        put_item(battle, victim, item)
        return 0
    return item


@compiled
def forbid_all_but(mon: Mon, move: int) -> None:
    for slot in move_slots(mon):
        if slot.move != move:
            slot.disabled = Secrecy.OPENLY


@compiled
def refuse_off_lock(battle: Battle, move: MoveData, user: Mon) -> int:
    log(battle, Line.MOVE, user, move.id, Word.EMPTY, Word.STILL)
    log(battle, Line.FAIL, user)
    return FAILED


@inlined
def has_started(state: EffectState) -> bool:
    """For effects that work only once they have started: Booster Energy, Embody Aspect, Gluttony, Trace, Unnerve."""
    return state.flag


@inlined
def set_started(state: EffectState, started: bool) -> None:
    state.flag = started


@inlined
def chosen_move(state: EffectState) -> int:
    """The move that a Choice item or Gorilla Tactics holds its Pokémon to."""
    return state.move


@inlined
def set_chosen_move(state: EffectState, move: int) -> None:
    state.move = move
