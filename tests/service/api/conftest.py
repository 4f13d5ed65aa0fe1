import pytest

from tests.servers import hyans_server
from tests.service.api.rigged import rigged_server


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
