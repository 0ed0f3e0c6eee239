"""The chances of a hit and a critical hit, which are read off the engine's draws, and of each number of hits."""

from vecbattle.calc.positions import copy_position
from vecbattle.calc.verdict.layout import Moment, Playout
from vecbattle.dex.ids import Cond, Item
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.moves.accuracy import passes_accuracy
from vecbattle.engine.moves.using import begin_move, use_move
from vecbattle.engine.pokemon.conditions import drop_volatile
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.state.rng import DrawKind
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, inlined

_MOST_USUAL_HITS, _FEWEST_LOADED_HITS, _MOST_HITS = 5, 4, 10


@inlined
def watch_draws(battle: Battle, kind: int) -> None:
    """The next draw of this kind is noted, and succeeds."""
    script = battle.workspace.script
    script.fixed[kind], script.count, script.planned, script.draws[0].result = 0, 0, 1, 0


@inlined
def chance_drawn(battle: Battle, if_none: float) -> float:
    script = battle.workspace.script
    return min(1.0, script.draws[0].threshold / script.draws[0].sides) if script.count else if_none


@compiled(cold=True)
def accuracy_of(playout: Playout, battle: Battle, move: MoveData, attacker: Mon) -> float:
    trial = playout.work.trial
    copy_position(trial, battle)
    user, target = mon_of(trial, attacker.id), mon_of(trial, playout.work.defender)
    watch_draws(trial, DrawKind.ACCURACY)
    if MECHANICS.ivs_are_dvs:  # there the check is no stage of its own, so the whole move is used
        user.hp = max(1, user.hp)
        drop_volatile(trial, user, Cond.TWO_TURN_MOVE)
        use_move(trial, begin_move(trial, move.id), user, target, True)
        if has_volatile(trial, user, Cond.TWO_TURN_MOVE):
            use_move(trial, begin_move(trial, move.id), user, target, True)
    else:
        passes_accuracy(trial, move, user, target)
    trial.workspace.script.fixed[DrawKind.ACCURACY] = 1
    return chance_drawn(trial, 1.0)


@inlined
def _weight_of_count(move: MoveData, is_loaded: bool, count: int) -> float:
    if move.max_hits == _MOST_HITS:
        return float(count >= _FEWEST_LOADED_HITS)
    if move.max_hits != _MOST_USUAL_HITS:
        return float(count >= move.min_hits)
    weight = 0.0
    for drawn in MECHANICS.hit_counts:
        is_redrawn = is_loaded and drawn < _FEWEST_LOADED_HITS
        weight += 0.5 * (count >= _FEWEST_LOADED_HITS) if is_redrawn else float(drawn == count)
    return weight


@compiled
def chance_of_last_hit(playout: Playout, moment: Moment, user: Mon) -> float:
    """That no hit is planned after the one that comes next."""
    move = moment.move
    if playout.options.varying_hits and not playout.setup.hit_count:
        is_loaded = MECHANICS.loaded_dice_adds_hits and has_item(moment.battle, user, Item.LOADED_DICE)
        if move.min_hits < move.max_hits or (is_loaded and move.max_hits == _MOST_HITS):
            total = 0.0
            for count in range(move.hit, move.max_hits + 1):
                total += _weight_of_count(move, is_loaded, count)
            return _weight_of_count(move, is_loaded, move.hit) / total
    return float(move.hit >= moment.planned)
