"""The facts in which Champions differs from Gen 9."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        preview_masks="(Xerneas|Zacian|Zamazenta).*",
        preview_shows_shiny=True,
        terastal=False,
    )
