"""Stadiums and Tools. A Stadium's effect is open to each player once a turn."""

from vecbattle.cards.engine.language import Kind, Modifier, only_if
from vecbattle.cards.engine.steps import end_the_turn
from vecbattle.cards.engine.tables import Stat
from vecbattle.cards.engine.values import afflicted, holding, played_supporter
from vecbattle.cards.enums import AreaType, SpecialConditionType
from vecbattle.cards.kinds import ANY, BASIC, DARKNESS, GRASS, NO_RULE_BOX, POKEMON, STAGE_2, TERA, belonging_to
from vecbattle.cards.pieces import (
    ATTACKER,
    EVERYONE,
    THEIR_BENCH,
    THIS,
    bonus_against_ex,
    discard_from_hand,
    draw,
    energy_on,
    move_energy,
    search,
    search_to_bench,
)
from vecbattle.cards.pool.writing import stadium, tool

CARDS = [
    stadium(
        146,
        "Festival Grounds",
        "TWM 149, PRE 108",
        "A Pokémon that has Energy loses its conditions and gets no new ones.",
        Modifier(Stat.SAFE_FROM_CONDITIONS, holding(EVERYONE, AreaType.ENERGY)),
    ),
    stadium(
        147,
        "Area Zero Underdepths",
        "SCR 131 174, PRE 94",
        "A player with a Tera Pokémon in play has a Bench of 8. When that ends they discard down to 5, this card's "
        "owner first.",
        Modifier(Stat.BENCH_SIZE, EVERYONE.where(TERA), 8),
    ),
    stadium(
        148,
        "Gravity Mountain",
        "SSP 177 250",
        "Every Stage 2 has 30 less HP.",
        Modifier(Stat.HP, EVERYONE.where(STAGE_2), -30),
    ),
    stadium(
        149,
        "N's Castle",
        "JTG 152",
        "Every N's Pokémon retreats for free.",
        Modifier(Stat.FREE_RETREAT, EVERYONE.where(belonging_to("N"))),
    ),
    stadium(
        150,
        "Spikemuth Gym",
        "DRI 169",
        "Once a turn, a player may take a Marnie's Pokémon from their deck.",
        search(POKEMON & belonging_to("Marnie")),
    ),
    stadium(
        151,
        "Team Rocket's Factory",
        "DRI 173, ASC 203",
        "Once a turn, a player who has played a Team Rocket Supporter in that turn may draw 2.",
        only_if(played_supporter(Kind(lambda card: "Team Rocket" in card.name))),
        draw(2),
    ),
    stadium(
        152,
        "Forest of Vitality",
        "MEG 117, ASC 188, POR 109",
        "A Grass Pokémon need not wait a turn to evolve into a Grass Pokémon, after its player's first turn.",
        Modifier(Stat.EVOLVES_AT_ONCE_INTO, EVERYONE.where(GRASS), GRASS),
    ),
    stadium(
        153,
        "Risky Ruins",
        "MEG 127",
        "A Basic Pokémon that is benched in its player's turn gets 2 counters, unless it is Darkness.",
        Modifier(Stat.COUNTERS_ON_BENCHING, EVERYONE.where(BASIC & ~DARKNESS), 2),
    ),
    stadium(
        154,
        "Lumiose City",
        "POR 77 111",
        "A player may bench a Basic Pokémon from their deck, which ends their turn.",
        search_to_bench(BASIC, 1),
        end_the_turn(),
    ),
    stadium(
        155,
        "Prism Tower",
        "CRI 80 111",
        "Once a turn, a player may draw 1, at the cost of 2 discards from the hand.",
        discard_from_hand(2),
        draw(1),
    ),
    tool(156, "Hero's Cape", "TEF 152", "Its holder has 100 more HP.", Modifier(Stat.HP, THIS, 100), tags="ace_spec"),
    tool(
        157,
        "Handheld Fan",
        "TWM 150",
        "When an opposing attack damages its holder in the Active Spot, move an Energy of the attacker's to the "
        "opposing Bench.",
        only_if(energy_on(ATTACKER), THEIR_BENCH.without(ATTACKER)),
        move_energy(ATTACKER, ANY, THEIR_BENCH),
    ),
    tool(
        158,
        "Binding Mochi",
        "SFA 55, PRE 95",
        "While Poisoned, its holder does 40 more to the opposing Active.",
        Modifier(Stat.DAMAGE_TO_ACTIVE, afflicted(THIS, 1 << SpecialConditionType.POISON), 40),
    ),
    tool(
        159,
        "Air Balloon",
        "BLK 79, MEG 166, ASC 181",
        "Its holder retreats for 2 less.",
        Modifier(Stat.RETREAT_COST, THIS, -2),
    ),
    tool(
        160,
        "Brave Bangle",
        "WHT 80, PBL 104",
        "A holder without a Rule Box does 30 more to an opposing Active ex.",
        Modifier(Stat.DAMAGE_TO_ACTIVE, THIS.where(NO_RULE_BOX), bonus_against_ex(30)),
    ),
]
