import pytest
from tests.runtime.bundles import write_store


@pytest.fixture
def store(tmp_path):
    return write_store(tmp_path / "store")
