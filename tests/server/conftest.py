import pytest

import vecbattle


@pytest.fixture
def server():
    with vecbattle.serve(0, seed=1) as running:
        yield running
