import os

import pytest

from vecbattle.compat.node import node_available

pytest.register_assert_rewrite("tests.rules.scripted")


@pytest.fixture
def start(request):
    """Starts a `ScriptedBattle`. When the test ends, each is played on Showdown too, if Node.js is there."""
    from tests.rules.scripted import ScriptedBattle

    oracle = request.getfixturevalue("oracle") if node_available() or os.environ.get("CI") else None
    battles = []

    def start(*teams, **options):
        battles.append(ScriptedBattle(*teams, **options))
        return battles[-1]

    yield start
    for battle in battles if oracle else ():
        battle.compare_with(oracle)


@pytest.fixture
def damage(start):
    """The HP that the attacker's first move takes from the defender in one turn."""

    def damage(attacker, defender, format="gen9customgame", **luck):
        return start(attacker, defender, format=format).turn(**luck).lost(defender.species)

    return damage
