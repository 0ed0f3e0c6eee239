"""The compiled pieces that every batch kernel is made of. They work on bare structs, with any attached log."""

from collections.abc import Iterator
from typing import Annotated

from vecbattle.actions.any_shape import choose, find_options, random_decision
from vecbattle.actions.legal import is_asked
from vecbattle.actions.numbering import Options, forfeits
from vecbattle.dex.formats import Rules
from vecbattle.dex.shapes import SIDE_LIMIT
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.pokemon.fainting import end_battle, knock_out_side
from vecbattle.engine.state.battle import Battle, Mon, Phase, Winner, four_sided, is_over, mon_at, side_at
from vecbattle.engine.state.groups import slot_count
from vecbattle.engine.state.rng import RngSource
from vecbattle.engine.turn.choices import choose_default
from vecbattle.engine.turn.loop import all_have_chosen, commit_choices
from vecbattle.engine.turn.setup import add_mon, new_battle, start_battle
from vecbattle.jit import (
    I32,
    I64,
    Array,
    Flag,
    Struct,
    address_of,
    clear,
    compiled,
    copy,
    inlined,
    prefetch,
    size_of,
    struct_at,
    wrap64,
)
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.teams.builds import TEAM_SIZE, Build

_GOLDEN_RATIO = wrap64(0x9E3779B97F4A7C15)
_FIRST_MIXER, _SECOND_MIXER = wrap64(0xBF58476D1CE4E5B9), wrap64(0x94D049BB133111EB)
_SEED, _TEAMS, _ACTION_SEED = 0, (1, 2, 4, 5), 3  # places in a battle's stream of hashes
_FAINTED, _MON_HOT_END = vars(Mon)["fainted"].offset, vars(Mon)["own_moves"].offset


class _TeamBuilds(Struct):
    builds: Annotated[Array[I32], TEAM_SIZE]


class TeamPoolArrays(Struct):
    """The teams that one side plays with: the addresses of a pool's arrays."""

    builds: I64
    teams: I64
    keys: I64  # the pool's key, or one for each battle about to start
    size: I64  # 0 if Python has supplied a team for each battle about to start, in order
    thresholds: I64  # 0, or for drawing a row's team by weight: the sum of the shares up to each team, as floats


class Setup(Struct):
    """All that starting a battle needs."""

    rules: Rules
    seed: I64
    pools: Annotated[Array[TeamPoolArrays], SIDE_LIMIT]
    skip_preview: Flag
    shows_sheets: Flag  # open team sheets, for whoever keeps the players' views
    starts_over: Flag  # rows go back to their first episode, and the batch takes the seed


class Origin(Struct):
    """How one battle starts."""

    seed: I64  # Showdown's
    teams: Annotated[Array[I32], SIDE_LIMIT]  # places in the sides' pools


class LegalActions(Struct):
    """What the players may do. A batch has room for only as many as its battles have."""

    players: Annotated[Array[Options], SIDE_LIMIT]


