"""Darkness Pokémon."""

from vecbattle.cards.engine.language import only_if
from vecbattle.cards.engine.questions import choose_attack
from vecbattle.cards.engine.steps import damage, inflict, use_attack
from vecbattle.cards.engine.tables import Timing
from vecbattle.cards.engine.values import lost_a_pokemon_last_turn
from vecbattle.cards.enums import SelectContext as Why
from vecbattle.cards.enums import SpecialConditionType
from vecbattle.cards.kinds import BASIC_ENERGY, DARKNESS, belonging_to, named
from vecbattle.cards.pieces import (
    DECK,
    HAS_DECK,
    MINE,
    MY_ACTIVE,
    MY_BENCH,
    NUMBER,
    PRIZES_THEY_TOOK,
    SHUFFLE,
    TARGET,
    THEIR_BENCH,
    THEIRS,
    discard_from_hand,
    distribute,
    draw,
    pick,
    switch,
)
from vecbattle.cards.pool.common import trapping
from vecbattle.cards.pool.writing import ability, attack, pokemon

CARDS = [
    pokemon(
        69,
        "Fezandipiti ex",
        "SFA 38 84 92, ASC 142 288",
        210,
        "DF",
        1,
        ability(
            "Flip the Script",
            "If you lost a Pokémon to a Knock Out in the opponent's last turn, draw 3. One Flip the Script a turn.",
            only_if(lost_a_pokemon_last_turn()),
            draw(3),
            once_by_name=True,
        ),
        attack(
            "Cruel Arrow",
            "CCC",
            0,
            "Any one opposing Pokémon takes 100.",
            pick(Why.DAMAGE, THEIRS),
            damage(TARGET, 100),
        ),
        tags="ex",
    ),
    pokemon(
        70,
        "Pecharunt ex",
        "SFA 39 85 93 95, PRE 163",
        190,
        "DF",
        1,
        ability(
            "Subjugating Chains",
            "Make a Benched Darkness Pokémon other than Pecharunt ex your Active, and Poison it. One Subjugating "
            "Chains a turn.",
            switch(MY_BENCH.where(DARKNESS & ~named("Pecharunt ex"))),
            inflict(MY_ACTIVE, SpecialConditionType.POISON),
            once_by_name=True,
        ),
        attack(
            "Irritated Outburst", "DD", 60, "60 for each prize that the opponent has taken.", times=PRIZES_THEY_TOOK
        ),
        tags="ex",
    ),
    pokemon(71, "N's Zorua", "JTG 97, ASC 136, SVP 189", 70, "DG", 1, attack("Scratch", "D", 20)),
    pokemon(
        72,
        "N's Zoroark ex",
        "JTG 98 175 185 189, ASC 137 286",
        280,
        "DG",
        2,
        ability("Trade", "Once a turn, discard a card from your hand to draw 2.", discard_from_hand(1), draw(2)),
        attack(
            "Night Joker",
            "DD",
            0,
            "It copies an attack of an N's Pokémon on your Bench.",
            choose_attack(MY_BENCH.where(belonging_to("N"))),
            use_attack(NUMBER),
        ),
        evolves_from="N's Zorua",
        tags="ex",
    ),
    pokemon(
        73,
        "Marnie's Impidimp",
        "DRI 134",
        70,
        "DG",
        1,
        attack("Filch", "C", 0, "You draw 1.", draw(1)),
        attack("Corkscrew Punch", "D", 10),
    ),
    pokemon(
        74,
        "Marnie's Morgrem",
        "DRI 135",
        100,
        "DG",
        1,
        attack("Corkscrew Punch", "DD", 60),
        evolves_from="Marnie's Impidimp",
    ),
    pokemon(
        75,
        "Marnie's Grimmsnarl ex",
        "DRI 136, ASC 287",
        320,
        "DG",
        2,
        ability(
            "Punk Up",
            "On evolving into it from your hand, you may share up to 5 Basic Darkness Energy from your deck among "
            "your Marnie's Pokémon.",
            only_if(HAS_DECK),
            distribute(DECK, BASIC_ENERGY & DARKNESS, MINE.where(belonging_to("Marnie")), 5),
            SHUFFLE,
            on=Timing.EVOLVED,
        ),
        attack(
            "Shadow Bullet",
            "DD",
            180,
            "One of the opposing Bench takes 30 too.",
            damage(TARGET, 30),
            before=pick(Why.DAMAGE, THEIR_BENCH),
        ),
        stage=2,
        evolves_from="Marnie's Morgrem",
        tags="ex",
    ),
    pokemon(76, "Yveltal", "MEG 88", 110, "DLF", 0, trapping("Clutch", "D", 20), attack("Dark Feather", "DDC", 110)),
]
