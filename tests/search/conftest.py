import pytest

from vecbattle import search


@pytest.fixture(autouse=True)
def empty_pool():
    yield
    search.search_end()
