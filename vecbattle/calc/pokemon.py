"""One side of a damage question: a set, and the state that it is in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any, Self, TypeVar

from vecbattle.batch.checks import checked_flag
from vecbattle.calc.generations import check_effect, check_set, refuse_unless, rules_of
from vecbattle.calc.kernels import prepare_all
from vecbattle.calc.layout import VOLATILE_LIMIT, MonSpec, PreparedMon
from vecbattle.dex import lookups
from vecbattle.dex.files import table
from vecbattle.dex.generations import Generation, is_champions, mod_named, uses_dvs
from vecbattle.dex.ids import NAMES, STAT_IDS, TYPE_NAMES, Cond, Species, Stat, Type
from vecbattle.dex.layout import TYPE_BITS
from vecbattle.dex.lookups import Stats
from vecbattle.dex.names import STAT_PLACES, find_entry, find_id, plain_spelling, quoted, suggestion
from vecbattle.dex.spreads import whole_number, with_special_split
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import mechanics_of
from vecbattle.jit import using
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE, Build
from vecbattle.teams.convert import NUMBERINGS, write_build
from vecbattle.teams.generations import completed
from vecbattle.teams.reading import parse_team
from vecbattle.teams.sets import FIELD_CHECKS, PokemonSet, Team

T = TypeVar("T")
P = TypeVar("P", bound="Pokemon")

STATUSES = {
    word: status
    for status, words in {
        Cond.BURN: "brn burn burned",
        Cond.PARALYSIS: "par paralysis paralyzed",
        Cond.POISON: "psn poison poisoned",
        Cond.TOXIC: "tox toxic",
        Cond.SLEEP: "slp sleep asleep",
        Cond.FREEZE: "frz freeze frozen",
        0: "none healthy",
    }.items()
    for word in words.split()
}
SLOW_START = "slowstart"  # no condition in the engine, but a player sees it as one
VOLATILES = {
    name.replace("_", "").lower(): getattr(Cond, name)
    for name in """BOUNCE CHARGE DEFENSE_CURL DIG DIVE ENDURE FLASH_FIRE FLY FOCUS_ENERGY GASTRO_ACID GLAIVE_RUSH
        INGRAIN MAGNET_RISE MINIMIZE POWER_TRICK PROTECT ROOST SMACK_DOWN
        STOCKPILE SUBSTITUTE TAR_SHOT UNBURDEN""".split()
} | {SLOW_START: 0}
# These change no roll, and act only at the end of a turn.
LINGERING = {
    "aquaring": Cond.AQUA_RING,
    "bind": Cond.PARTIALLY_TRAPPED,
    "curse": Cond.CURSE,
    "leechseed": Cond.LEECH_SEED,
    "nightmare": Cond.NIGHTMARE,
    "saltcure": Cond.SALT_CURE,
}
_LONGEST_NAME = 32
_MOST_COUNTED = 100
_USEFUL_EVS, _STAT_POINTS = range(0, 253, 4), range(33)


def named(what: str, name: object, options: Mapping[str, T]) -> T:
    """The option whose key is the name's plain spelling."""
    if not isinstance(name, str) or (key := plain_spelling(name)) not in options:
        hint = suggestion(str(name), options) or f"; the options are {', '.join(options)}"
        raise ValueError(f"unknown {what} {quoted(name)}{hint}")
    return options[key]


@lru_cache(maxsize=4096)
def pasted_sets(text: str) -> Team:
    is_bare_name = len(text) < _LONGEST_NAME and text.isprintable() and find_id("species", text)
    return (PokemonSet(text),) if is_bare_name else parse_team(text)


def one_set(given: object, changes: dict[str, Any]) -> PokemonSet:
    if unknown := changes.keys() - FIELD_CHECKS.keys():
        name = min(unknown)
        raise TypeError(f"a Pokémon has no {quoted(name)}{suggestion(name, [*FIELD_CHECKS, *_STATE_KEYWORDS])}")
    if isinstance(given, str):
        given, *others = pasted_sets(given)
        if others:
            raise ValueError(f"expected one Pokémon, but found {1 + len(others)}")
    if not isinstance(given, PokemonSet):
        raise TypeError(f"a Pokémon is a name, a pasted set or a PokemonSet, not {quoted(given)}")
    return replace(given, **changes) if changes else given


def _as_played(pokemon: PokemonSet, mod: str) -> PokemonSet:
    """Champions sets every level to 50."""
    check_set(pokemon, mod)
    if is_champions(mod) and pokemon.level == 100:
        return replace(pokemon, level=50)
    return replace(completed(pokemon, mod), ability=pokemon.ability)


