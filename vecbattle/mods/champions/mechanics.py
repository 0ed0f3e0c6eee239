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
        clause_reveals_formes=False,
        preview_shows_shiny=True,
        terastal=False,
        has_pp_ups=False,
        stat_points=True,
        trick_room_negates_speed=True,
        hits_outlast_switch=False,
        after_hit_needs_user=False,
        frozen_turns=3,
        shows_regenerator=True,
        full_paralysis_odds=8,
        sheets_show_natures=True,
        shows_degree_of_effect=True,
        counts_lone_bonded_hit=False,
        stances_name_ability=False,
    )
