import pytest

from callroute.router import Router
from callroute.storage.policies import load_policy
from tests.conversation.calls import with_routes


@pytest.fixture(scope="session")
def bank(router):
    return with_routes(router.model)


@pytest.fixture(scope="session")
def plain(bank):
    """A router with no policy file."""
    return Router(bank)


@pytest.fixture
def governed(bank, tmp_path):
    """Makes a router from the text of a policy file."""

    def make(text=""):
        path = tmp_path / "policy.yaml"
        path.write_text(f"default_destination: general\n{text}", "utf-8")
        return Router(bank, policy_file=load_policy(path, bank))

    return make
