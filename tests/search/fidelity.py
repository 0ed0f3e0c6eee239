"""Checks roots against the real battles that their views came from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import PLAYERS
from vecbattle.batch.replaying import ObservedBattle, RowReplay
from vecbattle.dex.ids import SHOWDOWN_IDS, Ability, Cond, Item, Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Act, Battle, Phase
from vecbattle.engine.state.groups import in_slot
from vecbattle.engine.state.outcomes import FAILED, UNSET
from vecbattle.jit import as_numpy, clear, compiled, inlined, kernel, using
from vecbattle.observations import kernels
from vecbattle.search.canonical import CanonicalMon, CanonicalState, canonicalize
from vecbattle.search.roots.conditions import may_have_calmed
from vecbattle.search.roots.knowledge import Knowledge
from vecbattle.search.roots.predictions import PredictionError
from vecbattle.search.roots.sampler import RootSampler, row_knowledge
from vecbattle.search.roots.sets import has_move
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.pools import TeamPool
from vecbattle.tracking.roster import percent_of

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
    deceived: int = 0  # views in which an Illusion hides more, so that less of its team is compared
    fields: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)

    def note(self, where: str, name: str, text: str) -> None:
        self.fields[name] += 1
        if self.fields[name] <= 3 and len(self.examples) < _EXAMPLES * 3:
            self.examples.append(f"{where}: {text}")


@inlined
def _knows(mon: CanonicalMon, move: int) -> bool:
    return move in (mon.moves[0], mon.moves[1], mon.moves[2], mon.moves[3])


@compiled
def _blank_unread(mon: CanonicalMon) -> None:
    """Memories that only a few moves read are compared where the Pokémon has such a move."""
    if _knows(mon, Move.STOMPING_TANTRUM) or _knows(mon, Move.TEMPER_FLARE) or mon.item == Item.METRONOME:
        mon.move_result = int(mon.move_result == FAILED - UNSET)
    else:
        mon.move_result = 0
    mon.times_attacked *= int(has_move(mon.build, Move.RAGE_FIST))
    mon.last_type_used, mon.staleness, mon.damage_this_turn, mon.attackers_this_turn = 0, 0, 0, 0
    mon.used_item_this_turn, mon.last_target_loc = False, 0
    if not _knows(mon, Move.LAST_RESORT):
        clear(mon.used)
    clear(mon.build)
    clear(mon.attacks_taken)
    mon.last_base_move, mon.max_hp = 0, mon.max_hp if mon.hp or not MECHANICS.dynamax else 0
    if MECHANICS.dynamax:  # the foe is not told which move a Max Move came from
        clear(mon.pp)
        mon.once_used = 0
    if MECHANICS.ivs_are_dvs:
        mon.has_tried_to_move, mon.hurt_this_turn = False, False


@compiled
def _blank_mon(mon: CanonicalMon, true: CanonicalMon, is_foe: bool, slots: int, has_appeared: bool) -> None:
    if mon.status == Cond.SLEEP and (mon.slept_by_foe or slots > 1):
        mon.status_count = 0
    if is_foe:
        regenerated = mon.position >= slots and mon.ability in (Ability.REGENERATOR, Ability.TRACE, Ability.IMPOSTER)
        alike = percent_of(mon.hp, max(1, mon.max_hp)) == percent_of(true.hp, max(1, true.max_hp))
        if alike or (regenerated and abs(mon.hp - true.hp) <= mon.max_hp // 100 + 1):
            mon.hp = true.hp
        mon.position, mon.gender = min(mon.position, slots), mon.gender * int(has_appeared)
        mon.trapped = min(1, mon.trapped)
    _blank_unread(mon)


@compiled
def _drop_blank_conditions(canonical: CanonicalState) -> None:
    kept = 0
    for memory in canonical.conditions:
        if memory.effect:
            canonical.conditions[kept] = memory
            kept += 1
    for index in range(kept, canonical.condition_count):
        clear(canonical.conditions[index])
    canonical.condition_count = kept


@compiled
def _blank_conditions(canonical: CanonicalState, hit_substitutes: int, movers: int, is_open: bool) -> None:
    for memory in canonical.conditions:
        was_hit = memory.effect == Cond.SUBSTITUTE and hit_substitutes >> memory.side & 1 != 0
        if was_hit or memory.effect in _DRAWN_COUNTS:
            memory.count = 0
        elif memory.effect == Cond.PARTIALLY_TRAPPED:
            binder = canonical.mons[memory.source - 1]  # once it has left, the hold does nothing until it ends
            memory.duration, memory.effect = 0, memory.effect * int(binder.has_begun_a_turn)
        elif DEX.moves[memory.move].charge:
            memory.tally = 0
        elif is_open and memory.effect == Cond.STALL and memory.duration == 1:
            memory.effect *= movers >> memory.side & 1  # otherwise it ends with the turn, unread
        elif is_open and memory.effect in _SET_BY_PENDING_MOVE:
            memory.effect = 0
    _drop_blank_conditions(canonical)


@kernel
def blank_hidden(
    canonical: CanonicalState, true: CanonicalState, player: int, appeared: int, hit_substitutes: int
) -> None:
    """Blanks the fields that docs/search.md lists as hidden. The last two have a bit for each Pokémon's id."""
    for index in range(2 * TEAM_SIZE):
        is_foe, has_appeared = index // TEAM_SIZE != player, appeared >> index + 1 & 1 != 0
        _blank_mon(canonical.mons[index], true.mons[index], is_foe, canonical.rules.slots, has_appeared)
    copies = False
    for mon in canonical.mons:
        copies = copies or _knows(mon, Move.COPYCAT)
    canonical.last_move, canonical.last_base_move, canonical.quick_claw_roll = (
        canonical.last_move * int(copies),
        0,
        False,
    )
    clear(canonical.early)
    is_open = canonical.queue[0].kind != Act.PASS
    movers = 0
    for deed in canonical.queue:
        movers |= int(deed.kind == Act.MOVE and canonical.mons[deed.mon - 1].hp > 0) << deed.mon
        clear(deed)
    _blank_conditions(canonical, hit_substitutes, movers, is_open)
    canonical.queue[0].kind, canonical.queue[0].move, canonical.last_successful_move = int(is_open), movers, 0
    foe = canonical.sides[1 - player]
    foe.picks = 0
    clear(foe.choice)
    for offer in foe.requests:  # whether it has been refused a choice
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


