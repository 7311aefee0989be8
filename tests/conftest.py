import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
def corpora():
    if not (mirror := os.environ.get("JUDOU_CORPORA")):
        pytest.skip("JUDOU_CORPORA does not name a mirror of the public corpora")
    return Path(mirror)
