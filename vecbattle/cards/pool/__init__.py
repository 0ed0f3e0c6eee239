"""The supported cards. An id is for ever: a new card takes the next one."""

from vecbattle.cards.pool import (
    colorless,
    darkness,
    dragon,
    energy,
    fighting,
    fire_and_water,
    grass,
    items,
    metal,
    psychic,
    stadiums_and_tools,
    supporters,
)

_POKEMON = (grass, fire_and_water, psychic, fighting, darkness, metal, dragon, colorless)
POOL = [card for module in (energy, *_POKEMON, items, supporters, stadiums_and_tools) for card in module.CARDS]