@kernel
def blank_rampage(canonical: CanonicalState, mon_id: int, slot: int) -> None:
    for memory in canonical.conditions:
        if memory.side == mon_id and memory.effect == Cond.LOCKED_MOVE:
            memory.effect = 0
    _drop_blank_conditions(canonical)
    clear(canonical.sides[(mon_id - 1) // TEAM_SIZE].requests[slot])
    canonical.mons[mon_id - 1].trapped = 0


@kernel
def blank_deceived(canonical: CanonicalState, side: int, is_foe: bool) -> None:
    """What an Illusion does is put down to another Pokémon. Its own player's request puts most of that right."""
    for index in range(side * TEAM_SIZE, (side + 1) * TEAM_SIZE):
        mon = canonical.mons[index]
        clear(mon.pp)
        mon.status_count, mon.slept_by_foe, mon.times_attacked, mon.last_item, mon.ate_berry = 0, False, 0, 0, False
        mon.once_used, mon.hero_announced, mon.stellar_spent = 0, False, 0
        if is_foe:
            clear(mon)
    if is_foe:
        clear(canonical.sides[side].requests)
        canonical.queue[0].move = 0
        for memory in canonical.conditions:
            memory.source = 0
            if 0 < memory.side - side * TEAM_SIZE <= TEAM_SIZE:
                memory.effect = 0
        _drop_blank_conditions(canonical)


class _Illusions:
    """Finds the sides whose Illusion has left the field unbroken, which no later line puts right."""

    def __init__(self) -> None:
        self._ages: dict[int, int] = {}
        self._entries, self._unmaskings = [0, 0], [0, 0]

    def deceiving(self, battle: Battle, knowledge: Knowledge) -> list[int]:
        standing, sides, unmaskings = [0, 0], [], [team.unmaskings for team in knowledge.public.teams]
        for mon in battle.mons:
            if mon.build.ability == Ability.ILLUSION:
                entered = self._ages.get(mon.id, 0) != mon.ability_state.age
                self._ages[mon.id] = mon.ability_state.age
                was_broken = unmaskings[mon.side] > self._unmaskings[mon.side]
                self._entries[mon.side] += entered and (mon.illusion > 0 or not mon.is_active or was_broken)
                standing[mon.side] += mon.is_active and mon.illusion > 0
        self._unmaskings = unmaskings
        for side in range(2):
            seen_through = standing[side] * (side == knowledge.player)
            if self._entries[side] > unmaskings[side] + seen_through:
                sides.append(side)
        return sides


def _compare_states(
    check: RootCheck, where: str, sampler: RootSampler, root: Battle, real: Battle, deceiving: list[int]
) -> None:
    knowledge, built, true = sampler.knowledge, CanonicalState(), CanonicalState()
    foe, slots = 1 - knowledge.player, real.rules.slots
    team, roles = knowledge.public.teams[foe], sampler.sampled.sides[foe].roles
    appeared = sum(1 << foe * TEAM_SIZE + role for role in list(roles)[: team.count])
    places = [(side, slot) for side in range(2) for slot in range(slots)]
    hit = sum(
        knowledge.public.spots[2 * side + slot].substitute_hit << real.sides[side].active[slot] for side, slot in places
    )
    canonicalize(built, root)
    canonicalize(true, real)
    for canonical in (built, true):
        blank_hidden(canonical, true, knowledge.player, appeared, hit)
        for side, slot in places:
            mon, place = in_slot(real, real.sides[side], slot), 2 * side + slot
            is_told = side != foe and real.phase == Phase.MOVE
            if not is_told and may_have_calmed(real, mon, knowledge.public.spots[place]):
                blank_rampage(canonical, mon.id, slot)
        for side in range(2):
            team_abilities = {mon.build.ability for mon in real.mons if mon.side == side}
            if {Ability.ILLUSION, Ability.PRESSURE} <= team_abilities:
                as_numpy(canonical.mons)["pp"][(1 - side) * TEAM_SIZE : (2 - side) * TEAM_SIZE] = 0
        for side in deceiving:
            blank_deceived(canonical, side, side == foe)
    if bytes(built) != bytes(true):
        check.states += 1
        for name, path, got, wanted in _differences(as_numpy(built), as_numpy(true)):
            got, wanted = (SHOWDOWN_IDS[each] if name.endswith("effect") else each for each in (got, wanted))
            check.note(where, name, f"{path} is {got}, not {wanted}")


def _observed(position: ObservedBattle, player: int) -> list[bytes]:
    forms = [kernels.observe(position.views, position.battle, player, form) for form in ("vector", "ids")]
    return [each.tobytes() for each in (*forms, kernels.masks(position.battle, player))]


def _check_row(check: RootCheck, battles: Battles, row: int, name: str) -> None:
    store, root = store_of(battles), ObservedBattle()
    follower, format = RowReplay(store, row), store.sampler.format
    teams = [TeamPool.from_teams([pool.team(index)]) for pool, index in (store.team_of(row, side) for side in range(2))]
    real, illusions = follower.position, _Illusions()
    for step, _ in enumerate(follower.steps()):
        for player in range(2):
            where = f"battle {name}, step {step}, turn {real.battle.turn}, {PLAYERS[player]}"
            check.views += 1
            try:
                sampler = RootSampler(format, row_knowledge(follower, player), teams[1 - player])
            except PredictionError as error:
                check.refused += 1
                check.note(where, "prediction", str(error))
                continue
            sampler.build(root, check.views)
            if _observed(root, player) != _observed(real, player):
                check.observations += 1
                check.note(where, "observation", "the observation or the mask differs")
            deceiving = illusions.deceiving(real.battle, sampler.knowledge)
            check.deceived += bool(deceiving)
            _compare_states(check, where, sampler, root.battle, real.battle, deceiving)


def check_roots(
    format: str = "gen9randombattle", battles: int = 2000, seed: int = 0, teams: Any = None, first_index: int = 0
) -> RootCheck:
    """Plays random battles, and at each decision builds each player's root with the true team as its prediction."""
    check, batch = RootCheck(), Battles(format, battles, seed, teams=teams, first_index=first_index)
    while not batch.done.all():
        batch.step(batch.random_actions())
    for row in range(battles):
        with using(store_of(batch).sampler.format.variant):
            _check_row(check, batch, row, str(first_index + row))
    return check
