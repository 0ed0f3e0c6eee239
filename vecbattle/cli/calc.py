"""The damage calculator's command."""

import json
from typing import Any

import click

_STATE_HELP = 'Keywords such as "atk=2, status=brn, hp=50%, tera, item=Life Orb, evs=252+ Atk / 252 Spe".'


@click.command("calc")
@click.argument("attacker")
@click.argument("defender")
@click.argument("moves", nargs=-1)
@click.option("-a", "--attacker-is", default="", metavar="KEYWORDS", help=_STATE_HELP)
@click.option("-d", "--defender-is", default="", metavar="KEYWORDS", help="Likewise.")
@click.option("--gen", default="9", show_default=True, metavar="N", help="1 to 9, champions or a format.")
@click.option("--weather", help="sun, rain, sand, snow or hail.")
@click.option("--terrain", help="electric, grassy, misty or psychic.")
@click.option("--reflect", is_flag=True)
@click.option("--light-screen", is_flag=True)
@click.option("--aurora-veil", is_flag=True)
@click.option("--critical", "--crit", is_flag=True)
@click.option("--z-move", is_flag=True, help="Use the attacker's Z-Crystal on the moves that it fits.")
@click.option("--hit-count", type=int, help="For a move whose number of hits varies.")
@click.option("--gravity", is_flag=True)
@click.option("--doubles", is_flag=True)
@click.option("--spread/--no-spread", default=True, help="In doubles, whether a spread move has a second target.")
@click.option("--helping-hand", is_flag=True)
@click.option("--attacker-ally", metavar="ABILITY", help="Such as Power Spot or Sword of Ruin.")
@click.option("--defender-ally", metavar="ABILITY", help="Such as Friend Guard.")
@click.option("--json", "as_json", is_flag=True, help="Print a record for each attacker, move and defender.")
def calc(
    attacker: str,
    defender: str,
    moves: tuple[str, ...],
    attacker_is: str,
    defender_is: str,
    gen: str,
    as_json: bool,
    **field: Any,
) -> None:
    """Print the damage that MOVES do, by default the attacker's own.

    ATTACKER and DEFENDER are each a species, a pasted set or team, or a team file. Several defenders give a table.
    """
    from vecbattle.calc.describing import report, tabulate
    from vecbattle.calc.field import Field
    from vecbattle.calc.typed import typed_team

    defenders = typed_team(defender, defender_is, "defender", gen)
    records = report(typed_team(attacker, attacker_is, "attacker", gen), defenders, moves, Field(**field))
    click.echo((json.dumps(records) if as_json else tabulate(records, len(defenders))).encode())
