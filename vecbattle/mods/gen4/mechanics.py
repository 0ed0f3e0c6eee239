"""The facts in which Gen 4 differs from Gen 5."""

from dataclasses import replace

from vecbattle.dex.mechanics import HpShown, Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        metronome_skips_known_moves=True,
        recalls_attacks=True,
        recoil_prompts_exit=False,
        transform_follows_item=True,
        loaded_dice_adds_hits=False,
        multitype_fixes_types=True,
        preview_shows_mail=False,
        hp_shown=HpShown.PIXELS,
        no_target_fails=False,
        skill_swap_names_abilities=False,
        transform_keeps_max_pp=True,
        transform_is_strict=False,
        types_fixed_by_species=False,
        typeless_is_normal=False,
        bench_is_inert=False,
        explosion_halves_defense=True,
        future_damage_comes_first=True,
        least_damage_comes_last=True,
        healing_rounds_down=True,
        recoil_rounds_down=True,
        reactions_before_after_hit=False,
        sleep_talk_hits_once=True,
        hit_counts=(2, 2, 2, 3, 3, 3, 4, 5),
        accuracy_before_protection=True,
        called_move_is_last_move=False,
        fainted_ally_means_self=True,
        explodes_without_target=False,
        last_to_faint_wins=False,
        last_item_stays_in_slot=True,
        switch_passes_last_move=True,
        switch_outlives_pursuit=True,
        drags_arrive_at_once=False,
        starts_among_switch_ins=False,
        trick_room_negates_speed=True,
        lagging_reverses_speed=True,
        updates_before_switches=False,
        transform_copies_hidden_power=True,
        learned_moves_lack_target=True,
        struggle_is_announced=True,
    )
