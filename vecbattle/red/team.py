"""The party as a Gen 1 team, for the calculator and `Battles`."""

import math
import struct

from vecbattle.dex.ids import Stat
from vecbattle.dex.spreads import EVS
from vecbattle.red import names
from vecbattle.red.party import Record, party_records, showdown_moves
from vecbattle.teams import PokemonSet, Team, TeamError
from vecbattle.teams.generations import NO_ABILITY, with_hp_dv


def _effort(stat_experience: int) -> int:
    """The game uses the square root, rounded up, where later games use EVs."""
    return min(math.ceil(math.sqrt(stat_experience)), EVS.highest)


def _as_set(record: Record) -> PokemonSet:
    hp, attack, defense, speed, special = map(_effort, struct.unpack(">5H", record.stat_experience))
    evs = [hp, attack, defense, special, special, speed]
    if not any(evs):
        evs[Stat.HP] = 1  # which adds nothing, where a set with no EVs would be given full stat experience
    attack, defense, speed, special = (2 * (record.dvs >> shift & 15) for shift in (12, 8, 4, 0))
    species = names.SPECIES[record.species]
    return PokemonSet(
        species,
        name="" if _letters(record.nickname) in ("", _letters(species)) else record.nickname,
        ability=NO_ABILITY,
        moves=tuple(showdown_moves().get(move, {"name": names.MOVES[move]})["name"] for move in record.moves if move),
        evs=tuple(evs),
        ivs=tuple(with_hp_dv([0, attack, defense, special, special, speed])),
        level=record.level,
    )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.replace("♂", "M").replace("♀", "F")))


def read_team(memory: bytes) -> Team:
    """The party's species, levels, moves, DVs and stat experience. A glitched Pokémon raises `TeamError`."""
    team = []
    for place, record in enumerate(party_records(memory), 1):
        try:
            team.append(_as_set(record))
        except TeamError as error:
            raise TeamError(f"Pokémon {place} of the party: {error}") from None
    return tuple(team)
