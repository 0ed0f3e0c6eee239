"""Moves that restore HP or cure statuses."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.conditions.statuses import set_status_counter
from vecbattle.effects.conditions.weather import announce_own_sun
from vecbattle.effects.moves.requirements import is_asleep
from vecbattle.effects.moves.sequences import set_due_turn, turn_counter
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import scaled
from vecbattle.engine.field.conditions import remove_slot_condition
from vecbattle.engine.pokemon.boosts import MAX_STAGE, boost
from vecbattle.engine.pokemon.conditions import (
    clear_status,
    cure_status,
    drop_volatile,
    remove_volatile,
    replace_status,
)
from vecbattle.engine.pokemon.health import heal, restore_hp
from vecbattle.engine.pokemon.stats import natural_stat, staged_stat
from vecbattle.engine.pokemon.types import replace_type
from vecbattle.engine.state.accessors import set_types_before_roost
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Staleness
from vecbattle.engine.state.gimmicks import base_max_hp, undynamaxed
from vecbattle.engine.state.groups import actives, can_switch, is_ally, members, party, side_of, size_of, team_party
from vecbattle.engine.state.log import log, log_failure, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, OK, ok_if
from vecbattle.engine.state.queries import family_of, has_volatile, hits_substitute, move_slots, source_of
from vecbattle.engine.state.records import Line, Token, Word, because, health, of, titled, token
from vecbattle.engine.state.suppression import (
    has_ability,
    ignoring_ability,
    is_sun,
    mold_is_broken,
    weather,
    weather_in_move,
)
from vecbattle.jit import compiled, inlined

_TWO_THIRDS = 0.667


@compiled
def heal_or_fail(battle: Battle, mon: Mon, amount: int, source: Mon) -> int:
    if heal(battle, mon, amount, source):
        return OK
    log(battle, Line.FAIL, mon, Word.HEAL)
    return BLOCKED if MECHANICS.vain_healing_is_blocked else HANDLED


@inlined
def bask_in(battle: Battle, mon: Mon, felt: int) -> int:
    share = _TWO_THIRDS if is_sun(felt) else 0.5 if felt in (0, Cond.DELTA_STREAM) else 0.25
    return heal_or_fail(battle, mon, scaled(mon.max_hp, share), mon)


@on(Event.HIT, Move.MOONLIGHT, Move.MORNING_SUN, Move.SYNTHESIS)
def bask(battle: Battle, attacker: Mon) -> int:
    announce_own_sun(battle, attacker)
    return bask_in(battle, attacker, weather_in_move(battle, attacker))


@on(Event.HIT, Move.SHORE_UP)
def gather_sand(battle: Battle, attacker: Mon) -> int:
    share = _TWO_THIRDS if weather(battle) == Cond.SANDSTORM else 0.5
    return heal_or_fail(battle, attacker, scaled(attacker.max_hp, share), attacker)


@on(Event.HIT, Move.HEAL_PULSE, Move.FLORAL_HEALING)
def heal_other(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int:
    full = base_max_hp(battle, defender)
    amount = (full + 1) // 2
    if this == Move.HEAL_PULSE and has_ability(battle, attacker, Ability.MEGA_LAUNCHER):
        amount = scaled(full, 0.75)
    elif this == Move.FLORAL_HEALING and battle.terrain == Cond.GRASSY_TERRAIN:
        amount = scaled(full, _TWO_THIRDS)
    result = heal_or_fail(battle, defender, amount, attacker)
    if result == OK and not is_ally(attacker, defender):
        defender.staleness = Staleness.EXTERNAL
    return result


@on(Event.HIT, Move.JUNGLE_HEALING, Move.LUNAR_BLESSING)
def heal_and_cure(battle: Battle, attacker: Mon, defender: Mon) -> int:
    healed = heal(battle, defender, scaled(defender.max_hp, 0.25), attacker)
    return ok_if(cure_status(battle, defender) or healed)


@on(Event.HIT, Move.TAKE_HEART)
def boost_and_cure(battle: Battle, attacker: Mon) -> int:
    boosted = boost(battle, attacker, stages(Stat.SPA, 1, Stat.SPD, 1), attacker)
    return ok_if(cure_status(battle, attacker) or boosted)


@on(Event.HIT, Move.REFRESH)
def refresh_self(battle: Battle, attacker: Mon) -> int:
    return ok_if(attacker.status not in (Cond.SLEEP, Cond.FREEZE) and cure_status(battle, attacker))


@on(Event.HIT, Move.PURIFY)
def purify(battle: Battle, attacker: Mon, defender: Mon) -> int | None:
    if not cure_status(battle, defender):
        log_failure(battle, attacker)
        return HANDLED
    heal(battle, attacker, (attacker.max_hp + 1) // 2, attacker)


@on(Event.HIT, {Move.SMELLING_SALTS: Cond.PARALYSIS, Move.WAKE_UP_SLAP: Cond.SLEEP})
def rouse(battle: Battle, defender: Mon, status: Setting) -> None:
    if defender.status == status:
        cure_status(battle, defender)


@on(Event.SELF_HIT, Move.SPARKLY_SWIRL)
def swirl_over_team(battle: Battle, move: MoveData, attacker: Mon) -> None:
    log(battle, Line.ACTIVATE, attacker, titled(Move.AROMATHERAPY))
    for mon in party(battle, side_of(battle, attacker)):
        if mon == attacker or move.infiltrates or not hits_substitute(battle, move, mon):
            cure_status(battle, mon)


@on(Event.HIT, {Move.HEAL_BELL: Ability.SOUNDPROOF, Move.AROMATHERAPY: Ability.SAP_SIPPER})
def cure_team(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, ward: Setting) -> int:
    log_activation(battle, attacker)
    cured = False
    for mon in team_party(battle, defender):
        may_resist = mon != attacker and not mold_is_broken(battle, mon)
        if may_resist and mon.ability in (ward, Ability.GOOD_AS_GOLD) and not ignoring_ability(battle, mon):
            log(battle, Line.IMMUNE, mon, because(mon.ability))
        elif not (may_resist and move.id == Move.AROMATHERAPY and hits_substitute(battle, move, mon)):
            cured = cure_status(battle, mon) or cured
    return ok_if(cured)


@on(Event.TRY, Move.REST)
def need_rest(battle: Battle, attacker: Mon) -> int | None:
    if is_asleep(battle, attacker):
        return FAILED
    if attacker.hp == attacker.max_hp:
        log(battle, Line.FAIL, attacker, Word.HEAL)
        return BLOCKED
    if attacker.ability in (Ability.INSOMNIA, Ability.VITAL_SPIRIT) and not ignoring_ability(battle, attacker):
        log(battle, Line.FAIL, attacker, because(attacker.ability), of(attacker))
        return BLOCKED


@on(Event.HIT, Move.REST)
def rest(battle: Battle, attacker: Mon) -> int:
    result = replace_status(battle, attacker, Cond.SLEEP, attacker)
    if result == OK:
        set_status_counter(attacker.status_state, 3)
        heal(battle, attacker, attacker.max_hp, attacker)
    return result


@on(Event.HIT, Move.STRENGTH_SAP)
def sap_strength(battle: Battle, attacker: Mon, defender: Mon) -> int:
    if defender.boosts[Stat.ATK] == -MAX_STAGE:
        return FAILED
    strength = staged_stat(battle, defender, Stat.ATK)
    lowered = boost(battle, defender, stages(Stat.ATK, -1), attacker, by_self=True)
    return ok_if(heal(battle, attacker, strength, defender) or lowered)


@on(Event.HIT, Move.PAIN_SPLIT)
def split_pain(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    shared = undynamaxed(battle, defender, defender.hp)
    average = (attacker.hp + shared) // 2
    attacker.hp, defender.hp = min(average, attacker.max_hp), min(defender.hp - shared + average, defender.max_hp)
    log(battle, Line.SETHP, defender, health(defender), because(this), Word.SILENT)
    log(battle, Line.SETHP, attacker, health(attacker), because(this))


@on(Event.TRY_MOVE, Move.POLLEN_PUFF)
def need_freedom_to_heal(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    if is_ally(attacker, defender) and has_volatile(battle, attacker, Cond.HEAL_BLOCK):
        still_move(battle)
        log(battle, Line.CANT, attacker, titled(Cond.HEAL_BLOCK), this)
        return FAILED


@on(Event.TRY_HIT, Move.POLLEN_PUFF)
def spare_ally(move: MoveData, attacker: Mon, defender: Mon) -> None:
    if is_ally(attacker, defender):
        move.power, move.infiltrates = 0, True


@on(Event.HIT, Move.POLLEN_PUFF)
def feed_ally(battle: Battle, attacker: Mon, defender: Mon) -> int | None:
    if is_ally(attacker, defender) and not heal(battle, defender, base_max_hp(battle, defender) // 2, attacker):
        return HANDLED


says(Event.START, Cond.AQUA_RING, Line.START)


@on(Event.RESIDUAL, Cond.AQUA_RING, Cond.INGRAIN, Item.LEFTOVERS)
def heal_a_little(battle: Battle, holder: Mon) -> None:
    heal(battle, holder, base_max_hp(battle, holder) // 16)


@on(Event.START, Cond.ROOST)
def land(battle: Battle, holder: Mon, this: int) -> int | None:
    if holder.terastallized:
        return FAILED
    log(battle, Line.SINGLETURN, holder, titled(this))


@on(Event.TYPE, Cond.ROOST)
def fold_wings(state: EffectState, types: int) -> int:
    set_types_before_roost(state, types)  # for Transform, which copies them as they were
    return replace_type(types, Type.FLYING, 0)


@inlined
def wisher_forme(state: EffectState) -> int:
    """A Wish's size is settled when it is made, so it keeps the forme of a wisher whose maximum HP can change."""
    return state.move


