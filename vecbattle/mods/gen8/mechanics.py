"""The facts in which Gen 8 differs from Gen 9."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        numbered_gimmicks=3,
        dynamax=True,
        secondary_chance_overflows=True,
        requests_show_roles=False,
        preview_masks=(
            "(Arceus|Greninja|Gourgeist|Pumpkaboo|Xerneas|Silvally|Urshifu|Dudunsparce).*|(Zacian|Zamazenta)$"
        ),
        terastal=False,
        clause_reveals_formes=False,
        sheets_show_tera_types=False,
    )
