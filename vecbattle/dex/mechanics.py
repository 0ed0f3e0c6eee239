"""The facts in which generations' rules differ. Code tests these, and never a generation's number."""

from dataclasses import dataclass
from enum import IntEnum


class HpShown(IntEnum):
    """How a player sees the foe's HP. A colour is added where the bar's length alone would not tell it."""

    PERCENT, EXACT, COLOURED_PERCENT, COLOURED_PIXELS, PIXELS = range(5)


@dataclass(frozen=True)
class Mechanics:
    """The values here are Gen 9's. Each `mods/*/mechanics.py` names those in which it differs from its parent."""

    # Gimmicks.
    terastal: bool = True
    dynamax: bool = False
    numbered_gimmicks: int = 4  # how many have actions: Mega Evolution, then Z-Moves, Dynamax and Terastallization
    rayquaza_evolves: bool = False  # by knowing Dragon Ascent, even outside National Dex
    megas_revert_on_faint: bool = True
    mega_retimes_move: bool = False  # the new forme's speed and ability count in the turn of the change
    stones_fit_one_forme: bool = False  # else any forme of the species can use its Mega Stone

    # Stats and sets.
    hidden_power_varies: bool = False  # in power, with the IVs
    ivs_are_dvs: bool = False  # an IV counts as twice a DV, which runs from 0 to 15
    transform_copies_hidden_power: bool = False
    least_happiness_power: int = 1  # of Return and Frustration; with 0 the move has no power at all
    most_pp: int = 255
    has_pp_ups: bool = True  # else a move has four fifths of its listed PP, and 4 more
    stat_points: bool = False  # a set's EVs are points that each add 1 to a stat, and its IVs count for nothing

    # The order of a turn, and switching.
    resorts_queue: bool = True  # a change of speed takes effect within the turn
    updates_before_switches: bool = True  # else the Update event of an action comes after any replacement
    replaces_fainted_at_once: bool = False  # before the next move, and not at the end of the turn
    lagging_reverses_speed: bool = False  # among those that move last, as with Lagging Tail, the slower goes first
    trick_room_negates_speed: bool = False  # else it takes the speed from 10,000
    moves_keep_modified_priority: bool = True  # Quick Guard and the like see what Prankster added
    starts_among_switch_ins: bool = True  # abilities and items start in the order of the SwitchIn event
    drags_arrive_at_once: bool = True  # else the arrival waits in the queue, as a chosen switch does
    switch_outlives_pursuit: bool = False  # the chosen Pokémon still comes in after Pursuit's knock-out
    baton_pass_works: bool = True  # else it only switches, and the log names no move
    switch_passes_last_move: bool = False  # after Baton Pass or U-turn
    hits_outlast_switch: bool = True  # those that Rage Fist counts
    last_item_stays_in_slot: bool = False  # for Recycle
    last_to_faint_wins: bool = True  # else it is a tie when both sides run out
    quick_claw_odds: tuple[int, int] = (0, 0)  # of the one draw each turn that all holders share

    # Using a move.
    explodes_without_target: bool = True
    fainted_ally_means_self: bool = True  # for Acupressure
    metronome_skips_known_moves: bool = False
    recalls_attacks: bool = False  # Mirror Move repeats the last move aimed at its user
    follow_me_holds_slot: bool = False  # it goes on for whoever replaces its user
    called_move_is_last_move: bool = True  # for Copycat; else it is the move that called it

    # Accuracy and hits.
    types_before_protection: bool = False  # a type's immunity is announced before Protect and absorbing abilities
    accuracy_before_protection: bool = False
    toxic_never_misses: bool = True  # from a Poison type
    grass_resists_powder: bool = True
    dark_resists_prankster: bool = True
    sheer_cold_favours_ice: bool = True  # Ice types use it better, and are immune to it
    feint_breaks_every_guard: bool = True  # an ally's too, and it resets the odds of protecting again
    hit_counts: tuple[int, ...] = (2,) * 7 + (3,) * 7 + (4,) * 3 + (5,) * 3  # drawn from evenly
    sleep_talk_hits_once: bool = False
    reactions_before_after_hit: bool = True  # Rough Skin acts before Rapid Spin clears the field
    after_hit_needs_user: bool = True  # else Rapid Spin and Knock Off still act once their user has fainted
    secondary_chance_overflows: bool = False  # at 256, for a change of stats or an effect on the user
    healing_rounds_down: bool = False  # for draining moves and Recover
    recoil_rounds_down: bool = False
    recoil_prompts_exit: bool = True  # for Emergency Exit
    loaded_dice_adds_hits: bool = True

    # Damage.
    critical_odds: tuple[int, ...] = (0, 24, 8, 2, 1)  # one in so many, by stage
    critical_percent: int = 150
    future_damage_comes_first: bool = False  # it is worked out on use, for a move of no type
    damage_rolls: int = 16
    rolls_ascend: bool = False  # the draw 0 is the weakest roll, not the strongest
    hits_share_damage: bool = False  # each hit deals what the first did, and breaking a Substitute ends the move
    stats_change_in_place: bool = False  # boosts and statuses change a second set of stats, with one Special stat
    prepares_hits: bool = True  # the event `PREPARE_HIT` is fired
    substitute_stops_draining: bool = False  # and no attack passes it, whatever its flags
    knockouts_need_speed: bool = False  # a one-hit KO move fails against a faster target, not one of a higher level
    substitute_acts_on_try_hit: bool = False  # it takes a hit in that event, which nothing else uses to stop an attack
    parental_bond_percent: int = 25  # of the second hit
    facade_ignores_burn: bool = True
    least_damage_comes_last: bool = True  # else a screen can bring the least damage of 1 down to 0
    explosion_halves_defense: bool = False
    ohko_deals_hp_left: bool = False  # else the maximum HP

    # Conditions, abilities and items.
    mold_breaker_spares_user: bool = True
    bench_is_inert: bool = True  # the ability and item of a Pokémon off the field do nothing
    gained_abilities_start: bool = True
    swaps_equal_abilities: bool = True
    boosts_need_a_foe: bool = True  # no stat changes once the other side is out
    updates_after_weather: bool = True
    abilities_renew_weather: bool = False  # an ability makes a move's weather of its kind last for good
    moves_renew_weather: bool = False  # but for a sandstorm
    ingrain_grounds: bool = True
    typeless_is_normal: bool = True  # else a Pokémon that has lost its only type is ???
    types_fixed_by_species: bool = True  # for Arceus and Silvally
    transform_is_strict: bool = True  # it fails against a Substitute, and for a user that is transformed
    transform_copies_a_copy: bool = False
    transform_copies_focus: bool = True
    transform_keeps_max_pp: bool = False  # a copied move has 5 PP out of its usual maximum
    transform_follows_item: bool = False  # a copy of Giratina or Arceus takes the forme that its own item gives
    has_abilities: bool = True  # else Transform leaves them, formes change silently and no trap is suspected
    multitype_fixes_types: bool = False
    vain_healing_is_blocked: bool = False  # for Stomping Tantrum, it has neither worked nor failed
    frozen_turns: int = 0  # a frozen Pokémon thaws on this attempt to move at the latest; with 0 only chance thaws it
    full_paralysis_odds: int = 4  # one in so many
    kings_shield_stages: int = 1  # the Attack that contact with it costs
    flavour_berry_parts: int = 3  # Figy Berry and its like heal one such part
    turn_count_wraps: bool = True  # at 256, so that a Wish or a future move that is due after that never comes
    rest_turns: int = 3  # as sleep counts them
    binding_parts: int = 8  # Wrap and its like take one such part a turn
    binding_band_parts: int = 6  # the same, with a Binding Band
    infiltrator_passes_substitute: bool = True  # as well as screens
    future_moves_feel_abilities: bool = True  # their user's Infiltrator and Normalize

    # Handlers carry these out. They are stated for the tracker and the estimates.
    has_items: bool = True
    pp_underflows: bool = False
    category_by_type: bool = False  # for Hidden Power; the data has every other move's
    paralysis_speed_percent: int = 50
    terrain_percent: int = 130
    sand_shields_rock: bool = True
    screens_are_volatiles: bool = False
    sleep_ends_recharge: bool = False  # with no line to say so
    binding_stops_moves: bool = False  # and no line tells when it starts or ends

    # Requests and the log.
    requests_show_ability: bool = True  # the current one, beside the base ability
    requests_show_roles: bool = True  # who is commanding or reviving
    chooses_moves_by_slot: bool = False  # else by name, so that two copies of a move are one choice
    learned_moves_lack_target: bool = False  # a request states none for what Mimic or Sketch has copied
    struggle_is_announced: bool = False  # to its player alone, on choosing
    disabled_shows_on_aiming: bool = False  # in doubles, trying a move reveals Imprison only for moves that are aimed
    # Matches the part of a species' name that team preview cuts down to the family and a star.
    preview_masks: str = "(Greninja|Gourgeist|Pumpkaboo|Xerneas|Silvally|Urshifu|Dudunsparce).*|(Zacian|Zamazenta)$"
    clause_reveals_formes: bool = True  # Species Reveal Clause
    preview_shows_items: bool = False  # only that one is held
    preview_shows_mail: bool = False
    preview_shows_shiny: bool = False
    sheets_show_natures: bool = False
    sheets_show_tera_types: bool = True
    shows_degree_of_effect: bool = False  # whether a hit is doubly or singly super effective, or resisted
    shows_regenerator: bool = False
    counts_lone_bonded_hit: bool = True  # Parental Bond's hit count is given even if it is 1
    stances_name_ability: bool = True  # else a change of forme names it only in a line that has a tag
    reveals_true_types: bool = True  # at the end of a turn
    skill_swap_names_abilities: bool = True
    no_target_fails: bool = True  # else the line is `-notarget`
    hp_shown: HpShown = HpShown.PERCENT  # to the foe, unless a rule says otherwise
