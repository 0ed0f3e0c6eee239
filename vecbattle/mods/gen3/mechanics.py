"""The facts in which Gen 3 differs from Gen 4."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        disabled_shows_on_aiming=True,
    )
