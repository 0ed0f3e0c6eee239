"""The interface that card game agents are written against; docs/cards.md is the manual."""

from vecbattle.cards.catalogue import all_attack, all_card_data
from vecbattle.cards.enums import (
    AreaType,
    CardType,
    EnergyType,
    LogType,
    OptionType,
    SelectContext,
    SelectType,
    SpecialConditionType,
)
from vecbattle.cards.parsing import to_observation_class
from vecbattle.cards.records import (
    ApiResult,
    Attack,
    Card,
    CardData,
    Log,
    Observation,
    Option,
    PlayerState,
    Pokemon,
    SearchState,
    SelectData,
    Skill,
    State,
)
from vecbattle.cards.searching import search_begin, search_end, search_release, search_step

__all__ = [
    "ApiResult",
    "AreaType",
    "Attack",
    "Card",
    "CardData",
    "CardType",
    "EnergyType",
    "Log",
    "LogType",
    "Observation",
    "Option",
    "OptionType",
    "PlayerState",
    "Pokemon",
    "SearchState",
    "SelectContext",
    "SelectData",
    "SelectType",
    "Skill",
    "SpecialConditionType",
    "State",
    "all_attack",
    "all_card_data",
    "search_begin",
    "search_end",
    "search_release",
    "search_step",
    "to_observation_class",
]
