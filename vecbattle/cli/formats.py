"""The command that lists the formats."""

from itertools import groupby

import click


@click.command("formats")
@click.argument("words", nargs=-1)
def formats(words: tuple[str, ...]) -> None:
    """List the supported formats by generation: id, name, and how each is played.

    With WORDS, list only those whose line has them all, as in `vecbattle formats gen8 doubles`.
    """
    from vecbattle.dex.formats import Format, find_format, format_ids
    from vecbattle.dex.ids import to_id

    def line(each: Format) -> str:
        picked = f", pick {each.rules.picked_size}" if each.rules.picked_size else ""
        preview = ", team preview" if each.rules.team_preview else ""
        return f"{each.id:<32}{each.name:<46}{each.game_type}{preview}{picked}"

    def heading(each: Format) -> str:
        if each.variant.mod == "champions":
            return "Champions"
        return f"Gen {each.gen}{' National Dex' * ('nationaldex' in each.id or 'natdex' in each.id)}"

    every = [find_format(key, any_shape=True) for key in format_ids(any_shape=True)]
    found = [each for each in every if all(to_id(word) in to_id(line(each)) for word in words)]
    if not found:
        raise click.ClickException(f"no format matches {' '.join(words)!r}")
    found.sort(key=lambda each: (-each.gen, each.variant.mod == "champions", heading(each)))
    groups = ("\n".join([f"# {title}", *map(line, group)]) for title, group in groupby(found, heading))
    click.echo("\n\n".join(groups))
