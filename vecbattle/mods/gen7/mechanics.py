"""The facts in which Gen 7 differs from Gen 8."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        terrain_percent=150,
        flavour_berry_parts=2,
        kings_shield_stages=2,
        vain_healing_is_blocked=True,
        numbered_gimmicks=2,
        dynamax=False,
        rayquaza_evolves=True,
        mega_retimes_move=True,
        preview_shows_items=True,
        mold_breaker_spares_user=False,
        toxic_never_misses=False,
        resorts_queue=False,
        turn_count_wraps=False,
        preview_masks=(
            "(Arceus|Genesect|Gourgeist|Pumpkaboo|Xerneas|Silvally|Urshifu|Dudunsparce).*"
            "|(Zacian|Zamazenta)$|Greninja(?!-Ash)"
        ),
    )
