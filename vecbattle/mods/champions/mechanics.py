"""The facts in which Champions differs from Gen 9."""

from dataclasses import replace

from vecbattle.dex.mechanics import HpShown, Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        megas_revert_on_faint=False,
        stones_fit_one_forme=True,
        hp_shown=HpShown.COLOURED_PERCENT,
        preview_masks="(Xerneas|Zacian|Zamazenta).*",
        preview_shows_shiny=True,
        terastal=False,
    )
