"""Checks roots against the real battles that their views came from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import PLAYERS
from vecbattle.batch.observing import Watched
from vecbattle.batch.play import has_stopped
from vecbattle.dex.ids import Ability, Cond, Item, Move
from vecbattle.engine.outcomes import FAILED, UNSET
from vecbattle.engine.state import Act, Battle
from vecbattle.jit import as_numpy, clear, compiled, inlined, kernel
from vecbattle.search.casting import has_move
from vecbattle.search.essence import Essence, MonEssence, distil
from vecbattle.search.following import RowFollower
from vecbattle.search.predictions import PredictionError
from vecbattle.search.situations import Situation
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.pools import Pool
from vecbattle.view import kernels
from vecbattle.view.roster import percent_of

_EXAMPLES = 20
_DRAWN_COUNTS = (Cond.CONFUSION, Cond.LOCKED_MOVE)
_SET_BY_PENDING_MOVE = (
    Cond.FLINCH,
    Cond.COUNTER,
    Cond.MIRROR_COAT,
    Cond.FOCUS_PUNCH,
    Cond.BEAK_BLAST,
    Cond.CHILLY_RECEPTION,
)


@dataclass
class RootCheck:
    """Views are counted for both players at every decision. The three counts of differences should be 0."""

    views: int = 0
    refused: int = 0  # the true team, as a prediction
    observations: int = 0  # or masks
    states: int = 0
    deceived: int = 0  # views whose state was not compared, since an Illusion had misled them
    fields: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)

    def note(self, where: str, name: str, text: str) -> None:
        self.fields[name] += 1
        if self.fields[name] <= 3 and len(self.examples) < _EXAMPLES * 3:
            self.examples.append(f"{where}: {text}")


@inlined
def _knows(mon: MonEssence, move: int) -> bool:
    return move in (mon.moves[0], mon.moves[1], mon.moves[2], mon.moves[3])


@compiled
def _blank_unread(mon: MonEssence) -> None:
    """Memories that only a few moves read are compared where the Pokémon has such a move."""
    if _knows(mon, Move.STOMPING_TANTRUM) or _knows(mon, Move.TEMPER_FLARE) or mon.item == Item.METRONOME:
        mon.move_result = int(mon.move_result == FAILED - UNSET)
    else:
        mon.move_result = 0
    mon.times_attacked *= int(has_move(mon.build, Move.RAGE_FIST))
    mon.last_type_used, mon.staleness, mon.damage_this_turn, mon.attackers_this_turn = 0, 0, 0, 0
    mon.used_item_this_turn = False
    clear(mon.build)


@compiled
def _blank_mon(mon: MonEssence, true: MonEssence, is_foe: bool, slots: int, has_appeared: bool) -> None:
    if mon.status == Cond.SLEEP and mon.slept_by_foe:
        mon.status_count = 0
    if is_foe:
        regenerated = mon.position >= slots and mon.ability == Ability.REGENERATOR
        alike = percent_of(mon.hp, max(1, mon.max_hp)) == percent_of(true.hp, max(1, true.max_hp))
        if alike or (regenerated and abs(mon.hp - true.hp) <= mon.max_hp // 100 + 1):
            mon.hp = true.hp
        mon.position, mon.gender = min(mon.position, slots), mon.gender * int(has_appeared)
        mon.trapped = min(1, mon.trapped)
    _blank_unread(mon)


@compiled
def _blank_conditions(essence: Essence, hit_substitutes: int, is_open: bool) -> None:
    kept = 0
    for index in range(essence.condition_count):
        memory = essence.conditions[index]
        if memory.effect in _DRAWN_COUNTS or (
            memory.effect == Cond.SUBSTITUTE and hit_substitutes >> memory.holder & 1
        ):
            memory.count = 0
        elif memory.effect == Cond.PARTIALLY_TRAPPED:
            memory.duration = 0
        if not (is_open and memory.effect in _SET_BY_PENDING_MOVE):
            essence.conditions[kept] = memory
            kept += 1
    for index in range(kept, essence.condition_count):
        clear(essence.conditions[index])
    essence.condition_count = kept


@kernel
def blank_hidden(essence: Essence, true: Essence, player: int, appeared: int, hit_substitutes: int) -> None:
    """Blanks the fields that docs/search.md lists as hidden. The last two have a bit for each Pokémon's id."""
    for index in range(2 * TEAM_SIZE):
        is_foe, has_appeared = index // TEAM_SIZE != player, appeared >> index + 1 & 1 != 0
        _blank_mon(essence.mons[index], true.mons[index], is_foe, essence.rules.slots, has_appeared)
    is_open = essence.queue[0].kind != Act.PASS
    _blank_conditions(essence, hit_substitutes, is_open)
    movers = 0
    for deed in essence.queue:
        movers |= int(deed.kind == Act.MOVE) << deed.mon
        clear(deed)
    essence.queue[0].kind, essence.queue[0].move, essence.last_successful_move = int(is_open), movers, 0
    foe = essence.sides[1 - player]
    foe.picks = 0
    clear(foe.choice)
    for offer in foe.offers:  # whether it has been refused a choice
        offer.trapped, offer.maybe_trapped = offer.trapped or offer.maybe_trapped, False
        clear(offer.refused)


