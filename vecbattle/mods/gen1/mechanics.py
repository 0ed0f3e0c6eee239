"""The facts in which Gen 1 differs from Gen 2."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        has_items=False,
        pp_underflows=True,
        screens_are_volatiles=True,
        binding_stops_moves=True,
        sleep_ends_recharge=True,
        hits_share_damage=True,
        rest_turns=2,
        stats_change_in_place=True,
        knockouts_need_speed=True,
        prepares_hits=False,
        substitute_stops_draining=False,
        substitute_acts_on_try_hit=True,
        transform_copies_a_copy=True,
        chooses_moves_by_slot=True,
        baton_pass_works=False,
        quick_claw_odds=(0, 0),
    )
