"""Checks a predicted team against what has been revealed."""

from typing import Any

from vecbattle.batch.sampling import TeamSampler, builds_of
from vecbattle.dex.formats import find_format
from vecbattle.dex.ids import GENDER_LETTERS, NAMES, TYPE_NAMES
from vecbattle.jit import as_numpy, lowest_bit, using
from vecbattle.search.roots.knowledge import Knowledge
from vecbattle.search.roots.sets import SampledSets, SetField, match_sets, team_size, unexplained
from vecbattle.teams.builds import Build
from vecbattle.teams.pools import TeamPool
from vecbattle.tracking.state import UNKNOWN_SPECIES, PokemonFacts


class PredictionError(ValueError):
    """A predicted team contradicts something that the battle has revealed."""


def _contradiction(seen: PokemonFacts, build: Build, fact: int) -> str:
    if fact >= SetField.MOVE:
        return f"has shown the move {NAMES[seen.moves[fact - SetField.MOVE]]}, which the prediction lacks"
    shown, predicted = {
        SetField.SPECIES: (f"is {NAMES[seen.species]}", NAMES[build.species]),
        SetField.LEVEL: (f"is level {seen.level}", f"level {build.level}"),
        SetField.GENDER: (f"has the gender {GENDER_LETTERS[seen.gender]}", GENDER_LETTERS[build.gender] or "another"),
        SetField.ABILITY: (f"has shown the ability {NAMES[seen.ability]}", NAMES[build.ability]),
        SetField.ITEM: (f"came with {NAMES[seen.first_item] or 'no item'}", NAMES[build.item] or "no item"),
        SetField.TERA_TYPE: (
            f"has the Tera type {TYPE_NAMES[seen.tera_type % len(TYPE_NAMES)]}",
            TYPE_NAMES[build.tera_type],
        ),
    }[SetField(fact)]
    return f"{shown}, but the prediction says {predicted or 'its first type'}"


def pool_of(format_id: str, teams: Any) -> TeamPool:
    """From anything that a batch takes as one side's teams, short of a callable. None is the format's own."""
    pool = TeamSampler(format_id, {"p1": teams}, "choose").sources[0]
    if not isinstance(pool, TeamPool):
        raise TypeError("search needs the teams themselves, not a callable that makes them")
    return pool


def _fill(sets: SampledSets, format_id: str, given: Any) -> None:
    mod = find_format(format_id).variant.mod
    pool = pool_of(f"{mod if mod.startswith('gen') else 'gen9' + mod}customgame", given)  # which takes even one Pokémon
    if len(pool) != 1:
        raise ValueError(f"a prediction is one team, not {len(pool)}; give several as `teams` to sample from them")
    builds = builds_of([(pool, 0)], 1)[0]
    builds["level"] = builds["level"].clip(*find_format(format_id).played_levels)
    as_numpy(sets.builds)[:], sets.count = builds, int((builds["species"] != 0).sum())


def predict(knowledge: Knowledge, side: int, sets: SampledSets, format_id: str, given: Any) -> None:
    """Fills `sets` with the given sets, which may be only some of the team."""
    _fill(sets, format_id, given)
    match_sets(knowledge, side, sets)
    team, owner = knowledge.public.teams[side], "your" if side == knowledge.player else "the foe's"
    members = list(zip(team.members, sets.roles, strict=True))[: team.count]
    for seen, role in members:
        with using(knowledge.rules):
            found = unexplained(seen, sets, role) if role and seen.species != UNKNOWN_SPECIES else 0
        if found:
            fault = _contradiction(seen, sets.builds[role - 1], lowest_bit(found))
            raise PredictionError(f"{owner} {NAMES[seen.species]} {fault}")
    missing = [NAMES[seen.species] or "disguised Pokémon" for seen, role in members if not role]
    if sets.count + len(missing) <= team_size(team):
        return
    if missing and sets.count >= team_size(team):
        raise PredictionError(f"{owner} {missing[0]} has been seen, but the prediction has no place for it")
    strays = [NAMES[sets.builds[index].species] for index in range(sets.count) if index + 1 not in sets.roles]
    raise PredictionError(
        f"{owner} team has {team_size(team)} Pokémon, of which {team.count} have been seen, "
        f"so it cannot also have {', '.join(strays)}"
    )
