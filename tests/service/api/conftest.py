import pytest

from tests.servers import hyans_server
from tests.service.api.calls import THESAURUS
from tests.service.api.rigged import rigged_server


@pytest.fixture(scope="package")
def server():
    """A server with the default settings, and a small thesaurus named `topics`."""
    with hyans_server("--thesaurus", f"topics={THESAURUS}") as server:
        yield server


@pytest.fixture(scope="package")
def client(server):
    return server.client


@pytest.fixture(scope="package")
def rigged():
    with rigged_server() as server:
        yield server
