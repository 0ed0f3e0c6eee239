"""A battle begins with `new_battle`, then its seed, `add_mon` for each Pokémon, and `start_battle`."""

from vecbattle.dex.formats import Preview, Rules
from vecbattle.dex.ids import Cond, Gender, Item, Stat
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.dispatch import ONE
from vecbattle.engine.events.effect_states import attach
from vecbattle.engine.gimmicks.mega import mega_forme_for
from vecbattle.engine.gimmicks.terastal import may_terastallize
from vecbattle.engine.pokemon.formes import become_species, fill_slot, forget_turns
from vecbattle.engine.pokemon.stats import natural_stat
from vecbattle.engine.pokemon.types import TYPE_MASK
from vecbattle.engine.queue import enqueue, new_action
from vecbattle.engine.state.battle import (
    NOBODY,
    Act,
    Action,
    Battle,
    Mon,
    Phase,
    Side,
    Winner,
    four_sided,
    mon_at,
    side_at,
)
from vecbattle.engine.state.groups import each_side, party
from vecbattle.engine.state.listener_masks import refresh_field
from vecbattle.engine.state.log import log
from vecbattle.engine.state.records import Line, Token, Word, details, number, token
from vecbattle.engine.state.rng import draw
from vecbattle.engine.turn.loop import play_on
from vecbattle.engine.turn.requests import make_requests
from vecbattle.jit import clear, compiled, copy, inlined, scratch
from vecbattle.teams.builds import Build


@compiled
def new_battle(battle: Battle, rules: Rules) -> None:
    """Keeps what is lent to the battle."""
    workspace, log_address = battle.workspace, battle.log
    clear(battle)
    battle.workspace, battle.log = workspace, log_address
    copy(battle.rules, rules)
    battle.winner, battle.modifier, battle.conditions_taken = Winner.NOT_YET, ONE, 1
    if SHAPE.sides > 2:
        clear(four_sided(battle).sides)
        clear(four_sided(battle).mons)
    for index in range(SHAPE.sides):
        side_at(battle, index).index = index
    if rules.sleep_clause:
        attach(battle, battle.field_conditions, Cond.SLEEP_CLAUSE_MOD, NOBODY, 0)
    if rules.freeze_clause:
        attach(battle, battle.field_conditions, Cond.FREEZE_CLAUSE_MOD, NOBODY, 0)
    if rules.inverse_mod:
        attach(battle, battle.field_conditions, Cond.INVERSE_MOD, NOBODY, 0)
    if rules.guaranteed_secondary_mod:
        attach(battle, battle.field_conditions, Cond.GUARANTEED_SECONDARY_MOD, NOBODY, 0)
    refresh_field(battle)


@compiled
def add_mon(battle: Battle, side: Side, build: Build) -> Mon:
    """An unstated gender is drawn here, so the order in which the teams arrive matters."""
    mon = mon_at(battle, side.index * SHAPE.team_size + side.size + 1)
    mon.id, mon.side, mon.position = side.index * SHAPE.team_size + side.size + 1, side.index, side.size
    side.party[side.size] = mon.id
    side.size += 1
    side.left += 1
    copy(mon.build, build)
    species = DEX.species[build.species]
    mon.gender = build.gender or species.gender or Gender.MALE + draw(battle, 2)
    mon.base_species, mon.shown_species, mon.level = build.species, build.species, build.level
    mon.ability, mon.base_ability, mon.item = build.ability, build.ability, build.item
    mon.tera_type = build.tera_type or species.types & TYPE_MASK
    mon.max_hp = natural_stat(battle.rules, build, build.species, Stat.HP)
    mon.hp = mon.max_hp
    for index in range(len(mon.moves)):
        fill_slot(mon.moves[index], build.moves[index], DEX.moves[build.moves[index]].max_pp)
    mon.mega_forme = mega_forme_for(battle, mon)
    mon.can_tera = may_terastallize(battle, mon)
    forget_turns(mon)
    become_species(battle, mon, build.species)
    return mon


@inlined
def _previewed_item(mon: Mon) -> int:
    if not MECHANICS.preview_shows_items or not mon.item:
        return Word.EMPTY
    return Word.MAIL if MECHANICS.preview_shows_mail and mon.item == Item.MAIL else Word.ITEM


@compiled(cold=True)
def _preview_teams(battle: Battle) -> None:
    log(battle, Line.CLEARPOKE)
    for side in each_side(battle):
        for mon in party(battle, side):
            looks = details(mon, mon.species, mon.level, battle.rules.preview, Token.PREVIEW)
            player = token(Token.PLAYER_ID, side.index)
            if battle.rules.preview == Preview.OWN_TEAM:
                log(battle, Line.POKE, NOBODY, player, looks, Word.EMPTY, token(Token.ONLY_FOR, side.index))
            else:
                log(battle, Line.POKE, NOBODY, player, looks, _previewed_item(mon))
    log(battle, Line.TEAMPREVIEW, NOBODY, number(battle.rules.picked_size) if battle.rules.picked_size else 0)
    make_requests(battle, Phase.TEAM_PREVIEW)


@compiled
def start_battle(battle: Battle) -> None:
    action = scratch(Action)
    new_action(action, Act.START)
    enqueue(battle, action)
    battle.mid_turn = True
    if battle.rules.team_preview:
        _preview_teams(battle)
    else:
        play_on(battle)
