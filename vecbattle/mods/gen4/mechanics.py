"""The facts in which Gen 4 differs from Gen 5."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        transform_copies_hidden_power=True,
        preview_shows_mail=False,
        struggle_is_announced=True,
    )
