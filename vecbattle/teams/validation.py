"""`validate`. The checks and their data are loaded on first use, so that reading teams does not pay for them."""

from collections.abc import Iterable

from vecbattle.dex.names import quoted
from vecbattle.teams.reading import parse_team
from vecbattle.teams.sets import PokemonSet, checked_team


def validate(team: Iterable[PokemonSet] | str | bytes, format: str) -> list[str]:
    """Why the format refuses the team, one problem to a sentence. The list is empty if the team is legal.

    The team may also be text in any form that `parse_team` reads. docs/legality.md lists what is not checked.
    """
    from vecbattle.teams.legality.clauses import team_clause_problems
    from vecbattle.teams.legality.rules import team_rules
    from vecbattle.teams.legality.sets import checked_member

    if not isinstance(format, str):
        raise TypeError(f"the format must be a name such as 'gen9ou', not {quoted(format)}")
    rules = team_rules(format)
    sets = parse_team(team, gen=format) if isinstance(team, str | bytes) else checked_team(team)
    name, most = rules.format.name, rules.format.max_team_size
    if rules.format.random_teams:
        return [f"{name} gives each player a random team, and takes no other."]
    if len(sets) > most:
        return [f"The team has {len(sets)} Pokémon, and {name} allows at most {most}."]
    checked = [checked_member(rules, pokemon) for pokemon in sets]
    problems = [problem for _, found in checked for problem in found]
    if len(sets) < rules.min_team_size:
        problems.insert(0, f"The team has {len(sets)} Pokémon, and {name} needs at least {rules.min_team_size}.")
    return [*problems, *team_clause_problems(rules, [member for member, _ in checked])]
