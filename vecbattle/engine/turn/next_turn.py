"""Between turns: forgetting the last one, and working out what each Pokémon may do in the next."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.dispatch import call_hook, move_event, run_event
from vecbattle.engine.events.listeners import find_hook
from vecbattle.engine.gimmicks.dynamax import end_spent_dynamax, side_may_dynamax
from vecbattle.engine.pokemon.conditions import disable_move
from vecbattle.engine.pokemon.formes import apparent
from vecbattle.engine.pokemon.types import main_types, type_shields_from
from vecbattle.engine.state.attackers import keep_attackers
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, Phase, Secrecy
from vecbattle.engine.state.groups import are_adjacent, each_side, foes, id_at, member, slotted
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import OK, UNSET
from vecbattle.engine.state.queries import move_slots
from vecbattle.engine.state.records import Line, Token, Word, number, token, typing
from vecbattle.engine.state.rng import chance
from vecbattle.engine.turn.limits import has_run_too_long
from vecbattle.engine.turn.requests import make_requests
from vecbattle.engine.turn.switching import move_to_centre
from vecbattle.jit import compiled, inlined, stage


@inlined
def _ids_on_field(battle: Battle) -> int:
    ids = 0
    for place in range(SHAPE.sides * SHAPE.slots):
        ids |= 1 << id_at(battle.on_field, place)
    return ids & ~1


@inlined
def _forget_attacks(battle: Battle, mon: Mon, present: int) -> None:
    """A Pokémon remembers an attack for as long as the attacker stays in."""
    mon.known_type, mon.hurt_by_this_turn = mon.known_type or MECHANICS.reveals_true_types, 0
    mon.attackers &= present
    keep_attackers(mon, present)
    mon.attacked_this_turn = False


@inlined
def _check_moves(battle: Battle, mon: Mon) -> None:
    mon.maybe_disabled, mon.maybe_locked = False, False
    conditional = False
    for index in range(len(mon.moves)):
        mon.moves[index].disabled = Secrecy.NO
        conditional |= mon.moves[index].conditional
    run_event(battle, Event.DISABLE_MOVE, mon)
    if conditional:
        for slot in move_slots(mon):
            move = DEX.moves[slot.move]
            move_event(battle, move, Event.DISABLE_MOVE, mon)
            if move.cant_use_twice and mon.last_move == move.id:
                disable_move(mon, move.id)


@inlined
def _show_true_types(battle: Battle, mon: Mon) -> None:
    seen = apparent(battle, mon)
    types = main_types(battle, seen)
    if types != seen.apparent_types:
        log(battle, Line.START, mon, Word.TYPECHANGE, typing(types), Word.SILENT)
        seen.apparent_types = types
        if mon.added_type:
            log(battle, Line.START, mon, Word.TYPEADD, typing(mon.added_type), Word.SILENT)


@inlined
def _might_be_held(battle: Battle, mon: Mon) -> bool:
    return not mon.known_type or not type_shields_from(battle, mon, Cond.TRAPPED)


@inlined
def _check_traps(battle: Battle, mon: Mon) -> None:
    mon.trapped, mon.maybe_trapped = Secrecy.NO, False
    run_event(battle, Event.TRAP_POKEMON, mon)
    if is_heard(battle, mon, Event.MAYBE_TRAP_POKEMON) and _might_be_held(battle, mon):
        run_event(battle, Event.MAYBE_TRAP_POKEMON, mon)
    if battle.traps_suspected:
        for foe in foes(battle, mon):
            if ability := DEX.species[apparent(battle, foe).species].trapping_ability:
                _suspect_trap(battle, mon, foe, ability)


@compiled(cold=True)
def _suspect_trap(battle: Battle, mon: Mon, foe: Mon, ability: int) -> None:
    """The request must not give away whether the foe has a trapping ability that its species could have."""
    banned = battle.rules.banned_traps
    if ability not in (banned[0], banned[1], banned[2]) and _might_be_held(battle, mon):
        hook = find_hook(ability, Event.MAYBE_TRAP_POKEMON, Scope.FOE)
        call_hook(battle, hook, ability, Event.MAYBE_TRAP_POKEMON, battle.conditions[0], mon, foe, 0, OK)


@compiled(cold=True)
def _bring_last_two_together(battle: Battle) -> None:
    first, second = member(battle, battle.on_field, 0), member(battle, battle.on_field, 1)
    if battle.sides[0].left == battle.sides[1].left == 1 and second.id and not are_adjacent(first, second):
        move_to_centre(battle, first, Word.SILENT)
        move_to_centre(battle, second, Word.SILENT)
        log(battle, Line.CENTER)


@compiled(cold=True)
def _say_who_may_dynamax(battle: Battle) -> None:
    for side in each_side(battle):
        if side_may_dynamax(battle, side):
            player = token(Token.PLAYER_ID, side.index)
            log(battle, Line.CANDYNAMAX, NOBODY, player, token(Token.ONLY_FOR, side.index) if battle.turn == 1 else 0)


@stage
@compiled
def begin_turn(battle: Battle) -> None:
    battle.turn += 1
    battle.last_successful_move = 0
    if MECHANICS.dynamax:
        end_spent_dynamax(battle)
    for mon in slotted(battle):
        mon.newly_switched, mon.last_move_result, mon.move_result = False, mon.move_result, UNSET
        if battle.turn > 1:
            mon.used_item_this_turn, mon.hp_after_hurt = False, 0
            mon.stats_raised_this_turn, mon.stats_lowered_this_turn = False, False
        _check_moves(battle, mon)
        if mon.attackers:
            _forget_attacks(battle, mon, _ids_on_field(battle))
        if MECHANICS.reveals_true_types and not mon.terastallized:
            _show_true_types(battle, mon)
        _check_traps(battle, mon)
        mon.active_turns += int(not mon.fainted)
    for side in each_side(battle):
        side.fainted_last_turn, side.fainted_this_turn = side.fainted_this_turn, False
    if not has_run_too_long(battle):
        if SHAPE.slots > 2:
            _bring_last_two_together(battle)
        log(battle, Line.TURN, NOBODY, number(battle.turn))
        if SHAPE.is_multi and MECHANICS.dynamax:
            _say_who_may_dynamax(battle)
        if MECHANICS.quick_claw_odds[0]:
            battle.quick_claw_roll = chance(battle, MECHANICS.quick_claw_odds[0], MECHANICS.quick_claw_odds[1])
        make_requests(battle, Phase.MOVE)
