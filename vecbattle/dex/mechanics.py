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
