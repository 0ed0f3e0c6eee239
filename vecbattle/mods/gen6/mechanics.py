"""The facts in which Gen 6 differs from Gen 7."""

from dataclasses import replace

from vecbattle.dex.mechanics import HpShown, Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        paralysis_speed_percent=25,
        flavour_berry_parts=8,
        numbered_gimmicks=1,
        mega_retimes_move=False,
        hp_shown=HpShown.COLOURED_PIXELS,
        reveals_true_types=False,
        updates_after_weather=False,
        parental_bond_percent=50,
        critical_odds=(0, 16, 8, 2, 1),
        sheer_cold_favours_ice=False,
        dark_resists_prankster=False,
        types_before_protection=True,
        requests_show_ability=False,
    )
