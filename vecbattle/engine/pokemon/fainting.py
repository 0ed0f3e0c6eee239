"""Faints, and the end of the battle."""

from vecbattle.dex.events import Event
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event, single_event
from vecbattle.engine.pokemon.abilities import end_ability
from vecbattle.engine.pokemon.formes import revert, update_max_hp
from vecbattle.engine.pokemon.health import knock_out
from vecbattle.engine.state.accessors import forget, set_ending
from vecbattle.engine.state.battle import (
    NOBODY,
    Battle,
    Faint,
    Mon,
    Phase,
    Side,
    Winner,
    is_over,
    mon_at,
    win_for,
    winning_side,
)
from vecbattle.engine.state.gimmicks import base_max_hp, is_dynamaxed, set_hp_before_dynamax
from vecbattle.engine.state.groups import each_side, has_foes_left, mon_of, side_of, team_of
from vecbattle.engine.state.listener_masks import refresh
from vecbattle.engine.state.log import log
from vecbattle.engine.state.records import Line, Token, Word, details, token
from vecbattle.jit import clear, compiled, copy, inlined, scratch, stage


@compiled
def end_battle(battle: Battle, winner: int) -> None:
    if is_over(battle):
        return
    log(battle, Line.BLANK)
    if winner == Winner.TIE:
        log(battle, Line.TIE)
    else:
        log(battle, Line.WIN, NOBODY, token(Token.PLAYER_NAME, winning_side(winner)))
    battle.winner, battle.phase = winner, Phase.WAIT
    for side in each_side(battle):
        clear(side.request)


@compiled
def _declare_winner(battle: Battle, last_to_faint: Mon) -> None:
    winner = win_for(last_to_faint.side) if last_to_faint.id and MECHANICS.last_to_faint_wins else Winner.TIE
    for side in each_side(battle):
        if side.left:
            winner = win_for(team_of(side.index))
    end_battle(battle, winner)


@inlined
def check_win(battle: Battle, last_to_faint: Mon = NOBODY) -> bool:
    """If both sides run out at once, the one whose Pokémon fainted last wins."""
    for side in each_side(battle):
        if not has_foes_left(battle, side.index):
            _declare_winner(battle, last_to_faint)
            return True
    return False


@compiled
def _faint(battle: Battle, mon: Mon, source: Mon, cause: int) -> None:
    log(battle, Line.FAINT, mon)
    side = side_of(battle, mon)
    side.left = max(0, side.left - 1)
    side.total_fainted = min(100, side.total_fainted + 1)
    run_event(battle, Event.FAINT, mon, source, cause)
    end_ability(battle, mon)
    single_event(battle, mon.item, Event.END, mon.item_state, mon)
    if mon.reverts_on_faint and not mon.transformed:
        mon.base_species, mon.base_ability = mon.build.species, mon.build.ability
    if mon.ability != mon.base_ability:
        # If it is revived in its slot, its own ability ends on this state, and reads only Air Lock's flag as its own.
        forget(mon.ability_state)
        set_ending(mon.ability_state, DEX.effects[mon.ability].suppress_weather)
    if is_dynamaxed(battle, mon):
        set_hp_before_dynamax(mon, base_max_hp(battle, mon))
    revert(battle, mon)
    mon.fainted, mon.is_active, mon.illusion, mon.terastallized = True, False, 0, 0
    refresh(battle, mon)
    if mon.reverts_on_faint:
        mon.shown_species, mon.reverts_on_faint = mon.species, False
        log(battle, Line.DETAILSCHANGE, mon, details(mon, mon.species, mon.level), Word.SILENT)
        update_max_hp(battle, mon)
    side.fainted_this_turn = True


@stage
@inlined
def interrupt_turn(battle: Battle) -> None:
    """After faints. The first generations cancel actions here."""


@compiled
def _announce(battle: Battle, may_end: bool) -> bool:
    count, faint = battle.faint_count, scratch(Faint)
    while battle.faint_count:
        copy(faint, battle.faints[0])
        battle.faint_count -= 1
        waiting = battle.faint_count
        for i in range(waiting):
            copy(battle.faints[i], battle.faints[i + 1])
        _faint(battle, mon_of(battle, faint.mon), mon_of(battle, faint.source), faint.cause)
        may_end = may_end or battle.faint_count > waiting
    interrupt_turn(battle)
    last = mon_of(battle, faint.mon)
    if may_end and check_win(battle, last):
        return True
    run_event(battle, Event.AFTER_FAINT, last, mon_of(battle, faint.source), faint.cause, count)
    return False


@compiled(cold=True)
def announce_latest_faint_first(battle: Battle) -> None:
    if battle.faint_count and not is_over(battle):
        latest = scratch(Faint)
        copy(latest, battle.faints[battle.faint_count - 1])
        for i in range(battle.faint_count - 1, 0, -1):
            copy(battle.faints[i], battle.faints[i - 1])
        copy(battle.faints[0], latest)
        _announce(battle, True)


@compiled(cold=True)
def knock_out_side(battle: Battle, side: Side) -> None:
    """A player forfeits a free-for-all, and the others play on."""
    side.left = 0
    if leader := side.active[0]:
        knock_out(battle, mon_at(battle, leader))
    if not (battle.faint_count and _announce(battle, True)) and not check_win(battle):
        clear(side.request)
        clear(side.choice)


@inlined
def announce_faints(battle: Battle, may_end: bool = True) -> bool:
    """Whether these faints ended the battle."""
    return battle.faint_count > 0 and not is_over(battle) and _announce(battle, may_end)
