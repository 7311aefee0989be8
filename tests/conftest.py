import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from tests.scripted import write_scripted_store

from judou import Pipeline

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pipeline():
    """With the built-in bundles."""
    return Pipeline(device="cpu")


@pytest.fixture(scope="session")
def scripted_store(tmp_path_factory):
    """A model store whose scripted bundles hide the built-in ones. No test may change it."""
    return write_scripted_store(tmp_path_factory.mktemp("scripted"))


@pytest.fixture(scope="session")
def scripted_pipeline(scripted_store):
    return Pipeline(model_store=scripted_store, device="cpu")


@pytest.fixture(scope="session")
def corpora():
    if not (mirror := os.environ.get("JUDOU_CORPORA")):
        pytest.skip("JUDOU_CORPORA does not name a mirror of the public corpora")
    return Path(mirror)
