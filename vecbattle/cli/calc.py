"""The damage calculator's command."""

import re
import sys
from typing import Any

import click
from click.core import ParameterSource

_STATE_HELP = 'Keywords such as "atk=2, status=brn, hp=50%, tera, item=Life Orb, evs=252+ Atk / 252 Spe".'


class _TakesLines(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A line that starts with a lowered stage, as in "-1 252 Atk", is no option."""
        return super().parse_args(ctx, [re.sub(r"^(?=-\d\s)", " ", each) for each in args])


@click.command("calc", cls=_TakesLines)
@click.argument("attacker")
@click.argument("defender", required=False)
@click.argument("moves", nargs=-1)
@click.option("-a", "--attacker-is", default="", metavar="KEYWORDS", help=_STATE_HELP)
@click.option("-d", "--defender-is", default="", metavar="KEYWORDS", help="Likewise.")
@click.option("--gen", default="9", show_default=True, metavar="N", help="1 to 9, champions or a format.")
@click.option("--format", "format_id", metavar="ID", help="Gives the generation, the level and a bare species' set.")
@click.option("--weather", help="sun, rain, sand, snow or hail.")
@click.option("--terrain", help="electric, grassy, misty or psychic.")
@click.option("--reflect", is_flag=True)
@click.option("--light-screen", is_flag=True)
@click.option("--aurora-veil", is_flag=True)
@click.option("--stealth-rock", is_flag=True, help="The defender has just come in on it.")
@click.option("--spikes", type=int, metavar="LAYERS", help="Likewise.")
@click.option("--critical", "--crit", is_flag=True)
@click.option("--z-move", is_flag=True, help="Use the attacker's Z-Crystal on the moves that it fits.")
@click.option("--hit-count", type=int, help="For a move whose number of hits varies.")
@click.option("--gravity", is_flag=True)
@click.option("--doubles/--singles", default=False, help="By default, as in the format.")
@click.option("--spread/--no-spread", default=True, help="In doubles, whether a spread move has a second target.")
@click.option("--helping-hand", is_flag=True)
@click.option("--attacker-ally", metavar="ABILITY", help="Such as Power Spot or Sword of Ruin.")
@click.option("--defender-ally", metavar="ABILITY", help="Such as Friend Guard.")
@click.option("--accuracy", is_flag=True, help="Count the chance of a miss.")
@click.option("--critical-hits", is_flag=True, help="Count the chance of a critical hit.")
@click.option("--varying-hits", is_flag=True, help="Count the chance of each number of hits.")
@click.option("--together", is_flag=True, help="Give the chance that MOVES knock out between them.")
@click.option("--survive", multiple=True, metavar="GOAL", help='Such as "252+ Atk Weavile Icicle Crash, 87.5%".')
@click.option("--ko", multiple=True, metavar="GOAL", help='Such as "Earthquake vs. 252 HP Snorlax, 2 uses".')
@click.option("--outspeed", multiple=True, metavar="GOAL", help='Such as "+1 252+ Spe Gyarados".')
@click.option("--top", type=click.IntRange(0), default=10, show_default=True, help="Foes of a pool to list; 0 for all.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a pool's threats and targets as CSV.")
@click.option("--json", "as_json", is_flag=True, help="Print a record for each attacker, move and defender.")
@click.pass_context
def calc(
    context: click.Context,
    /,
    attacker: str,
    defender: str | None,
    moves: tuple[str, ...],
    attacker_is: str,
    defender_is: str,
    gen: str,
    format_id: str | None,
    together: bool,
    top: int,
    as_csv: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Print the damage that MOVES do, by default the attacker's own, and how soon they knock out.

    ATTACKER and DEFENDER are each a species, a pasted set or team, or a team file. Several defenders give a table.

    With no DEFENDER, ATTACKER is a whole line, such as "252+ Atk Garchomp Earthquake vs. 252 HP / 4 Def Snorlax". Or it
    is a Pokémon, to set against the pool of --format, or to give the fewest EVs that meet some goals.
    """
    from vecbattle.calc.command import Command
    from vecbattle.calc.lines.reading import VERSUS
    from vecbattle.calc.verdict.verdicts import Chances

    given = {name for name in context.params if context.get_parameter_source(name) != ParameterSource.DEFAULT}
    chances = Chances(*map(options.pop, Chances._fields))
    goals = {kind: options.pop(kind) for kind in ("survive", "ko", "outspeed")}
    field = {name: value for name, value in options.items() if name in given}
    command = Command(format_id or gen, format_id, field, chances, as_json)

    def refuse(form: str, *names: str) -> None:
        for parameter in context.command.params:
            if parameter.name in given.intersection(names):
                raise click.UsageError(f"{parameter.get_error_hint(context)} does not go with {form}")

    succeeded = True
    refuse("--format", "gen" if format_id else "")
    refuse("--json", "as_csv" if as_json else "")
    if defender is not None:
        refuse("a defender", "top", "as_csv", *goals)
        if together:
            user = command.one(attacker, attacker_is, "attacker")
            text = command.sum_of([(user, move) for move in moves], command.one(defender, defender_is, "defender"))
        else:
            sides = command.team(attacker, attacker_is, "attacker"), command.team(defender, defender_is, "defender")
            text = command.each_attack(*sides, moves)
    elif any(goals.values()):
        refuse("goals", "defender_is", "together", "top", "as_csv")
        text, succeeded = command.spread(command.one(attacker, attacker_is, "attacker"), goals)
    elif VERSUS.search(attacker):
        refuse("a line", "attacker_is", "defender_is", "top", "as_csv")
        text, is_as_stated = command.line(attacker)
        if not is_as_stated:
            click.echo("The line states other damage. It may leave out HP, or be of another generation.", err=True)
    elif format_id:
        refuse("a pool", "defender_is", "together")
        text = command.pool(command.one(attacker, attacker_is, "attacker"), format_id, top, as_csv)
    else:
        raise click.UsageError("give a defender, a whole line with 'vs.', a --format or a goal")
    click.echo(text.encode())
    if not succeeded:
        sys.exit(1)
