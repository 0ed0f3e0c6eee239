"""The facts in which Gen 2 differs from Gen 3."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        damage_rolls=39,
        rolls_ascend=True,
        substitute_stops_draining=True,
        metronome_skips_known_moves=True,
        most_pp=61,
        has_abilities=False,
        moves_renew_weather=True,
        ohko_deals_hp_left=False,
        quick_claw_odds=(60, 256),
        least_happiness_power=0,
        ivs_are_dvs=True,
    )