class _BattleHeader(Struct):
    """As large as the part of a battle that comes before its queue."""

    data: Annotated[Array[I64], -(-vars(Battle)["queue"].offset // 8)]


@inlined
def _shifted(value: int, places: int) -> int:
    return value >> places & (1 << 64 - places) - 1


@inlined
def hashed(key: int, counter: int) -> int:
    """SplitMix64: 64 random bits for each counter. The result is a good key in its turn."""
    value = wrap64(key + (counter + 1) * _GOLDEN_RATIO)
    value = wrap64((value ^ _shifted(value, 30)) * _FIRST_MIXER)
    value = wrap64((value ^ _shifted(value, 27)) * _SECOND_MIXER)
    return value ^ _shifted(value, 31)


@inlined
def battle_key(seed: int, index: int, episode: int) -> int:
    return hashed(hashed(hashed(seed, 0), index), episode)


@inlined
def draw_origin(origin: Origin, setup: Setup, index: int, episode: int) -> int:
    """The battle that a row plays in one episode. Returns the seed for `random_decision_of`."""
    key = battle_key(setup.seed, index, episode)
    origin.seed = hashed(key, _SEED)
    for player in range(SHAPE.sides):
        origin.teams[player] = _shifted(hashed(key, _TEAMS[player]), 1) % max(1, setup.pools[player].size)
    return hashed(key, _ACTION_SEED)


@inlined
def random_decision_of(legal: LegalActions, player: int, action_seed: int) -> int:
    return random_decision(legal.players[player], hashed(action_seed, player))


@inlined
def next_action_seed(action_seed: int) -> int:
    """The seed of the random actions of the next step."""
    return wrap64(action_seed + SHAPE.sides * _GOLDEN_RATIO)


@inlined
def seed_battle(battle: Battle, seed: int) -> None:
    battle.rng.source, battle.rng.state = RngSource.LCG, seed


@inlined
def _team_builds(setup: Setup, origin: Origin, player: int, team_place: int) -> Iterator[Build]:
    pool = setup.pools[player]
    team = struct_at(
        _TeamBuilds, pool.teams + (origin.teams[player] if pool.size else team_place) * size_of(_TeamBuilds)
    )
    for build in team.builds:
        if build:
            yield struct_at(Build, pool.builds + build * size_of(Build))


@compiled
def begin(battle: Battle, setup: Setup, origin: Origin, team_place: int = 0) -> None:
    """Plays up to the first decision. `team_place` is the battle's place among the teams that Python has supplied."""
    for player in range(SHAPE.sides):
        for build in _team_builds(setup, origin, player, team_place):
            prefetch(address_of(build))
    new_battle(battle, setup.rules)
    seed_battle(battle, origin.seed)
    for player in range(SHAPE.sides):
        for build in _team_builds(setup, origin, player, team_place):
            prefetch(address_of(DEX.species[build.species]))
            for move in build.moves:
                prefetch(address_of(DEX.moves[move]))
    for player in range(SHAPE.sides):
        for build in _team_builds(setup, origin, player, team_place):
            add_mon(battle, side_at(battle, player), build)
    start_battle(battle)
    if setup.skip_preview and setup.rules.team_preview:
        for player in range(SHAPE.sides):
            choose_default(battle, side_at(battle, player))
        commit_choices(battle)


@inlined
def has_stopped(battle: Battle) -> bool:
    return is_over(battle) or battle.fault


@inlined
def _has_options(battle: Battle, options: Options) -> bool:
    for slot in range(slot_count(battle)):
        if not options.slots[slot]:
            return False
    return True


@inlined
def find_legal_actions(battle: Battle, legal: LegalActions) -> None:
    for player in range(0 if battle.fault else SHAPE.sides):
        side, options = side_at(battle, player), legal.players[player]
        find_options(battle, side, options)
        # Showdown has a dead end: a Revival Blessing put off until a partner's has revived the last to have fainted.
        if battle.phase == Phase.SWITCH and is_asked(battle, side) and not _has_options(battle, options):
            battle.fault = True
    for player in range(SHAPE.sides if battle.fault else 0):
        clear(legal.players[player])


@inlined
def must_act(legal: LegalActions, player: int) -> bool:
    return legal.players[player].slots[0] != 0


@inlined
def _nth(player: int, first: int, second: int, third: int, fourth: int) -> int:
    return (fourth if player == 3 else third) if player > 1 else second if player else first


@compiled(cold=True)
def _forfeit(battle: Battle, quitters: int) -> None:
    """`quitters` has a bit for each player. A free-for-all goes on without them."""
    if not SHAPE.is_free_for_all:
        halves = (quitters | quitters >> 2) & 3
        end_battle(battle, Winner.TIE if halves == 3 else Winner.P2 if halves == 1 else Winner.P1)
        return
    for player in range(SHAPE.sides):
        if quitters >> player & 1 and side_at(battle, player).left and not is_over(battle):
            knock_out_side(battle, side_at(battle, player))
            if not is_over(battle) and all_have_chosen(battle):
                commit_choices(battle)


@compiled
def advance(battle: Battle, legal: LegalActions, first: int, second: int, third: int = 0, fourth: int = 0) -> None:
    """One step of a battle that has not stopped. Each decision is legal, or 0 for a player who is not asked."""
    quitters = 0
    for player in range(SHAPE.sides):
        quitters |= int(forfeits(_nth(player, first, second, third, fourth))) << player
    if quitters:
        _forfeit(battle, quitters)
        return
    for player in range(SHAPE.sides):
        side, decision = side_at(battle, player), _nth(player, first, second, third, fourth)
        if must_act(legal, player):
            choose(battle, side, decision)
    if all_have_chosen(battle):
        commit_choices(battle)


@inlined
def fingerprint(battle: Battle) -> int:
    """Differs between two battles that went differently, with few exceptions."""
    value = hashed(battle.rng.state, battle.turn << 2 | battle.winner & 3)
    for mon_id in range(1, SHAPE.sides * TEAM_SIZE + 1):
        value = wrap64(value * _GOLDEN_RATIO + mon_at(battle, mon_id).hp)
    return value


@inlined
def copy_battle(target: Battle, source: Battle) -> None:
    """Leaves out the unused ends of the queue and of the conditions, which nothing reads."""
    copy(struct_at(_BattleHeader, address_of(target)), struct_at(_BattleHeader, address_of(source)))
    for place in range(source.queue_length):
        copy(target.queue[place], source.queue[place])
    for place in range(source.faint_count):
        copy(target.faints[place], source.faints[place])
    copy(target.mons, source.mons)
    copy(target.early, source.early)
    if SHAPE.sides > 2:
        copy(four_sided(target).sides, four_sided(source).sides)
        copy(four_sided(target).mons, four_sided(source).mons)
    taken, place = source.conditions_taken, 0
    while taken:
        copy(target.conditions[place], source.conditions[place])
        taken, place = taken >> 1, place + 1


@inlined
def prefetch_header(battle: Battle) -> None:
    for offset in range(0, size_of(_BattleHeader) + 2 * CACHE_LINE, CACHE_LINE):
        prefetch(address_of(battle) + offset)


@inlined
def prefetch_bench(battle: Battle) -> None:
    """The line of each Pokémon that options read."""
    for mon in battle.mons:
        prefetch(address_of(mon) + _FAINTED)


@inlined
def prefetch_actives(battle: Battle) -> None:
    """Reads the header, so it comes a while after `prefetch_header`."""
    for side in battle.sides:
        for mon_id in side.active:
            if mon_id:
                for offset in range(0, _MON_HOT_END, CACHE_LINE):
                    prefetch(address_of(battle.mons[mon_id - 1]) + offset)
    for offset in range(0, 3 * CACHE_LINE, CACHE_LINE):
        prefetch(address_of(battle.conditions) + offset)
