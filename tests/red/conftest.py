import pytest

from tests.red.serving import Server, prepare
from tests.red.toy import toy_game


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("red"))


@pytest.fixture(scope="session")
def busy_folder(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("red_busy"), busy=True)


@pytest.fixture
def game(folder):
    with toy_game(folder / "toy.gb", folder / "sessions/scene.state") as game:
        yield game


@pytest.fixture(scope="session")
def server(folder):
    with Server(folder) as server:
        yield server
