from tests.api.conftest import serve, slow_store, store
from tests.runtime.test_session import installation

__all__ = ["installation", "serve", "slow_store", "store"]
