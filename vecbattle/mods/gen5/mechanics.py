"""The facts in which Gen 5 differs from Gen 6."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        future_moves_feel_abilities=False,
        infiltrator_passes_substitute=False,
        binding_band_parts=8,
        binding_parts=16,
        numbered_gimmicks=0,
        preview_shows_mail=True,
        transform_copies_focus=False,
        abilities_renew_weather=True,
        boosts_need_a_foe=False,
        swaps_equal_abilities=False,
        least_damage_comes_last=False,
        facade_ignores_burn=False,
        critical_percent=200,
        critical_odds=(0, 16, 8, 4, 3, 2),
        feint_breaks_every_guard=False,
        grass_resists_powder=False,
        fainted_ally_means_self=False,
        moves_keep_modified_priority=False,
        hidden_power_varies=True,
    )
