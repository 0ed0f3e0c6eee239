"""Energy cards."""

from vecbattle.cards.definitions import Definition
from vecbattle.cards.engine.language import Modifier, only_if
from vecbattle.cards.engine.steps import put_counters
from vecbattle.cards.engine.tables import Stat, Timing
from vecbattle.cards.enums import CardType, EnergyType
from vecbattle.cards.kinds import BASIC, GRASS, PSYCHIC
from vecbattle.cards.pieces import ATTACKER, THIS, draw, search_to_bench
from vecbattle.cards.pool.writing import special_energy


def _basic(energy_type: EnergyType, printed_in: str) -> Definition:
    name = f"Basic {energy_type.name.title()} Energy"
    return Definition(int(energy_type), name, printed_in, CardType.BASIC_ENERGY, type=energy_type)


CARDS = [
    _basic(EnergyType.GRASS, "SVE 1 9 17, PAL 278, MEE 1 9"),
    _basic(EnergyType.FIRE, "SVE 2 10 18, OBF 230, MEE 2 10"),
    _basic(EnergyType.WATER, "SVE 3 11 19, PAL 279, MEE 3 11"),
    _basic(EnergyType.LIGHTNING, "SVE 4 12 20, SVI 257, MEE 4 12"),
    _basic(EnergyType.PSYCHIC, "SVE 5 13 21, MEW 207, MEE 5 13"),
    _basic(EnergyType.FIGHTING, "SVE 6 14 22, SVI 258, MEE 6 14"),
    _basic(EnergyType.DARKNESS, "SVE 7 15 23, SFA 98, MEE 7 15"),
    _basic(EnergyType.METAL, "SVE 8 16 24, SFA 99, MEE 8 16"),
    special_energy(
        9,
        "Mist Energy",
        "TEF 161",
        "One Colorless. Opposing attacks have no new effect on its holder, other than damage.",
        Modifier(Stat.SAFE_FROM_ATTACK_EFFECTS, THIS),
    ),
    special_energy(
        10,
        "Legacy Energy",
        "TWM 167",
        "One Energy of any type. Once a game, its holder gives up a prize fewer when an opposing attack's damage "
        "Knocks it Out.",
        Modifier(Stat.SPARES_A_PRIZE, THIS),
        provides=EnergyType.RAINBOW,
        tags="ace_spec",
    ),
    special_energy(
        11,
        "Enriching Energy",
        "SSP 191",
        "One Colorless. Attaching it from your hand draws you 4 cards.",
        draw(4),
        tags="ace_spec",
    ),
    special_energy(
        12,
        "Spiky Energy",
        "JTG 159 190",
        "One Colorless. An opposing attacker that damages its holder in the Active Spot gets 2 counters.",
        put_counters(ATTACKER, 2),
        on=Timing.DAMAGED,
    ),
    special_energy(
        13,
        "Growing Grass Energy",
        "POR 86",
        "One Grass. A Grass holder has 20 more HP.",
        Modifier(Stat.HP, THIS.where(GRASS), 20),
        provides=EnergyType.GRASS,
    ),
    special_energy(
        14,
        "Telepathic Psychic Energy",
        "POR 88",
        "One Psychic. Attaching it from your hand to a Psychic Pokémon benches up to 2 Basic Psychic Pokémon from "
        "your deck.",
        only_if(THIS.where(PSYCHIC)),
        search_to_bench(BASIC & PSYCHIC, 2),
        provides=EnergyType.PSYCHIC,
    ),
]
