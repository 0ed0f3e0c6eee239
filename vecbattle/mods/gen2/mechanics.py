"""The facts in which Gen 2 differs from Gen 3."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        least_happiness_power=0,
        hidden_power_from_dvs=True,
    )
