"""Cache folders that are full, read-only or shared. The other ways to break a build are in tests/jit."""

import sys

import pytest

from tests.jit.test_builds import PLAY, Project

READ_ONLY = """
def refuse(event, arguments):  # permissions do not stop root
    writes = event in ("os.mkdir", "os.utime") or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and str(arguments[0]).startswith(os.environ["VECBATTLE_CACHE"]):
        raise OSError(30, "Read-only file system")
sys.addaudithook(refuse)
"""
FULL = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
OTHER_CPU = """
import llvmlite.binding as llvm
llvm.get_host_cpu_name, llvm.get_host_cpu_features = lambda: "generic", llvm.FeatureMap
"""


def play(project, script):
    """Returns how often it warned about the cache."""
    output, errors = project.start(script + PLAY, PYTHONWARNINGS="always").communicate(timeout=120)
    assert output.strip() == "21", errors
    return errors.count("set VECBATTLE_CACHE")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_full_disk_warns_once_and_leaves_nothing_half_written(tmp_path):
    project = Project(tmp_path)
    assert play(project, FULL) == 1
    assert not project.entries()


def test_each_cpu_keeps_its_own_code_in_a_shared_cache_which_may_then_be_read_only(tmp_path):
    project = Project(tmp_path)
    assert play(project, "") == 0
    first = project.entries("*.o")
    assert play(project, READ_ONLY + OTHER_CPU) == 1  # it has found nothing to load
    assert play(project, OTHER_CPU) == 0
    assert len(project.entries("*.o")) == 2 * len(first)
    assert play(project, READ_ONLY) == play(project, READ_ONLY + OTHER_CPU) == 0
