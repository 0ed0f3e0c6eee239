"""Psychic Pokémon."""

from vecbattle.cards.definitions import Text
from vecbattle.cards.engine.language import Modifier, lesser, only_if, when
from vecbattle.cards.engine.questions import choose_number
from vecbattle.cards.engine.steps import (
    EFFECTS_ON_TARGET,
    WEAKNESS_AND_RESISTANCE,
    damage,
    heal,
    inflict,
    knock_out,
    multiply_counters,
    put_counters,
    remove,
)
from vecbattle.cards.engine.tables import Stat, Timing
from vecbattle.cards.engine.values import counters_on, damaged, share_a_type, size
from vecbattle.cards.enums import EnergyType, SpecialConditionType
from vecbattle.cards.enums import SelectContext as Why
from vecbattle.cards.kinds import ANY, BASIC, DARKNESS, DRAGON, FUTURE, PSYCHIC, named
from vecbattle.cards.pieces import (
    DECK,
    DISCARD,
    HAND,
    MINE,
    MY_BENCH,
    NUMBER,
    SHUFFLE,
    TARGET,
    THEIR_ACTIVE,
    THEIR_BENCH,
    THEIRS,
    THIS,
    THIS_IS_ACTIVE,
    bench_from,
    draw,
    energy_on,
    may,
    opponent_next_turn,
    pick,
    search,
)
from vecbattle.cards.pool.common import HIDE_N_SNEAK, SNEAKS_IN_DISCARD, then_resting, then_switching, trapping
from vecbattle.cards.pool.writing import ability, attack, passive, pokemon


def _cursed_blast(counters: int) -> Text:
    return ability(
        "Cursed Blast",
        f"In your turn, it may be Knocked Out to give an opposing Pokémon {counters} counters.",
        pick(Why.DAMAGE_COUNTER, THEIRS),
        put_counters(TARGET, counters),
        knock_out(THIS),
    )


def _psychic_draw(cards: int) -> Text:
    return ability(
        "Psychic Draw", f"On evolving into it from your hand, you may draw {cards}.", draw(cards), on=Timing.EVOLVED
    )


