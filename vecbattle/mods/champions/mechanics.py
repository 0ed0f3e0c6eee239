"""The facts in which Champions differs from Gen 9."""

from dataclasses import replace

from vecbattle.dex.mechanics import HpShown, Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        hp_shown=HpShown.COLOURED_PERCENT,
        preview_masks="(Xerneas|Zacian|Zamazenta).*",
        preview_shows_shiny=True,
        terastal=False,
    )
