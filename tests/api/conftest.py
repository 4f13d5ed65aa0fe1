import pytest

from tests.api.rigged import rigged_server
from tests.servers import hyans_server


@pytest.fixture(scope="package")
def server():
    """A server as a new user would start it."""
    with hyans_server() as server:
        yield server


@pytest.fixture(scope="package")
def client(server):
    return server.client


@pytest.fixture(scope="package")
def rigged():
    with rigged_server() as server:
        yield server