CARDS = [
    pokemon(
        44,
        "Bronzor",
        "TEF 68 170",
        80,
        "PDF",
        3,
        attack(
            "Mirror Attack", "P", 10, "30 more against a Psychic Pokémon.", plus=30 * THEIR_ACTIVE.where(PSYCHIC).any
        ),
    ),
    pokemon(
        45,
        "Bronzong",
        "TEF 69",
        110,
        "PDF",
        3,
        attack(
            "Evolution Jammer",
            "P",
            30,
            "The opponent cannot evolve from the hand in their next turn.",
            opponent_next_turn(Stat.CANNOT_EVOLVE_FROM_HAND),
        ),
        attack("Super Psy Bolt", "PCC", 100),
        evolves_from="Bronzor",
    ),
    pokemon(
        46,
        "Iron Crown ex",
        "TEF 81 191 206 216, PRE 158, SVP 146",
        220,
        "PDF",
        2,
        passive(
            "Cobalt Command",
            "Your Future Pokémon other than Iron Crown ex do 20 more to the opposing Active.",
            Modifier(Stat.DAMAGE_TO_ACTIVE, MINE.where(FUTURE & ~named("Iron Crown ex")), 20),
        ),
        attack(
            "Twin Shotels",
            "PCC",
            0,
            "Two opposing Pokémon take 50 each, ignoring Weakness, Resistance and effects on them.",
            pick(Why.DAMAGE, THEIRS, 2),
            damage(TARGET, 50, WEAKNESS_AND_RESISTANCE | EFFECTS_ON_TARGET),
        ),
        tags="ex future",
    ),
    pokemon(
        47,
        "Abra",
        "TWM 80",
        40,
        "PDF",
        1,
        ability(
            "Teleporter",
            "In your turn, while Active, it may be shuffled into your deck with all its cards.",
            only_if(THIS_IS_ACTIVE),
            remove(THIS, DECK),
            SHUFFLE,
        ),
        attack("Beam", "P", 10),
    ),
    pokemon(48, "Abra", "MEG 54", 50, "PDF", 1, then_switching("Teleportation Attack", "P", 10)),
    pokemon(
        49, "Kadabra", "MEG 55", 80, "PDF", 1, _psychic_draw(2), attack("Super Psy Bolt", "P", 30), evolves_from="Abra"
    ),
    pokemon(
        50,
        "Alakazam",
        "MEG 56, MEP 3 9",
        140,
        "PDF",
        1,
        _psychic_draw(3),
        attack(
            "Powerful Hand",
            "P",
            0,
            "The opposing Active gets 2 counters for each card you hold.",
            put_counters(THEIR_ACTIVE, 2 * size(HAND)),
        ),
        stage=2,
        evolves_from="Kadabra",
    ),
    pokemon(
        51,
        "Enamorus",
        "TWM 93 180",
        120,
        "PM",
        1,
        attack("Heart Sign", "C", 30),
        attack(
            "Love Resonance",
            "PCC",
            80,
            "120 more if the two players' Pokémon in play have a type in common.",
            plus=120 * share_a_type(MINE, THEIRS),
        ),
    ),
    pokemon(
        52,
        "Munkidori",
        "TWM 95, SFA 72, PRE 44, ASC 99",
        110,
        "PDF",
        1,
        ability(
            "Adrena-Brain",
            "Once a turn, while it has Darkness Energy, move up to 3 counters from one of your Pokémon to an "
            "opposing one.",
            only_if(energy_on(THIS, DARKNESS)),
            pick(Why.REMOVE_DAMAGE_COUNTER, damaged(MINE)),
            choose_number(Why.REMOVE_DAMAGE_COUNTER_COUNT, 1, lesser(3, counters_on(TARGET))),
            heal(TARGET, 10 * NUMBER),
            pick(Why.DAMAGE_COUNTER, THEIRS),
            put_counters(TARGET, NUMBER),
        ),
        attack("Mind Bend", "PC", 60, "It Confuses the target.", inflict(THEIR_ACTIVE, SpecialConditionType.CONFUSE)),
    ),
    pokemon(
        53,
        "Duskull",
        "SFA 18 68, PRE 35",
        60,
        "PDF",
        1,
        attack(
            "Come and Get You", "P", 0, "Bench up to 3 discarded Duskull.", bench_from(DISCARD, named("Duskull"), 3)
        ),
        attack("Mumble", "PP", 30),
    ),
    pokemon(
        54,
        "Dusclops",
        "SFA 19 69, PRE 36",
        90,
        "PDF",
        2,
        _cursed_blast(5),
        attack("Will-O-Wisp", "PP", 50),
        evolves_from="Duskull",
    ),
    pokemon(
        55,
        "Dusknoir",
        "SFA 20 70, PRE 37",
        160,
        "PDF",
        3,
        _cursed_blast(13),
        trapping("Shadow Bind", "PPC", 150),
        stage=2,
        evolves_from="Dusclops",
    ),
    pokemon(
        56,
        "Latias ex",
        "SSP 76 220 239",
        210,
        "PDF",
        2,
        passive("Skyliner", "Your Basic Pokémon retreat for free.", Modifier(Stat.FREE_RETREAT, MINE.where(BASIC))),
        then_resting("Eon Blade", "PPC", 200),
        tags="ex",
    ),
    pokemon(
        57,
        "Lillie's Clefairy ex",
        "JTG 56 173 184, ASC 76 280, SVP 195",
        190,
        "PM",
        1,
        passive(
            "Fairy Zone",
            "Opposing Dragon Pokémon are weak to Psychic.",
            Modifier(Stat.WEAKNESS, THEIRS.where(DRAGON), EnergyType.PSYCHIC),
        ),
        attack(
            "Full Moon Rondo",
            "PC",
            20,
            "20 more for each Pokémon on either Bench.",
            plus=20 * MY_BENCH.plus(THEIR_BENCH).count,
        ),
        tags="ex",
    ),
    pokemon(58, "Shuppet", "PBL 33", 50, "PDF", 1, HIDE_N_SNEAK, attack("Hang Down", "P", 10)),
    pokemon(
        59,
        "Banette",
        "PBL 34",
        80,
        "PDF",
        1,
        HIDE_N_SNEAK,
        attack("Puppet Pull", "P", 80, "You may take any card from your deck.", may(search(ANY))),
        evolves_from="Shuppet",
    ),
    pokemon(
        60,
        "Spiritomb",
        "PBL 35",
        60,
        "PDF",
        1,
        attack(
            "Spiritual End",
            "P",
            0,
            "With at least 13 Hide 'n' Sneak Pokémon in your discard pile, multiply the counters on two opposing "
            "Pokémon by 4.",
            when(SNEAKS_IN_DISCARD >= 13, pick(Why.DAMAGE_COUNTER, THEIRS, 2), multiply_counters(TARGET, 4)),
        ),
    ),
    pokemon(
        61,
        "Dhelmise",
        "PBL 39 91, MEP 84",
        140,
        "PDF",
        3,
        attack(
            "Vengeful Anchor",
            "P",
            30,
            "140 more with at least 4 Hide 'n' Sneak Pokémon in your discard pile.",
            plus=140 * (SNEAKS_IN_DISCARD >= 4),
        ),
    ),
]
