"""What the estimates assume of each move."""

from vecbattle.dex.ids import MOVE_IDS, Cond, Move, Stat, Type
from vecbattle.dex.layout import Category, ConditionKind, MoveData, Target
from vecbattle.dex.stages import amount_of, each_change, stat_of
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.moves.damage import attack_stat_of, defense_stat_of
from vecbattle.observations.trait_layout import (
    FLAT_PART,
    TAGGED_FLAGS,
    MoveTraits,
    Purpose,
    Tag,
    Traits,
    has_callback,
    named,
)
from vecbattle.tracking.effect_ids import ABSENT

_IRREGULAR = named(
    Move,
    """SEISMIC_TOSS NIGHT_SHADE SUPER_FANG RUINATION ENDEAVOR FINAL_GAMBIT LOW_KICK GRASS_KNOT HEAVY_SLAM HEAT_CRASH
    ERUPTION WATER_SPOUT DRAGON_ENERGY FACADE HEX INFERNAL_PARADE ACROBATICS STORED_POWER POWER_TRIP RAGE_FIST
    LAST_RESPECTS TERA_BLAST TERA_STARSTORM WEATHER_BALL JUDGMENT REVELATION_DANCE IVY_CUDGEL RAGING_BULL AURA_WHEEL
    FREEZE_DRY FOUL_PLAY FAKE_OUT FIRST_IMPRESSION PHOTON_GEYSER POLTERGEIST DOUBLE_SHOCK DREAM_EATER
    HIDDEN_POWER MULTI_ATTACK DRAGON_RAGE SONIC_BOOM NATURES_MADNESS""",
)
_USUAL_POWER = {Move.TRIPLE_AXEL: 110, Move.TRIPLE_KICK: 55, Move.POPULATION_BOMB: 160, Move.STRUGGLE: 50}
_USUAL_POWER |= {Move.RETURN: 102, Move.FRUSTRATION: 102, Move.MAGNITUDE: 71}
_UNLISTED_POWER, _BEST_HIDDEN_POWER = 60, 70
_PURPOSES = {
    Purpose.HEAL: """MOONLIGHT MORNING_SUN SYNTHESIS SHORE_UP REST WISH STRENGTH_SAP PAIN_SPLIT JUNGLE_HEALING
        LUNAR_BLESSING""",
    Purpose.BOOST: "BELLY_DRUM CURSE TIDY_UP TAKE_HEART STOCKPILE",
    Purpose.HAZARD: "STONE_AXE CEASELESS_EDGE",
    Purpose.CLEAR: "RAPID_SPIN MORTAL_SPIN DEFOG COURT_CHANGE",
    Purpose.RESET: "HAZE CLEAR_SMOG TOPSY_TURVY",
    Purpose.AFFLICT: "YAWN",
    Purpose.PROTECT: """PROTECT DETECT SPIKY_SHIELD BANEFUL_BUNKER BURNING_BULWARK SILK_TRAP ENDURE WIDE_GUARD
        QUICK_GUARD KINGS_SHIELD OBSTRUCT MAT_BLOCK CRAFTY_SHIELD""",
}
_SCRIPTED_CONDITIONS = {Move.STONE_AXE: Cond.STEALTH_ROCK, Move.CEASELESS_EDGE: Cond.SPIKES, Move.YAWN: Cond.SLEEP}
_SCRIPTED_STAGES = {Move.BELLY_DRUM: 6}
_HAZARDS = (Cond.STEALTH_ROCK, Cond.SPIKES, Cond.TOXIC_SPIKES, Cond.STICKY_WEB)


def _was_regular(move: MoveData) -> bool:
    """In this generation, before the move gained its rule."""
    return move.id == Move.LOW_KICK and move.power > 0


def _tags(move: MoveData) -> int:
    holds = {
        **{getattr(Tag, flag.upper()): getattr(move, flag) for flag in TAGGED_FLAGS},
        Tag.WEAK: move.power <= 60,
        Tag.SECONDARY: move.secondary_count,
        Tag.RECOIL: move.recoil_parts or move.has_crash_damage,
        Tag.MULTI_HIT: move.max_hits > move.min_hits,
        Tag.PRIORITY: move.priority > 0,
        Tag.STATUS: move.category == Category.STATUS,
        Tag.IRREGULAR: move.id in _IRREGULAR and not _was_regular(move),
    }
    return sum(tag for tag, held in holds.items() if held)