def _differences(one: NDArray[Any], other: NDArray[Any], name: str = "") -> Iterator[tuple[str, str, Any, Any]]:
    """Each field's name without its indexes, its full name, and both values."""
    if one.tobytes() == other.tobytes():
        return
    if one.dtype.names and not one.shape:
        for key in one.dtype.names:
            yield from _differences(one[key], other[key], f"{name}.{key}".lstrip("."))
    elif one.dtype.names:
        for index in range(len(one)):
            yield from _differences(one[index, ...], other[index, ...], f"{name}[{index}]")
    else:
        yield "".join(part.partition("]")[2] or part * ("]" not in part) for part in name.split("[")), name, one, other


def _disguised(battle: Battle) -> bool:
    return any(mon.is_active and mon.illusion for mon in battle.mons)


def _compare_states(check: RootCheck, where: str, situation: Situation, root: Battle, real: Battle) -> None:
    knowledge, built, true = situation.knowledge, Essence(), Essence()
    foe, slots = 1 - knowledge.player, real.rules.slots
    team, roles = knowledge.public.teams[foe], situation.casts.sides[foe].roles
    appeared = sum(1 << foe * TEAM_SIZE + role for role in list(roles)[: team.count])
    places = [(side, slot) for side in range(2) for slot in range(slots)]
    hit = sum(
        knowledge.traces.stays[2 * side + slot].substitute_hit << real.sides[side].active[slot] for side, slot in places
    )
    distil(built, root)
    distil(true, real)
    for essence in (built, true):
        blank_hidden(essence, true, knowledge.player, appeared, hit)
    if bytes(built) != bytes(true):
        check.states += 1
        for name, path, got, wanted in _differences(as_numpy(built), as_numpy(true)):
            check.note(where, name, f"{path} is {got}, not {wanted}")


def _observed(position: Watched, player: int) -> list[bytes]:
    forms = [kernels.observe(position.views, position.battle, player, form) for form in ("vector", "ids")]
    return [each.tobytes() for each in (*forms, kernels.masks(position.battle, player))]


def _check_row(check: RootCheck, battles: Battles, row: int, name: str) -> None:
    store, root = store_of(battles), Watched()
    follower, format = RowFollower(store, row), store.dealer.format
    teams = [Pool.from_teams([pool.team(index)]) for pool, index in (store.team_of(row, side) for side in range(2))]
    real, step, was_disguised, deceived = follower.position, 0, set[int](), False
    while not has_stopped(real.battle):
        # An Illusion that left the field unbroken is never put right.
        disguised = {mon.id for mon in real.battle.mons if mon.is_active and mon.illusion}
        deceived = deceived or any(not real.battle.mons[each - 1].is_active for each in was_disguised - disguised)
        was_disguised = disguised
        for player in range(2):
            where = f"battle {name}, step {step}, turn {real.battle.turn}, {PLAYERS[player]}"
            check.views += 1
            try:
                situation = Situation(format, follower.knowledge(player), teams[1 - player])
            except PredictionError as error:
                check.refused += 1
                check.note(where, "prediction", str(error))
                continue
            situation.build(root, check.views)
            if _observed(root, player) != _observed(real, player):
                check.observations += 1
                check.note(where, "observation", "the observation or the mask differs")
            if deceived or any((each - 1) // TEAM_SIZE != player for each in disguised):
                check.deceived += 1
            else:
                _compare_states(check, where, situation, root.battle, real.battle)
        follower.step()
        step += 1


def check_roots(format: str = "gen9randombattle", battles: int = 2000, seed: int = 0, teams: Any = None) -> RootCheck:
    """Plays random battles, and at each decision builds each player's root with the true team as its prediction."""
    check, batch = RootCheck(), Battles(format, battles, seed, teams=teams)
    while not batch.done.all():
        batch.step(batch.random_actions())
    for row in range(battles):
        _check_row(check, batch, row, str(row))
    return check
