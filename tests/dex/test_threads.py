import threading
from concurrent.futures import ThreadPoolExecutor

from vecbattle.dex import tables


def test_threads_that_first_use_a_generation_together_share_its_tables(monkeypatch):
    together = threading.Barrier(2, timeout=60)
    monkeypatch.setattr(tables, "_built", {})
    monkeypatch.setattr(tables, "_build", lambda mod: (together.wait(), object()))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(tables.built_dex, ["gen4", "gen4"])
    assert first is second is tables.built_dex("gen4")
