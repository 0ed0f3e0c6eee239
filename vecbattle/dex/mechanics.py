"""The facts in which generations' rules differ. Code tests these, and never a generation's number."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mechanics:
    """The values here are Gen 9's. Each `mods/*/mechanics.py` names those in which it differs from its parent."""

    # Gimmicks.
    terastal: bool = True

    # Stats and sets.
    hidden_power_varies: bool = False  # in power, with the IVs
    hidden_power_from_dvs: bool = False
    transform_copies_hidden_power: bool = False
    least_happiness_power: int = 1  # of Return and Frustration; with 0 the move has no power at all

    # The order of a turn, and switching.

    # Using a move.

    # Accuracy and hits.

    # Damage.

    # Conditions, abilities and items.

    # Requests and the log.
    requests_show_ability: bool = True  # the current one, beside the base ability
    requests_show_roles: bool = True  # who is commanding or reviving
    struggle_is_announced: bool = False  # to its player alone, on choosing
    disabled_shows_on_aiming: bool = False  # in doubles, trying a move reveals Imprison only for moves that are aimed
    # Matches the part of a species' name that team preview cuts down to the family and a star.
    preview_masks: str = "(Greninja|Gourgeist|Pumpkaboo|Xerneas|Silvally|Urshifu|Dudunsparce).*|(Zacian|Zamazenta)$"
    preview_shows_items: bool = False  # only that one is held
    preview_shows_mail: bool = False
    preview_shows_shiny: bool = False
