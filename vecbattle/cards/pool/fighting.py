"""Fighting Pokémon."""

from vecbattle.cards.engine.language import only_if
from vecbattle.cards.engine.steps import WEAKNESS_AND_RESISTANCE
from vecbattle.cards.engine.tables import Timing
from vecbattle.cards.kinds import BASIC, BASIC_ENERGY, FIGHTING, named
from vecbattle.cards.pieces import (
    DISCARD,
    MINE,
    MY_BENCH,
    THEIR_BENCH,
    discard_from_hand,
    distribute,
    draw,
    search_to_bench,
    switch,
)
from vecbattle.cards.pool.common import not_twice_running, with_recoil
from vecbattle.cards.pool.writing import ability, attack, pokemon

CARDS = [
    pokemon(
        62, "Makuhita", "MEG 72, MEP 68", 80, "FP", 2, attack("Corkscrew Punch", "F", 10), attack("Confront", "FF", 30)
    ),
    pokemon(
        63,
        "Hariyama",
        "MEG 73",
        150,
        "FP",
        3,
        ability(
            "Heave-Ho Catcher",
            "On evolving into it from your hand, you may pull one of the opposing Bench into the Active Spot.",
            switch(THEIR_BENCH),
            on=Timing.EVOLVED,
        ),
        with_recoil("Wild Press", "FFF", 210, 70),
        evolves_from="Makuhita",
    ),
    pokemon(
        64,
        "Lunatone",
        "MEG 74, ASC 105, MEP 4",
        110,
        "FG",
        1,
        ability(
            "Lunar Cycle",
            "With Solrock in play, discard a Basic Fighting Energy from your hand to draw 3. One Lunar Cycle a turn.",
            only_if(MINE.where(named("Solrock"))),
            discard_from_hand(1, BASIC_ENERGY & FIGHTING),
            draw(3),
            once_by_name=True,
        ),
        attack("Power Gem", "FF", 50),
    ),
    pokemon(
        65,
        "Solrock",
        "MEG 75, ASC 106",
        110,
        "FG",
        1,
        attack(
            "Cosmic Beam",
            "F",
            70,
            "It needs Lunatone on your Bench to do anything, and ignores Weakness and Resistance.",
            times=MY_BENCH.where(named("Lunatone")).any,
            ignoring=WEAKNESS_AND_RESISTANCE,
        ),
    ),
    pokemon(66, "Riolu", "MEG 76, ASC 112, MEP 10", 80, "FP", 2, not_twice_running("Accelerating Stab", "F", 30)),
    pokemon(
        67,
        "Mega Lucario ex",
        "MEG 77 160 179 188, ASC 113, MEP 12 33",
        340,
        "FP",
        2,
        attack(
            "Aura Jab",
            "F",
            130,
            "Share up to 3 discarded Basic Fighting Energy among your Bench.",
            distribute(DISCARD, BASIC_ENERGY & FIGHTING, MY_BENCH, 3),
        ),
        not_twice_running("Mega Brave", "FF", 270),
        evolves_from="Riolu",
        tags="ex mega",
    ),
    pokemon(
        68,
        "Drilbur",
        "PBL 46",
        70,
        "FG",
        2,
        attack("Call for Family", "C", 0, "Bench up to 2 Basic Pokémon from your deck.", search_to_bench(BASIC, 2)),
        attack("Dig Claws", "CCC", 50),
    ),
]
