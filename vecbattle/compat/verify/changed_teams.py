"""Makes teams to try on a validator: one thing changed at random, or the sets of several teams mixed."""

from dataclasses import replace
from random import Random
from typing import Any

from vecbattle.dex.files import table
from vecbattle.dex.formats import Format
from vecbattle.dex.generations import is_champions
from vecbattle.dex.ids import to_id
from vecbattle.teams import PokemonSet, Team
from vecbattle.teams.legality.facts import facts, learnset
from vecbattle.teams.packed import as_unpacked

# Moves come up most often, since they have the most rules.
CHANGES = (
    *("learnable move", "new Pokémon") * 4,
    *("any move", "species", "forme", "item", "own ability", "any ability", "level", "EV", "IV", "nature"),
    *("gender", "shiny", "Tera type", "nickname", "Gigantamax", "Hidden Power", "teammate's item", "copy", "removal"),
)


class TeamChanger:
    def __init__(self, battle_format: Format, rng: Random) -> None:
        self._mod, self._rng = battle_format.mod, rng
        self._all, self._present = {}, {}
        for kind in ("species", "moves", "items", "abilities", "natures", "types"):
            listed = table(f"{'gen9' if kind == 'natures' else self._mod}/{kind}").values()
            entries = [entry for entry in listed if not entry["name"].lower().startswith(("pokestar", "???"))]
            absent = ("Future",) if "natdexmod" in battle_format.rule_ids else ("Future", "Past")
            self._all[kind] = [entry["name"] for entry in entries]
            self._present[kind] = [each["name"] for each in entries if each.get("nonstandard") not in (*absent, "CAP")]

    def _any(self, kind: str) -> str:
        """Mostly something that the generation has."""
        name: str = self._rng.choice((self._rng.random() < 0.9 and self._present[kind]) or self._all[kind])
        return name

    def _species(self, name: str) -> dict[str, Any]:
        return facts(self._mod, "species", to_id(name))

    def _own_ability(self, species: str) -> str:
        return str(self._rng.choice(list(self._species(species)["abilities"].values())))

    def _learnable(self, species: str) -> list[str]:
        """In any generation, by any of its stages."""
        stages = self._species(species).get("learnsFrom", ())
        return sorted({move for stage in stages for move in learnset(self._mod, stage)}) or ["tackle"]

    def new_set(self, like: PokemonSet) -> PokemonSet:
        species = self._any("species")
        moves = self._learnable(species)
        return PokemonSet(
            species,
            ability=self._own_ability(species),
            item=self._species(species).get("requiredItems", [like.item])[0],
            moves=tuple(self._rng.sample(moves, min(len(moves), self._rng.randint(1, 4)))),
            nature=like.nature,
            evs=like.evs,
            level=like.level,
        )

    def _with_one(self, values: tuple[Any, ...], value: object) -> tuple[Any, ...]:
        place = self._rng.randrange(len(values))
        return (*values[:place], value, *values[place + 1 :])

    def _fields(self, change: str, pokemon: PokemonSet, teammate: PokemonSet) -> dict[str, Any]:
        rng, species = self._rng, pokemon.species
        match change:
            case "learnable move":
                return {"moves": self._with_one(pokemon.moves, rng.choice(self._learnable(species)))}
            case "any move":
                return {"moves": self._with_one(pokemon.moves, self._any("moves"))}
            case "Hidden Power":
                return {"moves": self._with_one(pokemon.moves, f"Hidden Power {self._any('types')}")}
            case "forme":
                family = self._species(species)["baseSpecies"]
                return {"species": rng.choice([name for name in self._all["species"] if name.startswith(family)])}
            case "EV":
                return {"evs": self._with_one(pokemon.evs, rng.randrange(40 if is_champions(self._mod) else 256))}
        choices: dict[str, dict[str, Any]] = {
            "species": {"species": self._any("species")},
            "item": {"item": self._any("items")},
            "teammate's item": {"item": teammate.item},
            "own ability": {"ability": self._own_ability(species)},
            "any ability": {"ability": self._any("abilities")},
            "level": {"level": rng.choice([1, 5, 50, 101, *rng.choices(range(1, 101), k=8)])},
            "IV": {"ivs": self._with_one(pokemon.ivs, rng.randrange(32))},
            "nature": {"nature": self._any("natures")},
            "gender": {"gender": rng.choice("MF")},
            "shiny": {"shiny": not pokemon.shiny},
            "Tera type": {"tera_type": self._any("types")},
            "nickname": {"name": rng.choice(["Spot", teammate.species, "A name that is far too long"])},
            "Gigantamax": {"gigantamax": not pokemon.gigantamax},
        }
        return choices[change]

    def changed(self, team: Team) -> Team:
        """Another team, which differs in one thing."""
        while True:
            change, place = self._rng.choice(CHANGES), self._rng.randrange(len(team))
            pokemon, teammate = team[place], self._rng.choice(team)
            if change in ("removal", "copy", "new Pokémon"):
                sets = [] if change == "removal" else [teammate if change == "copy" else self.new_set(pokemon)]
            else:
                sets = [replace(pokemon, **self._fields(change, pokemon, teammate))]
            if (result := (*team[:place], *map(as_unpacked, sets), *team[place + 1 :])) and result != team:
                return result

    def mixed(self, sets: list[PokemonSet], size: int) -> Team:
        """No two have the same species or item, if there are sets enough."""
        team: list[PokemonSet] = []
        seen: set[str] = set()
        for pokemon in self._rng.choices(sets, k=8 * size):
            marks = {self._species(pokemon.species)["baseSpecies"], pokemon.item} - {""}
            if len(team) < size and seen.isdisjoint(marks):
                team.append(pokemon)
                seen |= marks
        return tuple(team)