def _fill_purpose(traits: MoveTraits, move: MoveData) -> int:
    """Gives the net stages that the user gains."""
    is_status, on_self = move.category == Category.STATUS, move.target in (Target.SELF, Target.ALLIES)
    side_effect = move.secondaries[0]
    own = [move.hit_effect.stages * on_self, move.self_effect.stages, move.stages_after]
    own.append(side_effect.stages * (side_effect.on_self and side_effect.chance in (0, 100)))
    changes = [change for stages in own if stages for change in each_change(stages)]
    net = sum(map(amount_of, changes))
    traits.condition = _SCRIPTED_CONDITIONS.get(move.id) or move.hit_effect.condition or side_effect.condition
    kind, traits.chance = DEX.effects[traits.condition].kind, 100
    if kind == ConditionKind.STATUS:
        traits.purpose, traits.chance = Purpose.AFFLICT, side_effect.chance or 100
    elif traits.condition in _HAZARDS:
        traits.purpose = Purpose.HAZARD
    elif (move.heal_percent and on_self) or move.drain_percent:
        traits.purpose, traits.chance = Purpose.HEAL, 100 if is_status else 40
    elif net > 0:
        traits.purpose, traits.stages, traits.raised_stat = Purpose.BOOST, net, stat_of(max(changes, key=amount_of))
    elif move.force_switch:
        traits.purpose = Purpose.RESET
    elif is_status:
        traits.purpose = Purpose.HINDER if move.target <= Target.ADJACENT_FOE else Purpose.SUPPORT
        if move.target == Target.ALL_ADJACENT_FOES:
            traits.purpose = Purpose.HINDER
    else:
        traits.purpose = ABSENT
    return net


def _fill_move(traits: MoveTraits, move: MoveData) -> None:
    is_status = move.category == Category.STATUS
    hits = 3.1 if move.max_hits > move.min_hits else max(1, move.max_hits)
    power = _USUAL_POWER.get(move.id) or (move.power or _UNLISTED_POWER) * hits * (1.5 if move.will_crit else 1)
    if move.id == Move.HIDDEN_POWER and MECHANICS.hidden_power_varies:
        power = _BEST_HIDDEN_POWER
    elif move.faints_always and MECHANICS.explosion_halves_defense:
        power *= 2
    traits.power, traits.accuracy = 0 if is_status else power, move.accuracy / 100 if move.accuracy > 0 else 1
    punishes_items = move.id == Move.KNOCK_OFF and has_callback("moves", move.id, "BasePower")
    if not is_status:
        traits.strengths[0], traits.strengths[1] = power + FLAT_PART, power * (1.5 if punishes_items else 1) + FLAT_PART
    traits.type = Type.UNKNOWN if move.id == Move.STRUGGLE else move.type
    traits.tags = _tags(move) | (0 if move.ignored_immunities else 1 << traits.type)
    traits.attack_stat, traits.defense_stat = attack_stat_of(move), defense_stat_of(move)
    traits.priority, traits.target, traits.pivots = move.priority, move.target, move.self_switch
    lost = max(0, -_fill_purpose(traits, move))
    slow = move.recharge or move.charge or move.future_move
    hurts = move.recoil_parts or move.has_crash_damage or move.self_effect.condition == Cond.LOCKED_MOVE
    traits.drawback = 100 if move.faints_always or move.faints_if_hit else 60 if slow else 30 if hurts else 15 * lost


def fill_moves(table: Traits) -> None:
    for traits in table.moves:
        traits.purpose, traits.attack_stat, traits.defense_stat = ABSENT, Stat.ATK, Stat.DEF
    for number in MOVE_IDS.values():
        if DEX.moves[number].id:
            _fill_move(table.moves[number], DEX.moves[number])
    for purpose, names in _PURPOSES.items():
        for number in named(Move, names):
            traits = table.moves[number]
            traits.purpose, traits.chance = purpose, 100
            if purpose == Purpose.BOOST:
                traits.stages, traits.raised_stat = _SCRIPTED_STAGES.get(number, 2), Stat.ATK
