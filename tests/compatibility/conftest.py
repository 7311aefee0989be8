from tests.export.labelling.conftest import llm

__all__ = ["llm"]
