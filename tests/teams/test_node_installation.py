import sys

import pytest

from vecbattle.compat.node import NodeError, node_available, run_script


@pytest.fixture
def add_program(tmp_path, monkeypatch):
    """Empties the PATH and the cache, and gives a way to put stand-in programs on the PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("VECBATTLE_CACHE", str(tmp_path / "cache"))

    def add(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return add


def test_missing_node_says_what_to_do(add_program):
    assert not node_available()
    with pytest.raises(NodeError, match="Install Node"):
        run_script("export-dex.js")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
def test_a_failed_installation_is_redone_and_a_whole_one_is_kept(add_program):
    add_program("node", "echo ran")
    with pytest.raises(NodeError, match="`npm`"):
        run_script("export-dex.js")
    add_program("npm", "echo > half-done; echo no network >&2; exit 1")
    with pytest.raises(NodeError, match="no network"):
        run_script("export-dex.js")
    add_program("npm", "test ! -e half-done")
    assert run_script("export-dex.js") == "ran\n"
    add_program("npm", "exit 1")
    assert run_script("export-dex.js") == "ran\n"
