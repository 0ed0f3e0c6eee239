"""Dragon Pokémon."""

from vecbattle.cards.engine.language import do, only_if
from vecbattle.cards.engine.questions import choose_attached
from vecbattle.cards.engine.steps import move_to
from vecbattle.cards.enums import SelectContext as Why
from vecbattle.cards.kinds import BASIC_ENERGY, POKEMON, SUPPORTER
from vecbattle.cards.pieces import (
    ALL,
    CHOSEN,
    DISCARD,
    HAND,
    LOOKING,
    MINE,
    THEIR_BENCH,
    THIS_IS_ACTIVE,
    dig,
    draw,
    keep,
    look_at_top,
    move_all,
    put_under_deck,
    search,
    spread_counters,
)
from vecbattle.cards.pool.common import piercing, then_resting
from vecbattle.cards.pool.writing import ability, attack, pokemon

CARDS = [
    pokemon(
        83,
        "Raging Bolt ex",
        "TEF 123 196 208 218, PRE 166, SVP 145",
        240,
        "N",
        3,
        attack("Burst Roar", "C", 0, "Your hand is discarded, and you draw 6.", move_all(HAND, DISCARD), draw(6)),
        attack(
            "Bellowing Thunder",
            "LF",
            70,
            "70 for each Basic Energy that you choose to discard from your Pokémon.",
            before=do(choose_attached(Why.DISCARD_ENERGY_CARD, MINE, BASIC_ENERGY, 0, ALL), move_to(DISCARD)),
            times=CHOSEN,
        ),
        tags="ex ancient",
    ),
    pokemon(
        84,
        "Applin",
        "TWM 126 185",
        40,
        "N",
        1,
        attack("Find a Friend", "C", 0, "Take a Pokémon from your deck.", search(POKEMON)),
        attack("Rolling Tackle", "GR", 30),
    ),
    pokemon(
        85,
        "Dreepy",
        "TWM 128, PRE 71, ASC 158 247",
        70,
        "N",
        1,
        attack("Petty Grudge", "P", 10),
        attack("Bite", "RP", 40),
    ),
    pokemon(
        86,
        "Drakloak",
        "TWM 129, PRE 72, ASC 159 248",
        90,
        "N",
        1,
        ability(
            "Recon Directive",
            "Once a turn, keep one of your top 2 cards and put the other under the deck.",
            look_at_top(2),
            keep(1),
            put_under_deck(LOOKING),
        ),
        attack("Dragon Headbutt", "RP", 70),
        evolves_from="Dreepy",
    ),
    pokemon(
        87,
        "Dragapult ex",
        "TWM 130 200, PRE 73 165, ASC 160",
        320,
        "N",
        1,
        attack("Jet Headbutt", "C", 70),
        attack(
            "Phantom Dive", "RP", 200, "Spread 6 counters over the opposing Bench.", spread_counters(6, THEIR_BENCH)
        ),
        stage=2,
        evolves_from="Drakloak",
        tags="ex tera",
    ),
    pokemon(
        88,
        "Tatsugiri",
        "TWM 131 186, SVP 118",
        70,
        "N",
        1,
        ability(
            "Attract Customers",
            "Once a turn, while it is Active, take a Supporter from your top 6 cards.",
            only_if(THIS_IS_ACTIVE),
            dig(6, SUPPORTER),
        ),
        attack("Surf", "RW", 50),
    ),
    pokemon(
        89,
        "N's Zekrom",
        "ASC 155, MEP 31",
        130,
        "N",
        2,
        piercing("Shred", "CCC", 70),
        then_resting("Rampaging Thunder", "RLLC", 250),
    ),
]