@inlined
def set_wisher_forme(state: EffectState, species: int) -> None:
    state.move = species


@on(Event.START, Cond.WISH)
def make_wish(battle: Battle, state: EffectState, source: Mon) -> None:
    set_due_turn(state, turn_counter(battle) + 1)
    if family_of(source.base_species) in (Species.TERAPAGOS, Species.ZYGARDE):
        set_wisher_forme(state, source.base_species)
    if source.max_hp != base_max_hp(battle, source):  # it fainted in Dynamax, and was revived
        state.flag = True


@on(Event.END, Cond.WISH)
def grant_wish(battle: Battle, holder: Mon, state: EffectState) -> None:
    wisher = source_of(battle, state)
    max_hp = (
        natural_stat(battle.rules, wisher.build, state.move, Stat.HP) if state.move else base_max_hp(battle, wisher)
    )
    if state.flag:
        max_hp = wisher.max_hp
    if not holder.fainted and heal(battle, holder, max_hp // 2, holder):
        log(battle, Line.HEAL, holder, health(holder), because(Move.WISH), token(Token.WISHER, state.source))


@on(Event.TRY_HIT, Move.HEALING_WISH, Move.LUNAR_DANCE)
def need_heir(battle: Battle, attacker: Mon) -> int | None:
    if not can_switch(battle, attacker):
        log_failure(battle, attacker)
        return HANDLED


@compiled
def restore_fully(battle: Battle, heir: Mon, state: EffectState, wish: int) -> None:
    restore_hp(heir, heir.max_hp)
    clear_status(battle, heir)
    if wish == Cond.LUNAR_DANCE:
        for slot in move_slots(heir):
            slot.pp = slot.max_pp
    log(battle, Line.HEAL, heir, health(heir), because(state.cause))
    remove_slot_condition(battle, heir, wish)


@on((Event.SWITCH_IN, Event.SWAP), Cond.HEALING_WISH, Cond.LUNAR_DANCE)
def restore_heir(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    needed = holder.hp < holder.max_hp or holder.status != 0
    if this == Cond.LUNAR_DANCE:
        for slot in move_slots(holder):
            needed = needed or slot.pp < slot.max_pp
    if needed and not holder.fainted:
        restore_fully(battle, holder, state, this)


@on(Event.TRY_HIT, Move.REVIVAL_BLESSING)
def need_fallen_ally(battle: Battle, attacker: Mon) -> int:
    side = side_of(battle, attacker)
    return ok_if(side.left < side.size)


@on(Event.AFTER_MOVE, Move.SPARKLING_ARIA)
def soothe_burns(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if attacker.fainted or move.sheer_forced:
        for mon in actives(battle):
            drop_volatile(battle, mon, Cond.SPARKLING_ARIA)
        return
    for mon in members(battle, move.hit_targets):
        if mon != attacker and mon.is_active:
            soothed = remove_volatile(battle, mon, Cond.SPARKLING_ARIA) or size_of(move.hit_targets) > 1
            if soothed and mon.status == Cond.BURN:
                cure_status(battle, mon)
