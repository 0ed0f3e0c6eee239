"""A set as the validator sees it: in the forme that it has before a battle, and with its gaps filled."""

from dataclasses import dataclass

from vecbattle.dex.files import table
from vecbattle.dex.generations import is_champions, uses_dvs
from vecbattle.dex.ids import to_id
from vecbattle.dex.rule_tables import Entry
from vecbattle.teams.generations import NO_ABILITY, completed, hidden_power_of
from vecbattle.teams.legality.facts import facts
from vecbattle.teams.legality.rules import TeamRules
from vecbattle.teams.sets import HIDDEN_POWER, PokemonSet


@dataclass
class TeamMember:
    """`species` is the forme that it starts in, and `final_forme` the one that its item or its move turns it into."""

    rules: TeamRules
    given: PokemonSet
    name: str  # for messages
    species: Entry
    final_forme: Entry
    ability: str
    moves: list[str]  # ids
    level: int
    gigantamax: bool
    hidden_power: str

    @property
    def item(self) -> Entry:
        return facts(self.rules.mod, "items", to_id(self.given.item)) if self.given.item else {}

    @property
    def gender(self) -> str:
        return str(self.species.get("gender") or self.given.gender.strip("N"))

    @property
    def has_hidden_ability(self) -> bool:
        return self.rules.has("obtainableabilities") and self.ability == self.species["abilities"].get("H")

    @property
    def can_hyper_train(self) -> bool:
        lowest = 1 if is_champions(self.rules.mod) else 50 if self.rules.gen >= 9 else 100
        return self.rules.gen >= 7 and self.level >= lowest

    def move_name(self, move: str) -> str:
        return str(table(f"{self.rules.mod}/moves")[move]["name"])

    def become(self, species: str) -> None:
        self.species = self.final_forme = facts(self.rules.mod, "species", to_id(species))

    def things(self) -> set[str]:
        """All that a ban on a combination can name."""
        formes = (self.species, self.final_forme)
        return {
            *(f"pokemon:{forme['id']}" for forme in formes),
            *(f"tag:{tag}" for tag in self.final_forme.get("banTags", ())),
            *(f"move:{move}" for move in self.moves),
            f"basepokemon:{to_id(self.species['baseSpecies'])}",
            f"item:{to_id(self.given.item)}",
            f"ability:{to_id(self.ability)}",
            f"nature:{to_id(self.given.nature or 'Serious')}",
        }


def _checked_level(rules: TeamRules, level: int) -> int:
    """A team cannot say that 100 is meant. One at the level that the format adjusts to may really be any higher."""
    level = rules.default_level if level == 100 else level
    return rules.max_level if level == rules.adjusted_level else level


def team_member(rules: TeamRules, given: PokemonSet) -> TeamMember:
    level = _checked_level(rules, given.level)
    key = to_id(given.species.removesuffix("-Gmax"))
    species = facts(rules.mod, "species", key)
    ability = given.ability or species["abilities"].get("0") or NO_ABILITY
    if uses_dvs(rules.mod) and rules.has("obtainableabilities"):
        ability = NO_ABILITY
    typed = [move.removeprefix(HIDDEN_POWER).strip() for move in given.moves if move.startswith(HIDDEN_POWER)]
    member = TeamMember(
        rules=rules,
        given=given,
        name=f"{given.name} ({given.species})" if given.name not in ("", species["baseSpecies"]) else given.species,
        species=species,
        final_forme=species,
        ability=ability,
        moves=["hiddenpower" if move.startswith(HIDDEN_POWER) else to_id(move) for move in given.moves],
        level=level,
        gigantamax=given.gigantamax or given.species.endswith("-Gmax"),
        hidden_power=given.hidden_power_type or next(iter(typed), ""),
    )
    if uses_dvs(rules.mod) or (member.hidden_power and not member.can_hyper_train and rules.has("obtainablemisc")):
        member.given = completed(given, rules.mod if rules.gen <= 6 else "gen6")
    if typed and not member.hidden_power:
        member.hidden_power = hidden_power_of(member.given.ivs, rules.mod)
    return member