def _write_build(build: Build, pokemon: PokemonSet, mod: str) -> None:
    """Unlike a team's, it may have no moves."""
    if len(pokemon.moves) > MOVE_SLOTS:
        raise ValueError(f"a set has at most {MOVE_SLOTS} moves, and this one has {len(pokemon.moves)}")
    whole_number("the level", pokemon.level, 1, 100)
    write_build(build, pokemon)
    with using(rules_of(mod)):
        species = DEX.species[build.species]
    build.ability = build.ability or (0 if uses_dvs(mod) else species.abilities[0])
    if species.family == Species.TERAPAGOS:
        build.tera_type = build.tera_type or Type.STELLAR
    elif species.family == Species.OGERPON:
        build.tera_type = build.tera_type or species.types >> TYPE_BITS  # its mask's


def _names(what: str, given: object, most: int) -> list[Any]:
    names = [given] if isinstance(given, str) else list(given) if isinstance(given, Iterable) else None
    if names is None or len(names) > most:
        raise ValueError(f"{what} must be at most {most} names, not {quoted(given)}")
    return names


def _battle_stat(name: object) -> int:
    stat = named("stat", name, STAT_PLACES)
    if stat == Stat.HP:
        raise ValueError("HP cannot be boosted")
    return stat


def _write_boosts(spec: MonSpec, boosts: object, mod: str) -> None:
    if not isinstance(boosts, Mapping | None):
        raise TypeError(f"boosts are stages by stat name, such as {{'atk': 2}}, not {quoted(boosts)}")
    for stat, stage in with_special_split((boosts or {}).items()):
        spec.boosts[_battle_stat(stat)] = whole_number(f"the {stat} boost", stage, -6, 6)
    if mechanics_of(mod).stats_change_in_place:
        stages = {spec.boosts[Stat.SPA], spec.boosts[Stat.SPD]} - {0}
        refuse_unless(len(stages) < 2, "separate stages for Special Attack and Special Defense", mod)
        spec.boosts[Stat.SPA] = spec.boosts[Stat.SPD] = sum(stages)


