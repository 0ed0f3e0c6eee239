"""The facts in which Gen 5 differs from Gen 6."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        hidden_power_varies=True,
        preview_shows_mail=True,
    )
