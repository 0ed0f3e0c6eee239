"""The command that lists the formats."""

import click


@click.command("formats")
def formats() -> None:
    """List the supported formats: id, name, and how each is played."""
    from vecbattle.dex.formats import find_format, format_ids

    for each in map(find_format, format_ids()):
        picked = f", pick {each.rules.picked_size}" if each.rules.picked_size else ""
        preview = ", team preview" if each.rules.team_preview else ""
        click.echo(f"{each.id:<25}{each.name:<32}{each.game_type}{preview}{picked}")
