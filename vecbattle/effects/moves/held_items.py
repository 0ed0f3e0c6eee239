"""Moves that take, use or swap held items."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import add_secondary, log_activation, steal_item
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import multiply, run_event, single_event
from vecbattle.engine.gimmicks.dynamax import disable_through_dynamax
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.items import eat_item, feed_berry, give_item, item_allows_transfer, put_item, take_item
from vecbattle.engine.state.battle import Battle, Mon, Staleness
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, ok_if
from vecbattle.engine.state.queries import has_volatile, is_berry
from vecbattle.engine.state.records import Line, Token, Word, because, of, titled, token
from vecbattle.engine.state.suppression import has_ability, ignoring_item
from vecbattle.jit import compiled


@on(Event.BASE_POWER, Move.KNOCK_OFF)
def hit_harder_for_item(battle: Battle, defender: Mon) -> None:
    if defender.item and item_allows_transfer(battle, defender.item, defender, defender):
        multiply(battle, 1.5)


@on(Event.AFTER_HIT, Move.KNOCK_OFF)
def knock_off(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    item = take_item(battle, defender, defender)
    if item > 0:
        log(battle, Line.ENDITEM, defender, item, because(this), of(attacker))


@on(Event.HIT, Move.CORROSIVE_GAS)
def melt_item(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    item = take_item(battle, defender, attacker)
    if item > 0:
        log(battle, Line.ENDITEM, defender, item, because(this), of(attacker))
    else:
        log(battle, Line.FAIL, defender, titled(this))


@on(Event.HIT, Move.INCINERATE)
def burn_item(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    item = defender.item
    if (is_berry(item) or DEX.effects[item].is_gem) and take_item(battle, defender, attacker) > 0:
        log(battle, Line.ENDITEM, defender, item, because(this))


@on(Event.HIT, Move.BUG_BITE, Move.PLUCK)
def eat_their_berry(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    berry = defender.item
    if attacker.hp and is_berry(berry) and take_item(battle, defender, attacker) > 0:
        log(battle, Line.ENDITEM, defender, berry, Word.FROM_STEALEAT, token(Token.MOVE_TAG, this), of(attacker))
        if feed_berry(battle, attacker, berry, attacker, this) and berry == Item.LEPPA_BERRY:
            defender.staleness = Staleness.EXTERNAL


@on(Event.AFTER_HIT, Move.THIEF, Move.COVET)
def steal(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    if attacker.item or has_volatile(battle, attacker, Cond.GEM):
        return
    if item := steal_item(battle, attacker, defender, picky=True):
        if this == Move.THIEF:
            log(battle, Line.ENDITEM, defender, item, Word.SILENT, because(this), of(attacker))
        log(battle, Line.ITEM, attacker, item, because(this), of(defender))


@on(Event.HIT, Move.BESTOW)
def bestow(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    item = 0 if defender.item else steal_item(battle, defender, attacker, picky=True, offered=True)
    if not item:
        return FAILED
    log(battle, Line.ITEM, defender, item, because(this), of(attacker))


@on(Event.TRY_IMMUNITY, Move.TRICK, Move.SWITCHEROO)
def need_loose_grip(battle: Battle, defender: Mon) -> int:
    return ok_if(not has_ability(battle, defender, Ability.STICKY_HOLD))


@compiled
def _receive(battle: Battle, mon: Mon, gained: int, lost: int) -> None:
    if gained:
        give_item(battle, mon, gained)
        log(battle, Line.ITEM, mon, gained, because(battle.effect))
    else:
        log(battle, Line.ENDITEM, mon, lost, Word.SILENT, because(battle.effect))


@on(Event.HIT, Move.TRICK, Move.SWITCHEROO)
def swap_items(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return exchange_items(battle, attacker, defender, False)


@compiled
def exchange_items(battle: Battle, attacker: Mon, defender: Mon, lenient: bool) -> int:
    """If `lenient`, a refusal counts only where it leaves an item behind."""
    theirs = take_item(battle, defender, attacker)
    own = take_item(battle, attacker, attacker)
    refused = attacker.item != 0 or defender.item != 0 if lenient else min(own, theirs) < 0
    own, theirs = max(0, own), max(0, theirs)
    released = not refused and max(own, theirs) > 0
    if released and item_allows_transfer(battle, own, defender, attacker):
        if item_allows_transfer(battle, theirs, attacker, defender):
            log(battle, Line.ACTIVATE, attacker, titled(Move.TRICK), of(defender))
            _receive(battle, defender, own, theirs)
            _receive(battle, attacker, theirs, own)
            return OK
    if theirs:
        put_item(battle, defender, theirs)
    if own:
        put_item(battle, attacker, own)
    return FAILED


@on(Event.HIT, Move.RECYCLE)
def recycle(battle: Battle, this: int, attacker: Mon) -> int | None:
    item = attacker.last_item
    if attacker.item or not item:
        return FAILED
    attacker.last_item = 0
    log(battle, Line.ITEM, attacker, item, because(this))
    give_item(battle, attacker, item)


@on(Event.TRY, Move.POLTERGEIST)
def need_their_item(defender: Mon) -> int:
    return ok_if(defender.item != 0)


@on(Event.TRY_HIT, Move.POLTERGEIST)
def haunt_item(battle: Battle, defender: Mon) -> None:
    log_activation(battle, defender, defender.item or Word.EMPTY)


@on(Event.TRY, Move.BELCH, Move.STUFF_CHEEKS)
def need_berry(this: int, attacker: Mon) -> int:
    return ok_if(attacker.ate_berry if this == Move.BELCH else is_berry(attacker.item))


@on(Event.DISABLE_MOVE, Move.BELCH, Move.STUFF_CHEEKS)
def disable_without_berry(battle: Battle, this: int, target: Mon) -> None:
    if need_berry(this, target) == FAILED:
        disable_through_dynamax(battle, target, this)


@on(Event.HIT, Move.STUFF_CHEEKS)
def stuff_cheeks(battle: Battle, attacker: Mon) -> int | None:
    if not boost(battle, attacker, stages(Stat.DEF, 2), attacker):
        return BLOCKED
    eat_item(battle, attacker, force=True)


@on(Event.PREPARE_HIT, Move.FLING)
def wind_up(battle: Battle, this: int, move: MoveData, attacker: Mon) -> int | None:
    item = attacker.item
    if ignoring_item(battle, attacker) or has_ability(battle, attacker, Ability.KLUTZ):
        return FAILED
    if not ready_to_fling(battle, move, attacker):
        return FAILED
    if is_berry(item) and has_ability(battle, attacker, Ability.CUD_CHEW):
        single_event(battle, attacker.ability, Event.EAT_ITEM, attacker.ability_state, attacker, attacker, this, item)


@compiled
def ready_to_fling(battle: Battle, move: MoveData, user: Mon) -> bool:
    data = DEX.effects[user.item]
    if not data.flingable or not item_allows_transfer(battle, user.item, user, user):
        return False
    move.power, move.flung_item = data.fling_power, user.item
    if data.fling_condition:
        add_secondary(move, data.fling_condition, 0)
    add_volatile(battle, user, Cond.FLING)
    return True


@compiled
def _part_with_item(battle: Battle, mon: Mon) -> int:
    item = mon.item
    give_item(battle, mon, 0)
    mon.last_item, mon.used_item_this_turn = item, True
    return item


@on(Event.UPDATE, Cond.FLING)
def let_go(battle: Battle, holder: Mon, this: int) -> None:
    item = _part_with_item(battle, holder)
    log(battle, Line.ENDITEM, holder, item or Word.EMPTY, because(Move.FLING))
    run_event(battle, Event.AFTER_USE_ITEM, holder)
    remove_volatile(battle, holder, this)


@on(Event.PREPARE_HIT, Move.NATURAL_GIFT)
def give_up_berry(battle: Battle, move: MoveData, attacker: Mon) -> int | None:
    move.power = DEX.effects[attacker.item].gift_power
    if not move.power or ignoring_item(battle, attacker):
        return FAILED
    _part_with_item(battle, attacker)
    run_event(battle, Event.AFTER_USE_ITEM, attacker)
