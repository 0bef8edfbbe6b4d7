import pytest

from tests.gateways import running_gateway


@pytest.fixture(scope="session")
def gateway(model_path):
    """A gateway with default settings, and so with no broker."""
    with running_gateway(model_path) as http:
        yield http
