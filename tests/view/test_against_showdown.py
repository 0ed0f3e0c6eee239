import pytest

from vecbattle import Battles
from vecbattle.compat.verify.observations import compare_batch, verify_observations
from vecbattle.compat.verify.reports import Report

TWINS = "]".join(
    [
        "Twin|Pawmot|Leftovers|NaturalCure|RevivalBlessing,Nuzzle,VoltSwitch,CloseCombat|||M||||",
        "Twin|Blissey|Leftovers|SereneGrace|HealBell,Toxic,SeismicToss,HealingWish|||F||||",
        "Fox|Zoroark|LifeOrb|Illusion|DarkPulse,Uturn,Toxic,Memento|||M||||",
        "[of] p2a: ☆|Ditto|ChoiceScarf|Imposter|Transform|||||||",
        "Garchomp||RockyHelmet|RoughSkin|DragonClaw,SwordsDance,StealthRock,Outrage|||M||||",
        "Garchomp||RockyHelmet|RoughSkin|DragonClaw,SwordsDance,StealthRock,Outrage|||M||||",
    ]
)


@pytest.mark.parametrize(
    ("format_id", "teams"),
    [("gen9randombattle", None), ("gen9ou", "wild"), ("gen9randomdoublesbattle", None), ("gen9vgc2025regi", None)],
)
def test_observations_and_masks_equal_those_from_showdowns_text(needs_node, format_id, teams):
    report = verify_observations(format_id, 4, 1, teams)
    assert report and report.steps > 30, str(report)


@pytest.mark.parametrize("format_id", ["gen9customgame", "gen9doublescustomgame"])
def test_twins_shared_nicknames_and_illusion(oracle, format_id):
    report = Report(2)
    compare_batch(Battles(format_id, 3, 2, teams=TWINS), list("abc"), oracle.messages, report)
    assert report, str(report)


def test_a_difference_is_reported(oracle):
    def forgetful(lines):
        messages = oracle.messages(lines)
        return ["\n".join(line for line in each.split("\n") if line != "|upkeep") for each in messages]

    report = Report(0)
    compare_batch(Battles("gen9randombattle", 1, 0), ["a"], forgetful, report)
    assert not report and "view of p1 differs" in str(report)


def test_a_terapagos_that_faints_and_shrinks_is_observed_alike(needs_node):
    report = verify_observations(
        "gen9ou", 8, teams="Terapagos|||TeraShift|Explosion|||||||,,,,,Stellar]Mew|||Synchronize|Pound|||||||"
    )
    assert report, str(report)
