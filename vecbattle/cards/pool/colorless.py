"""Colorless Pokémon."""

from vecbattle.cards.engine.language import Modifier, do, only_if, repeat_while
from vecbattle.cards.engine.steps import remember, remove
from vecbattle.cards.engine.tables import Stat, Timing
from vecbattle.cards.engine.values import became_active_this_turn
from vecbattle.cards.kinds import SUPPORTER
from vecbattle.cards.pieces import (
    DECK,
    FLIP,
    HAND,
    HEADS,
    NUMBER,
    PRIZES_THEY_TOOK,
    SHUFFLE,
    THIS,
    THIS_IS_ACTIVE,
    draw,
    search,
)
from vecbattle.cards.pool.common import piercing, then_resting, then_switching
from vecbattle.cards.pool.writing import ability, attack, passive, pokemon

CARDS = [
    pokemon(90, "Dunsparce", "JTG 120", 70, "CF", 1, then_switching("Trading Places", "C"), attack("Ram", "CC", 20)),
    pokemon(
        91,
        "Dudunsparce",
        "TEF 129, PRE 80",
        140,
        "CF",
        3,
        ability(
            "Run Away Draw",
            "In your turn, draw 3 and then shuffle it into your deck with all its cards.",
            draw(3),
            remove(THIS, DECK),
            SHUFFLE,
        ),
        attack("Land Crush", "CCC", 90),
        evolves_from="Dunsparce",
    ),
    pokemon(
        92,
        "Bloodmoon Ursaluna ex",
        "TWM 141 202 216 222, PRE 168, SVP 177",
        260,
        "CF",
        3,
        passive(
            "Seasoned Skill",
            "Each prize that the opponent has taken cuts a Colorless from its Blood Moon's cost.",
            Modifier(Stat.COLORLESS_COST, THIS, -1 * PRIZES_THEY_TOOK),
        ),
        then_resting("Blood Moon", "CCCCC", 240),
        tags="ex",
    ),
    pokemon(
        93,
        "Mega Kangaskhan ex",
        "MEG 104 164 182, MEP 25",
        300,
        "CF",
        3,
        ability(
            "Run Errand",
            "While it is Active, draw 2. One Run Errand a turn.",
            only_if(THIS_IS_ACTIVE),
            draw(2),
            once_by_name=True,
        ),
        attack(
            "Rapid-Fire Combo",
            "CCC",
            200,
            "50 more for each heads before the first tails.",
            before=do(FLIP, repeat_while(HEADS, remember(NUMBER + 1), FLIP)),
            plus=50 * NUMBER,
        ),
        tags="ex mega",
    ),
    pokemon(94, "Buneary", "PFL 83", 70, "CF", 1, then_switching("Run Around", "C"), attack("Kick", "CC", 20)),
    pokemon(
        95,
        "Mega Lopunny ex",
        "PFL 84 115 128",
        330,
        "CF",
        1,
        attack(
            "Gale Thrust",
            "C",
            60,
            "170 more if it came up from your Bench this turn.",
            plus=170 * became_active_this_turn(),
        ),
        piercing("Spiky Hopper", "CC", 160),
        evolves_from="Buneary",
        tags="ex mega",
    ),
    pokemon(
        96,
        "Meowth ex",
        "POR 62 107 121",
        170,
        "CF",
        1,
        ability(
            "Last-Ditch Catch",
            "On benching it from your hand, you may take a Supporter from your deck. One Last-Ditch Ability a turn.",
            search(SUPPORTER),
            on=Timing.BENCHED,
            once_by_name=True,
        ),
        attack("Tuck Tail", "CCC", 60, "It returns to your hand with all its cards.", remove(THIS, HAND)),
        tags="ex",
    ),
]
