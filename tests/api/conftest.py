from contextlib import ExitStack

import pytest
from tests.api.clients import LocalClient
from tests.runtime.bundles import write_store


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return write_store(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="session")
def slow_store(tmp_path_factory):
    """Its punctuator takes about a millisecond for each character."""
    return write_store(tmp_path_factory.mktemp("slow"), ballast=32)


@pytest.fixture(scope="session")
def client(store):
    with LocalClient(model_store=store) as client:
        yield client


@pytest.fixture(scope="session")
def scripted(scripted_store):
    """Its two punctuators have every head."""
    with LocalClient(model_store=scripted_store) as client:
        yield client


@pytest.fixture(scope="session")
def built_in():
    with LocalClient(punctuator="punctuation") as client:
        yield client


@pytest.fixture
def serve(store):
    """Returns a client of a service with the given settings."""
    with ExitStack() as stack:
        yield lambda **given: stack.enter_context(LocalClient(**{"model_store": store} | given))
