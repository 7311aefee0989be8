from tests.api.conftest import serve, slow_store, store

__all__ = ["serve", "slow_store", "store"]