class Pokemon:
    """A species, a pasted set or a PokemonSet, in the middle of a battle; docs/calculator.md lists the keywords.

    Any field of a PokemonSet may be given too, and replaces the set's.
    """

    def __init__(
        self,
        species: str | PokemonSet,
        *,
        boosts: Mapping[str, int] | None = None,
        status: str | None = None,
        hp: int | None = None,
        hp_percent: int | None = None,
        tera: bool | str = False,
        volatiles: str | Sequence[str] = (),
        boosted_stat: str | None = None,
        fallen: int = 0,
        times_hit: int = 0,
        switching_in: bool = False,
        last_move_failed: bool = False,
        party: Sequence[str] = (),
        mega: bool = False,
        dynamax: bool = False,
        gen: Generation = 9,
        **set_fields: Any,
    ) -> None:
        if isinstance(tera, str):
            set_fields["tera_type"], tera = find_entry("type", tera)["name"], True
        self._mod = mod = mod_named(gen)
        self._set, spec = one_set(species, set_fields), MonSpec()
        if mod != "gen9":
            self._set = _as_played(self._set, mod)
        _write_build(spec.build, self._set, mod)
        _write_boosts(spec, boosts, mod)
        spec.mega_evolved, spec.extras.dynamaxed = checked_flag("mega", mega), checked_flag("dynamax", dynamax)
        refuse_unless(not dynamax or mechanics_of(mod).dynamax, "Dynamax", mod)
        refuse_unless(not tera or mechanics_of(mod).terastal, "Terastallization", mod)
        if hp is not None and hp_percent is not None:
            raise ValueError("give hp or hp_percent, not both")
        spec.hp = 0 if hp is None else whole_number("hp", hp, 1, 2**16)
        spec.hp_percent = 0 if hp_percent is None else whole_number("hp_percent", hp_percent, 1, 100)
        spec.status = named("status", status, STATUSES) if status else 0
        spec.terastallized, spec.switching_in = (checked_flag("tera", tera), checked_flag("switching_in", switching_in))
        spec.last_move_failed = checked_flag("last_move_failed", last_move_failed)
        spec.times_hit = whole_number("times_hit", times_hit, 0, _MOST_COUNTED)
        spec.extras.fallen = whole_number("fallen", fallen, 0, _MOST_COUNTED)
        spec.extras.boosted_stat = _battle_stat(boosted_stat) if boosted_stat else 0
        names = _names("volatiles", volatiles, VOLATILE_LIMIT)
        conditions = [named("volatile", name, VOLATILES | LINGERING) for name in names]
        for name in names:
            check_effect(plain_spelling(name), mod)
        spec.slow_start = VOLATILES[SLOW_START] in conditions
        for index, condition in enumerate(filter(None, conditions)):
            spec.extras.volatiles[index] = condition
        for index, name in enumerate(_names("party", party, TEAM_SIZE - 1)):
            spec.extras.party[index] = NUMBERINGS["species"](PokemonSet(name).species)  # type: ignore[assignment]
        self._finish(spec)

    def _finish(self, spec: MonSpec) -> Self:
        self._spec, prepared_mons = spec, (PreparedMon * 1)()  # type: ignore[operator]
        prepare_all(rules_of(self._mod), (MonSpec * 1)(spec), prepared_mons, 1)  # type: ignore[operator]
        self._prepared: PreparedMon = prepared_mons[0]
        mon = self._prepared.mon
        if mon.hp > mon.max_hp:
            raise ValueError(f"{self._set.species} has at most {mon.max_hp} HP, not {mon.hp}")
        if spec.terastallized and not mon.terastallized:
            raise ValueError(f"{self._set.species} cannot Terastallize into {TYPE_NAMES[mon.tera_type]}")
        if spec.mega_evolved and not mon.mega_forme:
            raise ValueError(f"{self._set.species} cannot Mega Evolve with {self._set.item or 'no item'}")
        return self

    @property
    def set(self) -> PokemonSet:
        return self._set

    @property
    def hp(self) -> int:
        return self._prepared.mon.hp

    @property
    def stats(self) -> Stats:
        """Before boosts."""
        mon = self._prepared.mon
        return Stats(mon.max_hp, *list(mon.stats)[Stat.ATK :])

    def __repr__(self) -> str:
        mon = self._prepared.mon
        evs = "/".join(map(str, self._set.evs))
        return f"<Pokemon {NAMES[mon.species]}: {self._set.nature or 'neutral'} {evs}, {mon.hp}/{mon.max_hp} HP>"

    def spreads(self, *stats: str) -> list[Self]:
        """Copies with every useful number of EVs in one or two stats, and a nature for, against or neutral to each."""
        places = sorted({named("stat", name, STAT_PLACES) for name in stats})
        if not 1 <= len(places) <= 2:
            raise ValueError(f"spreads vary one or two stats, not {len(places)}")
        varied = [STAT_IDS[place] for place in places if place != Stat.HP]
        natures = {_nature_signs(nature, varied): nature["name"] for nature in reversed(table("gen9/natures").values())}
        natures[_nature_signs({}, varied)] = "" if varied else self._set.nature
        copies, amounts = [], useful_evs(self._mod)
        if Stat.HP in places:
            refuse_fixed_hp(self)
        for nature, *values in product([""] if uses_dvs(self._mod) else natures.values(), *[amounts] * len(places)):
            given = dict(zip(places, values, strict=True))
            evs = tuple(given.get(place, ev) for place, ev in enumerate(self._set.evs))
            copies.append(retrained(self, nature, evs))
        return copies


_STATE_KEYWORDS = tuple(Pokemon.__init__.__kwdefaults__ or ())


def _nature_signs(nature: Mapping[str, str], stats: list[str]) -> tuple[int, ...]:
    return tuple((nature.get("plus") == stat) - (nature.get("minus") == stat) for stat in stats)


def useful_evs(mod: str) -> range:
    return _STAT_POINTS if is_champions(mod) else _USEFUL_EVS


def refuse_fixed_hp(pokemon: Pokemon) -> None:
    if pokemon._spec.hp:
        raise ValueError("HP EVs change the maximum, so give the Pokémon hp_percent instead of hp")


def retrained(pokemon: P, nature: str, evs: tuple[int, ...]) -> P:
    """A copy in the same state."""
    copy, spec = object.__new__(type(pokemon)), MonSpec.from_buffer_copy(pokemon._spec)
    copy._set, copy._mod = replace(pokemon.set, nature=nature, evs=evs), pokemon._mod
    _write_build(spec.build, copy._set, copy._mod)
    return copy._finish(spec)


def attacks_of(pokemon: Pokemon) -> list[str]:
    return [name for name in pokemon.set.moves if lookups.move(name, gen=mod_of(pokemon)).category != "Status"]


def spec_of(pokemon: Pokemon) -> MonSpec:
    return pokemon._spec


def mod_of(pokemon: Pokemon) -> str:
    return pokemon._mod


def prepared_of(pokemon: Pokemon) -> PreparedMon:
    return pokemon._prepared
