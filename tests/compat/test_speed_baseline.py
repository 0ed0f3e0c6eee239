"""The benchmarks time Showdown on our own battles, and refuse to go on unless both sides end them alike."""

import pytest

from benchmarks import engine


@pytest.mark.parametrize("format_id", [engine.SINGLES, "gen9triples", "gen9multirandombattle"])
def test_showdown_plays_the_same_battles(needs_node, monkeypatch, format_id):
    monkeypatch.setattr(engine, "SHOWDOWN_BATTLES", 1)
    assert engine.showdown.__wrapped__(format_id).steps_per_second > 0


def test_another_ending_is_refused(needs_node, monkeypatch):
    monkeypatch.setattr(engine, "SHOWDOWN_BATTLES", 1)
    monkeypatch.setattr(engine, "current_seed", lambda rng: "1,2,3,4")
    with pytest.raises(RuntimeError, match="end otherwise than ours"):
        engine.showdown.__wrapped__(engine.SINGLES)
