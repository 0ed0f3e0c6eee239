"""Changing a Pokémon's ability."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event, single_event
from vecbattle.engine.events.effect_states import restart_state
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, Staleness
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.listener_masks import refresh
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, worked
from vecbattle.engine.state.records import Line, Token, Word, because, of, titled, token, who
from vecbattle.jit import compiled, inlined


@compiled
def start_ability(battle: Battle, mon: Mon, source: Mon = NOBODY) -> None:
    single_event(battle, mon.ability, Event.START, mon.ability_state, mon, source)


@compiled
def end_ability(battle: Battle, mon: Mon) -> None:
    single_event(battle, mon.ability, Event.END, mon.ability_state, mon)


@compiled
def put_ability(battle: Battle, mon: Mon, ability: int) -> None:
    """With no event and no message."""
    mon.ability = ability
    restart_state(battle, mon.ability_state, ability)
    refresh(battle, mon)


@compiled
def force_ability(battle: Battle, mon: Mon, ability: int, start: bool = True) -> None:
    """For a change of forme, which nothing can refuse."""
    if mon.hp:
        end_ability(battle, mon)
        put_ability(battle, mon, ability)
        if start and MECHANICS.gained_abilities_start:
            start_ability(battle, mon)


@inlined
def is_permanent(ability: int) -> bool:
    return DEX.effects[ability].cant_suppress


@compiled
def set_ability(battle: Battle, mon: Mon, ability: int, source: Mon = NOBODY) -> int:
    old, cause = mon.ability, battle.effect
    if not mon.hp or is_permanent(ability) or is_permanent(old):
        return FAILED
    allowed = run_event(battle, Event.SET_ABILITY, mon, source, cause)
    if not worked(allowed):
        return allowed
    force_ability(battle, mon, ability, False)
    if cause in (Ability.MUMMY, Ability.LINGERING_AROMA):
        log(battle, Line.ACTIVATE, source, titled(cause), who(mon), token(Token.ABILITY_TAG, old))
    else:
        log(battle, Line.ABILITY, mon, ability or Word.EMPTY, old or Word.EMPTY, because(cause), of(source))
    if MECHANICS.gained_abilities_start:
        start_ability(battle, mon, source)
    return OK if old else BLOCKED


@compiled
def swap_abilities(battle: Battle, user: Mon, target: Mon) -> int:
    given, taken = user.ability, target.ability
    if user.fainted or target.fainted or DEX.effects[given].fail_skill_swap or DEX.effects[taken].fail_skill_swap:
        return FAILED
    if is_dynamaxed(battle, user) or is_dynamaxed(battle, target):
        return FAILED
    if given == taken and not MECHANICS.swaps_equal_abilities:
        return FAILED
    allowed = run_event(battle, Event.SET_ABILITY, target, user, Cond.SKILL_SWAP)
    if worked(allowed):
        allowed = run_event(battle, Event.SET_ABILITY, user, user, Cond.SKILL_SWAP)
    if not worked(allowed):
        return allowed
    shown = MECHANICS.skill_swap_names_abilities and not is_ally(user, target)
    first, second = (taken if shown else 0) or Word.EMPTY, (given if shown else 0) or Word.EMPTY
    log(battle, Line.ACTIVATE, user, Move.SKILL_SWAP, first, second, of(target))
    end_ability(battle, user)
    end_ability(battle, target)
    put_ability(battle, user, taken)
    put_ability(battle, target, given)
    user.volatile_staleness = Staleness.FRESH
    if not is_ally(user, target):
        target.volatile_staleness = Staleness.EXTERNAL
    if MECHANICS.gained_abilities_start:
        single_event(battle, given, Event.START, target.ability_state, target)
        single_event(battle, taken, Event.START, user.ability_state, user)
    return OK


@compiled
def break_illusion(battle: Battle, mon: Mon) -> None:
    if mon.illusion:
        single_event(battle, Ability.ILLUSION, Event.END, mon.ability_state, mon)
