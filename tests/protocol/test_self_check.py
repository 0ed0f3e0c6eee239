import pytest
from click.testing import CliRunner

import vecbattle
from vecbattle.cli import main
from vecbattle.dex.formats import find_format
from vecbattle.jit import INTERPRETED
from vecbattle.protocol import self_check
from vecbattle.protocol.self_check import KNOWN_CHECKSUMS, check_machine, checksum, play_battles
from vecbattle.protocol.simulator import battle_log

pytestmark = pytest.mark.skipif(INTERPRETED, reason="there is no machine code to check")


@pytest.fixture
def first_use(tmp_path, monkeypatch):
    (tmp_path / "native").mkdir()
    monkeypatch.setattr(self_check, "cache_directory", lambda: tmp_path)
    check_machine.cache_clear()


@pytest.mark.parametrize(("format_id", "known"), KNOWN_CHECKSUMS.values())
def test_the_known_checksum_is_showdowns(oracle, format_id, known):
    choices = [">p1 default", ">p2 default"] * 60  # Showdown refuses some of its own spellings of the default
    ends = [oracle.write([*match.input_log[:3], *choices])[-1] for match in play_battles(format_id)]
    assert checksum([(end.turn, end.seed) for end in ends]) == known and min(end.turn for end in ends) > 3


def test_a_machine_that_has_passed_is_not_checked_again(first_use, monkeypatch):
    check_machine(find_format("gen9ou").variant)
    check_machine.cache_clear()
    monkeypatch.setattr(self_check, "play_battles", lambda *_: pytest.fail("a warm start played battles"))
    assert len(vecbattle.Battles()) == 1


def test_a_machine_that_plays_differently_is_stopped_at_every_use(first_use, monkeypatch):
    for variant in ("gen9 singles", "gen9 doubles"):
        monkeypatch.setitem(KNOWN_CHECKSUMS, variant, ("gen9randombattle", "0" * 16))
    for use in (
        vecbattle.Battles,
        vecbattle.make_vec,
        vecbattle.rollout,
        lambda: vecbattle.damage("Mew", "Mew", "Pound"),
        lambda: battle_log('>start {"formatid":"gen9ou"}'),
    ):
        with pytest.raises(OSError, match="wrongly on this machine"):
            use()
    assert "Error: vecbattle plays gen9randombattle wrongly" in CliRunner().invoke(main, ["rollout"]).output
