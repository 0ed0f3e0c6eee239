"""The facts in which Gen 6 differs from Gen 7."""

from dataclasses import replace

from vecbattle.dex.mechanics import Mechanics


def mechanics(inherited: Mechanics) -> Mechanics:
    return replace(
        inherited,
        requests_show_ability=False,
    )
