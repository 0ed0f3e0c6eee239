import os

import pytest

from vecbattle.compat.node import node_available
from vecbattle.compat.verify.oracle import Oracle


@pytest.fixture(scope="session")
def needs_node():
    """Skips the test without Node.js, except in CI."""
    if not node_available() and not os.environ.get("CI"):
        pytest.skip("needs Node.js")


@pytest.fixture(scope="session")
def oracle(needs_node):
    with Oracle() as running:
        yield running
