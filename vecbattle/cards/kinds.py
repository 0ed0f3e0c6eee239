"""The kinds of card that card texts name."""

from vecbattle.cards.engine.language import Kind
from vecbattle.cards.enums import CardType, EnergyType


def _of(*card_types: CardType) -> Kind:
    return Kind(lambda card: card.card_type in card_types)


def _typed(energy_type: EnergyType) -> Kind:
    """Pokémon of the type, and Energy that provides it."""
    return Kind(lambda card: card.type in (energy_type, EnergyType.RAINBOW))


def _tagged(tag: str) -> Kind:
    return Kind(lambda card: tag in card.tags)


def _stage(stage: int) -> Kind:
    return Kind(lambda card: card.stage == stage)


def named(name: str) -> Kind:
    return Kind(lambda card: card.name == name)


def belonging_to(trainer: str) -> Kind:
    return Kind(lambda card: card.name.startswith(f"{trainer}'s "))


def with_ability(name: str) -> Kind:
    return POKEMON & Kind(lambda card: card.text and card.text.name == name)


ANY = Kind(lambda card: True)
POKEMON = _of(CardType.POKEMON)
ITEM = _of(CardType.ITEM)
TOOL = _of(CardType.TOOL)
SUPPORTER = _of(CardType.SUPPORTER)
STADIUM = _of(CardType.STADIUM)
TRAINER = ITEM | TOOL | SUPPORTER | STADIUM
BASIC_ENERGY = _of(CardType.BASIC_ENERGY)
SPECIAL_ENERGY = _of(CardType.SPECIAL_ENERGY)
ENERGY = BASIC_ENERGY | SPECIAL_ENERGY

BASIC = _stage(0)
STAGE_1 = _stage(1)
STAGE_2 = _stage(2)
EVOLUTION = STAGE_1 | STAGE_2
EX = _tagged("ex")
MEGA = _tagged("mega")
TERA = _tagged("tera")
FUTURE = _tagged("future")
NO_RULE_BOX = POKEMON & ~EX
HAS_ABILITY = POKEMON & Kind(lambda card: card.text)

COLORLESS = _typed(EnergyType.COLORLESS)
GRASS = _typed(EnergyType.GRASS)
PSYCHIC = _typed(EnergyType.PSYCHIC)
FIGHTING = _typed(EnergyType.FIGHTING)
DARKNESS = _typed(EnergyType.DARKNESS)
METAL = _typed(EnergyType.METAL)
DRAGON = _typed(EnergyType.DRAGON)
