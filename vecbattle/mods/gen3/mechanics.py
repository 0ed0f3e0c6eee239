"""The facts in which Gen 3 differs from Gen 4."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        category_by_type=True,
        sand_shields_rock=False,
        metronome_skips_known_moves=False,
        follow_me_holds_slot=True,
        transform_follows_item=False,
        multitype_fixes_types=False,
        ingrain_grounds=False,
        gained_abilities_start=False,
        ohko_deals_hp_left=True,
        sleep_talk_hits_once=False,
        accuracy_before_protection=False,
        explodes_without_target=True,
        quick_claw_odds=(1, 5),
        switch_passes_last_move=False,
        replaces_fainted_at_once=True,
        disabled_shows_on_aiming=True,
    )
