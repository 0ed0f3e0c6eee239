"""Using, eating, losing and gaining held items."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Item
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import run_event, single_event
from vecbattle.engine.events.effect_states import restart_state
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.state.accessors import forget
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon, Staleness
from vecbattle.engine.state.listener_masks import refresh
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK, worked
from vecbattle.engine.state.queries import is_item
from vecbattle.engine.state.records import Line, Word, of, titled
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, inlined, local, stage

RESTORATIVE_BERRIES = (
    Item.AGUAV_BERRY, Item.ENIGMA_BERRY, Item.FIGY_BERRY, Item.IAPAPA_BERRY, Item.LEPPA_BERRY, Item.MAGO_BERRY,
    Item.ORAN_BERRY, Item.SITRUS_BERRY, Item.WIKI_BERRY,
)  # fmt: skip


@compiled
def put_item(battle: Battle, mon: Mon, item: int) -> None:
    """With no event and no message. The state keeps its age, so a listener that was already found still answers."""
    forget(mon.item_state)
    mon.item = item
    refresh(battle, mon)


@compiled
def _used_up(battle: Battle, mon: Mon, item: int) -> None:
    mon.last_item, mon.used_item_this_turn = mon.item, True
    put_item(battle, mon, 0)
    run_event(battle, Event.AFTER_USE_ITEM, mon, NOBODY, 0, item)


@inlined
def _can_use(battle: Battle, mon: Mon) -> bool:
    if not mon.item or not mon.is_active or (is_item(battle.effect) and battle.effect != mon.item):
        return False
    return worked(run_event(battle, Event.USE_ITEM, mon, NOBODY, 0, mon.item))


@compiled
def use_item(battle: Battle, mon: Mon, against: Mon = NOBODY) -> bool:
    item = mon.item
    data = DEX.effects[item]
    if not (mon.hp or data.is_gem) or not _can_use(battle, mon):
        return False
    log(battle, Line.ENDITEM, mon, item, Word.FROM_GEM if data.is_gem else of(against))
    if data.stages:
        boost(battle, mon, data.stages, mon, item)
    single_event(battle, item, Event.USE, mon.item_state, mon)
    _used_up(battle, mon, item)
    return True


@compiled
def eat_item(battle: Battle, mon: Mon, prompted_by: Mon = NOBODY, force: bool = False) -> bool:
    """The log names whoever prompted it, if it heals."""
    item, cause = mon.item, battle.effect
    source = prompted_by if prompted_by.id else mon
    if not (mon.hp or item in (Item.JABOCA_BERRY, Item.ROWAP_BERRY)) or not _can_use(battle, mon):
        return False
    if not force and not worked(run_event(battle, Event.TRY_EAT_ITEM, mon, NOBODY, 0, item)):
        return False
    log(battle, Line.ENDITEM, mon, item, Word.EAT)
    single_event(battle, item, Event.EAT, mon.item_state, mon, source, cause)
    run_event(battle, Event.EAT_ITEM, mon, source, cause, item)
    if mon.item_was_given and item in RESTORATIVE_BERRIES:
        mon.staleness, mon.item_was_given = max(mon.staleness, Staleness.INTERNAL), False
    mon.ate_berry = True
    _used_up(battle, mon, item)
    return True


@compiled
def feed_berry(battle: Battle, mon: Mon, berry: int, source: Mon, cause: int) -> bool:
    """Gives the effect of a berry that the Pokémon does not hold. Says whether it had one."""
    eaten = worked(single_event(battle, berry, Event.EAT, battle.conditions[0], mon, source, cause))
    if eaten:
        run_event(battle, Event.EAT_ITEM, mon, source, cause, berry)
    mon.ate_berry = mon.ate_berry or not DEX.effects[berry].inedible
    return eaten


@compiled
def item_allows_transfer(battle: Battle, item: int, to: Mon, other: Mon) -> bool:
    """Some items cannot pass to or from the species that they belong with."""
    return worked(single_event(battle, item, Event.TAKE_ITEM, battle.conditions[0], to, other, 0, item or OK))


@stage
@compiled
def take_item(battle: Battle, mon: Mon, taker: Mon) -> int:
    """Gives the item, 0 if there was none, or FAILED if it stays."""
    item = mon.item
    if not item:
        return 0
    if not worked(run_event(battle, Event.TAKE_ITEM, mon, taker, 0, item)):
        return FAILED
    put_item(battle, mon, 0)
    mon.item_was_given = False
    single_event(battle, item, Event.END, mon.item_state, mon)
    return item


@compiled
def give_item(battle: Battle, mon: Mon, item: int) -> bool:
    if not mon.hp or not mon.is_active:
        return False
    old, old_state = mon.item, local(EffectState)
    mon.item, mon.item_was_given = item, True
    restart_state(battle, mon.item_state, item)
    refresh(battle, mon)
    single_event(battle, old, Event.END, old_state, mon)
    single_event(battle, item, Event.START, mon.item_state, mon)
    return True


@compiled
def makes_contact(battle: Battle, move: MoveData, attacker: Mon, defender: Mon = NOBODY) -> bool:
    """Naming the defender announces Protective Pads."""
    if not move.contact or not has_item(battle, attacker, Item.PROTECTIVE_PADS):
        return move.contact
    if defender.id:
        log(battle, Line.ACTIVATE, defender, titled(battle.effect))
        log(battle, Line.ACTIVATE, attacker, titled(Item.PROTECTIVE_PADS))
    return False
